#include "config/check_table.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <limits>

#include "checks/checks.hpp"
#include "checks/reading.hpp"
#include "config/json_schema.hpp"
#include "config/pattern.hpp"
#include "config/suggestion.hpp"
#include "config/table_keys.hpp"
#include "config/text_file.hpp"
#include "core/lookup.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t largest_count = 1'000'000'000;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

// Notes each value that it hands out, so that the fingerprint covers all that a check is made from. A default
// that is written out changes nothing.
struct CheckSettings {
  const TomlEntry& table;
  const Project& project;
  bool negated;
  json::Object noted;

  template <class T>
  T note(const char* key, T value) {
    noted.push_back({key, value});
    return value;
  }

  const TomlEntry* given(const char* key) {
    const TomlEntry* entry = table.find(key);
    if (entry) note(key, entry->value());
    return entry;
  }

  bool flag(const char* key, bool otherwise) {
    const TomlEntry* entry = table.find(key);
    return note(key, entry ? entry->flag() : otherwise);
  }

  std::size_t count(const char* key, std::size_t otherwise) {
    const TomlEntry* entry = given(key);
    return entry ? entry->count(0, largest_count) : otherwise;
  }
};

// Spaces count in a text to search for.
const std::string& untrimmed_text(const TomlEntry& entry) {
  if (!entry.value().if_string()) entry.refuse("must be text, in quotes.");
  if (entry.value().as_string().empty()) entry.refuse("is empty, and every output holds that. Fill it in.");
  return entry.value().as_string();
}

Check read_equals(CheckSettings& settings) {
  std::optional<Field> wanted;
  if (const TomlEntry* entry = settings.given("text")) {
    const json::Value& value = entry->value();
    wanted = value.if_string() ? Field{entry->text()}
                               : Field{json::dump(value), value.if_array() || value.if_object()};
  }
  return equals_check(std::move(wanted), settings.flag("ignore_case", false));
}

Check read_contains(CheckSettings& settings) {
  std::vector<std::string> texts;
  if (const TomlEntry* entry = settings.given("text")) {
    const std::vector<TomlEntry> items = entry->value().if_array() ? entry->items() : std::vector{*entry};
    if (items.empty()) entry->refuse("is an empty list. Fill it in, or remove it to use the reference.");
    std::ranges::transform(items, std::back_inserter(texts), untrimmed_text);
  }
  // Negated, a list means none of these.
  return contains_check(std::move(texts), settings.flag("ignore_case", false), settings.negated);
}

Check read_regex(CheckSettings& settings) {
  const TomlEntry& entry = settings.table.require("pattern", R"('\d{4}')");
  const std::string pattern = settings.note("pattern", untrimmed_text(entry));
  if (pattern.find('\b') != std::string::npos)
    entry.refuse(R"(holds a backspace, as \b is between double quotes. Put it between single quotes.)");
  if (const std::optional<std::string> fault = fault_in_pattern(pattern)) entry.refuse(*fault);
  return regex_check(pattern);
}

json::Value read_schema_file(const fs::path& file, const TomlEntry& entry) {
  std::error_code error;
  if (!fs::is_regular_file(file, error))
    entry.refuse(fmt::format("names {}, which is not there. Write the schema in it, or correct the path.",
                             file.string()));
  try {
    return json::parse(read_text_file(file));
  } catch (const json::Error& fault) {
    throw SetupError({file.string()}, fmt::format("the schema is not JSON: {}.", fault.what()));
  }
}

Check read_json(CheckSettings& settings) {
  Schema schema;
  if (const TomlEntry* entry = settings.table.find("schema")) {
    if (!entry->value().if_string()) entry->refuse(R"(must name a file, such as "reply.schema.json".)");
    const fs::path file = read_path(*entry, settings.project);
    json::Value document = read_schema_file(file, *entry);
    settings.note("schema", sha256(canonical(document)).hex());  // not its name or its layout
    schema = compile_schema(std::move(document), {file.string()});
  }
  return json_check(std::move(schema), settings.flag("allow_fence", false));
}

