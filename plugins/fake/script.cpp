#include "script.hpp"

#include <algorithm>
#include <array>
#include <assize/json.hpp>
#include <assize/plugin.hpp>
#include <fstream>

namespace assize::fake {
namespace {

// In the order of Fault.
constexpr std::array<std::string_view, 11> fault_names{
    "timeout",   "provider_error", "missing",  "malformed", "refused", "cut_off",
    "transient", "rate_limited",   "hopeless", "crash",     "hang"};

Fault fault_named(const std::string& name) {
  const auto found = std::ranges::find(fault_names, name);
  if (found != fault_names.end()) return static_cast<Fault>(found - fault_names.begin());
  std::string known;
  for (const std::string_view other : fault_names) known.append(known.empty() ? "" : ", ").append(other);
  throw std::runtime_error("there is no failure \"" + name + "\"; use one of " + known);
}

double seconds(const json::Value& value) {
  if (value.as_number() < 0) throw std::runtime_error("seconds cannot be negative");
  return value.as_number();
}

void read_key(Cue& cue, const std::string& key, const json::Value& value) {
  if (key == "reply") {
    cue.replies.push_back(value.as_string());
  } else if (key == "replies") {
    for (const json::Value& reply : value.as_array()) cue.replies.push_back(reply.as_string());
  } else if (key == "failure") {
    cue.fault = fault_named(value.as_string());
  } else if (key == "times") {
    cue.times = value.as_count();
  } else if (key == "served_model") {
    cue.served_model = value.as_string();
  } else if (key == "delay_seconds") {
    cue.delay_seconds = seconds(value);
  } else if (key == "wait_seconds") {
    cue.wait_seconds = seconds(value);
  } else if (key != "id") {
    throw std::runtime_error(
        "unknown key; use id, reply, replies, failure, times, served_model, delay_seconds or wait_seconds");
  }
}

void read_line(Script& script, const json::Value& line) {
  const json::Value& written = line.at("id");
  const std::string& id = written.if_number() ? written.if_number()->written : written.as_string();
  const auto [entry, is_new] = script.try_emplace(id);
  if (!is_new) throw std::runtime_error("the id \"" + id + "\" has a line already; list its replies there");

  Cue& cue = entry->second;
  for (const auto& [key, value] : line.as_object()) {
    try {
      read_key(cue, key, value);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(key + ": " + error.what());
    }
  }
  if (line.find("reply") && line.find("replies")) throw std::runtime_error("give reply or replies, not both");
  if (line.find("times") && !cue.fault) throw std::runtime_error("times counts failures; name a failure");
  if (line.find("times") && (cue.fault == Fault::crash || cue.fault == Fault::hang)) {
    throw std::runtime_error("a crash or a hang ends the process that would count it; remove times");
  }
}

}  // namespace

Script read_script(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream file(path);
  Script script;
  std::size_t number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      read_line(script, json::parse(line));
    } catch (const std::runtime_error& error) {
      throw plugin::BadSetting("replies", path + ":" + std::to_string(number) + ": " + error.what());
    }
  }
  if (!file.eof()) throw plugin::BadSetting("replies", "cannot read " + path);
  return script;
}

}  // namespace assize::fake
