#include "config/toml_entry.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <toml++/toml.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "config/suggestion.hpp"
#include "core/lookup.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t max_depth = 32;

// toml++ quotes what it saw, which may be a key pasted without its quotes.
std::string without_quotations(std::string_view description) {
  constexpr std::string_view preamble = "Error while parsing ";
  if (description.starts_with(preamble)) description.remove_prefix(preamble.size());
  std::string cause(description.substr(0, description.find(", saw")));
  const std::size_t first = cause.find('\'');
  if (first != std::string::npos && !cause.substr(0, first).ends_with("expected ")) {
    cause.replace(first, cause.rfind('\'') - first + 1, "…");
  }
  return cause;
}

[[noreturn]] void refuse_syntax(const toml::parse_error& error, std::string_view text,
                                const std::string& file) {
  const std::size_t number = error.source().begin.line;
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::string_view line = lines[std::clamp<std::size_t>(number, 1, lines.size()) - 1];
  std::string_view cure = "Write key = value, with text in straight quotes and a dot in decimals.";
  if (error.description().find("redefine") != line.npos) {
    cure = "Give each key and each table once.";
  } else if (line.find("\u00A0") != line.npos) {
    cure = "The line holds a no-break space, as pasted text often does: type its spaces again.";
  } else if (line.find('\\') != line.npos) {
    cure = "A backslash between double quotes starts an escape: write a path with /, or use single quotes.";
  }
  throw SetupError({file, number}, fmt::format("this is not valid TOML ({}). {}",
                                               without_quotations(error.description()), cure));
}

// toml++ bounds the nesting of brackets but not of dotted keys, and overflows the stack on a.a.a.a...
void refuse_endless_keys(std::string_view text, const std::string& file) {
  constexpr std::ptrdiff_t harmless_dots = 1000;
  if (std::ranges::count(text, '.') <= harmless_dots) return;
  const RE2 endless(R"(((?:\.[ \t]*(?:[\w-]+|'[^'\n]*'|"(?:[^"\\\n]|\\.)*")[ \t]*){40}))");
  re2::StringPiece key;
  if (!RE2::PartialMatch({text.data(), text.size()}, endless, &key)) return;
  const std::string_view lead = text.substr(0, key.data() - text.data());
  const auto line = static_cast<std::size_t>(1 + std::ranges::count(lead, '\n'));
  throw SetupError({file, line}, fmt::format("this key is nested over {} deep. Shorten it.", max_depth));
}

std::string described(NumberRange range) {
  return fmt::format("{} {}", range.above_lowest ? "above" : "of at least", range.lowest) +
         (std::isfinite(range.highest) ? fmt::format(" and at most {}", range.highest) : "");
}

std::string_view about_quotes(const json::Value& value) {
  return value.if_string() ? ", without quotes" : "";
}

}  // namespace

struct TomlConverter {
  static TomlEntry convert(std::string name, const toml::node& node, Place place, std::size_t depth) {
    TomlEntry entry(std::move(name), std::move(place), {});
    if (depth > max_depth) entry.refuse(fmt::format("is nested over {} deep.", max_depth));
    const auto add = [&](std::string_view child_name, const toml::node& child, toml::source_position at) {
      entry.children_.push_back(
          convert(std::string(child_name), child, {entry.place_.file, at.line}, depth + 1));
      return entry.children_.back().value_;
    };
    if (const toml::table* table = node.as_table()) {
      std::multimap<toml::source_position, std::string_view> in_file_order;
      for (const auto& [key, value] : *table) in_file_order.emplace(key.source().begin, key.str());
      json::Object members;
      for (const auto& [at, key] : in_file_order)
        members.push_back({std::string(key), add(key, *table->get(key), at)});
      entry.value_ = std::move(members);
    } else if (const toml::array* array = node.as_array()) {
      json::Array items;
      for (const toml::node& item : *array) items.push_back(add(entry.name_, item, item.source().begin));
      entry.value_ = std::move(items);
    } else {
      node.visit([&](const auto& one) {
        if constexpr (requires { json::Value(one.get()); }) entry.value_ = one.get();
      });
      if (entry.value_.is_null()) entry.refuse("cannot be a date, a time, inf or nan. Put text in quotes.");
    }
    return entry;
  }
};

TomlEntry TomlEntry::parse_toml(std::string_view text, const std::string& file) {
  refuse_endless_keys(text, file);
  try {
    return TomlConverter::convert("", toml::parse(text), {file}, 0);
  } catch (const toml::parse_error& error) {
    refuse_syntax(error, text, file);
  }
}

TomlEntry TomlEntry::from_json(std::string name, const Place& place, json::Value value) {
  TomlEntry entry(std::move(name), place, std::move(value));
  if (const json::Object* members = entry.value_.if_object()) {
    for (const json::Member& member : *members)
      entry.children_.push_back(from_json(member.key, place, member.value));
  } else if (const json::Array* items = entry.value_.if_array()) {
    for (const json::Value& item : *items) entry.children_.push_back(from_json(entry.name_, place, item));
  }
  return entry;
}

void TomlEntry::refuse(std::string_view complaint) const {
  throw SetupError(place_, fmt::format("`{}` {}", shortened(name_, 80), complaint));
}

bool TomlEntry::flag() const {
  if (!value_.if_bool()) refuse(fmt::format("must be true or false{}.", about_quotes(value_)));
  return value_.as_bool();
}

std::string TomlEntry::text() const {
  if (!value_.if_string()) refuse("must be text, in quotes.");
  if (trim(value_.as_string()).empty()) refuse("is empty. Fill it in, or remove it.");
  return std::string(trim(value_.as_string()));
}

double TomlEntry::number(NumberRange range) const {
  const json::Number* number = value_.if_number();
  if (!number || number->value < range.lowest || number->value > range.highest ||
      (range.above_lowest && number->value == range.lowest)) {
    refuse(fmt::format("must be a number {}{}.", described(range), about_quotes(value_)));
  }
  return number->value;
}

std::size_t TomlEntry::count(std::size_t lowest, std::size_t highest) const {
  const json::Number* number = value_.if_number();
  if (!number || number->value < static_cast<double>(lowest) ||
      number->value > static_cast<double>(highest) || number->value != std::floor(number->value)) {
    refuse(fmt::format("must be a whole number from {} to {}{}.", lowest, highest, about_quotes(value_)));
  }
  return value_.as_count();
}

const std::vector<TomlEntry>& TomlEntry::items() const {
  if (!value_.if_array()) refuse("must be a list, in [square brackets].");
  return children_;
}

std::span<const TomlEntry> TomlEntry::one_or_many() const {
  return value_.if_array() ? std::span(children_) : std::span(this, 1);
}

const std::vector<TomlEntry>& TomlEntry::keys() const {
  if (!value_.if_object()) refuse("must be a table: a [heading] with keys under it, or { key = value }.");
  return children_;
}

const TomlEntry* TomlEntry::find(std::string_view key) const {
  return find_by(keys(), key, &TomlEntry::name_);
}

const TomlEntry& TomlEntry::require(std::string_view key, std::string_view example) const {
  const TomlEntry* found = find(key);
  if (!found) refuse(fmt::format("has no `{0}`. Add one, such as {0} = {1}.", key, example));
  return *found;
}

void TomlEntry::allow_only(const std::vector<std::string>& known) const {
  for (const TomlEntry& key : keys()) {
    if (contains(known, key.name_)) continue;
    key.refuse(fmt::format("is an unknown key{}. {}", name_.empty() ? "" : " in `" + name_ + "`",
                           suggestion(key.name_, known)));
  }
}

}  // namespace assize