Check read_words(CheckSettings& settings) {
  const std::size_t least = settings.count("min", 0);
  const std::size_t most = settings.count("max", no_limit);
  if (least == 0 && most == no_limit)
    settings.table.refuse("would pass every output. Give it `max`, or a `min` above 0.");
  if (least > most) settings.table.find("min")->refuse("is above `max`, so no output could pass.");
  return words_check(least, most);
}

Check read_number(CheckSettings& settings) {
  const TomlEntry* entry = settings.table.find("tolerance");
  return number_check(settings.note("tolerance", entry ? entry->number({}) : 0.0), settings.negated);
}

Check read_token_f1(CheckSettings& /*settings*/) { return token_f1_check(); }

Check read_tool_calls(CheckSettings& settings) {
  const TomlEntry* entry = settings.table.find("order");
  const std::optional<CallOrder> order = entry ? named<CallOrder>(entry->text()) : CallOrder::strict;
  if (!order) entry->refuse(R"(must be "strict", "any" or "subset".)");
  settings.note("order", name_of(*order));
  return tool_calls_check(*order, settings.flag("arguments", true));
}

Check read_trace(CheckSettings& settings) {
  std::optional<std::vector<std::string>> tools;
  if (const TomlEntry* entry = settings.given("tools"))
    std::ranges::transform(entry->items(), std::back_inserter(tools.emplace()), &TomlEntry::text);
  return trace_check(std::move(tools), settings.count("max_steps", no_limit));
}

struct CheckKind {
  std::string name;
  std::vector<std::string> keys;
  Check (*read)(CheckSettings&);
};

const std::vector<CheckKind>& check_kinds() {
  static const std::vector<CheckKind> kinds{{"equals", {"text", "ignore_case"}, read_equals},
                                            {"contains", {"text", "ignore_case"}, read_contains},
                                            {"regex", {"pattern"}, read_regex},
                                            {"json", {"schema", "allow_fence"}, read_json},
                                            {"words", {"min", "max"}, read_words},
                                            {"number", {"tolerance"}, read_number},
                                            {"token_f1", {}, read_token_f1},
                                            {"tool_calls", {"order", "arguments"}, read_tool_calls},
                                            {"trace", {"tools", "max_steps"}, read_trace}};
  return kinds;
}

const CheckKind& check_kind_named(const TomlEntry& entry) {
  if (const CheckKind* kind = find_by(check_kinds(), entry.text(), &CheckKind::name)) return *kind;
  std::vector<std::string> names;
  std::ranges::transform(check_kinds(), std::back_inserter(names), &CheckKind::name);
  entry.refuse("names no built-in check. " + suggestion(entry.text(), names));
}

void refuse_keys_of_others(const TomlEntry& table, const CheckKind& kind) {
  for (const TomlEntry& key : table.keys()) {
    if (is_any(key.name(), {"judge", "rubric", "grader"}))
      key.refuse("cannot be used with `check`, which asks no judge. Make them two metrics.");
    for (const CheckKind& other : check_kinds()) {
      if (contains(other.keys, key.name()) && !contains(kind.keys, key.name()))
        key.refuse(fmt::format("is a setting of the check {}, not of {}. Remove it.", other.name, kind.name));
    }
  }
}

}  // namespace

CheckConfig read_check(const TomlEntry& table, const Project& project, std::vector<std::string> common_keys) {
  const CheckKind& kind = check_kind_named(*table.find("check"));
  refuse_keys_of_others(table, kind);
  common_keys.insert(common_keys.end(), {"check", "negate"});
  common_keys.insert(common_keys.end(), kind.keys.begin(), kind.keys.end());
  check_keys(table, common_keys);

  const TomlEntry* negate = table.find("negate");
  CheckSettings settings{table, project, negate && negate->flag(), {{"check", kind.name}}};
  Check test = kind.read(settings);
  return {std::move(test), settings.negated, std::move(settings.noted)};
}

}  // namespace assize
