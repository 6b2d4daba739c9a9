#include "config/project_file.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstdlib>
#include <set>

#include "config/function_judge.hpp"
#include "config/metric_table.hpp"
#include "config/names.hpp"

#include "config/secret_keys.hpp"
#include "config/table_keys.hpp"
#include "config/text_file.hpp"
#include "config/toml_entry.hpp"
#include "core/lookup.hpp"
#include "project/case.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Names become file names and words of commands.
void check_name(std::string_view name, const TomlEntry& where) {
  constexpr std::size_t longest = 64;
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; };
  if (name.empty() || name.size() > longest || name[0] == '-' || name[0] == '.' ||
      !std::ranges::all_of(name, is_allowed)) {
    where.refuse(fmt::format(
        "is not a usable name. Use up to {} letters, digits, _, - and ., and start with a letter.", longest));
  }
}

// The tables [KIND.NAME].
const std::vector<TomlEntry>& named_tables(const TomlEntry& document, std::string_view kind) {
  const TomlEntry* group = document.find(kind);
  if (!group || !group->value().if_object() || group->keys().empty()) {
    throw SetupError(
        group ? group->place() : document.place(),
        fmt::format("there are no {0}. Add a table [{0}.NAME]; `assize init` writes an example.", kind));
  }
  std::map<std::string, std::string> seen;
  for (const TomlEntry& table : group->keys()) {
    if (!table.value().if_object()) {
      refuse_gate_term(table.name(), table.place());
      table.refuse(fmt::format("belongs in a table with a name: [{}.NAME].", kind));
    }
    check_name(table.name(), table);
    if (const auto [twin, added] = seen.emplace(folded_name(table.name()), table.name()); !added) {
      table.refuse(fmt::format("is too like `{}` for files and columns to tell them apart. Rename one.",
                               twin->second));
    }
  }
  return group->keys();
}

std::map<std::string, std::string> read_columns(const TomlEntry& table) {
  std::vector<std::string> known = own_columns();
  known.emplace_back("messages");
  known.emplace_back("criteria");
  std::map<std::string, std::string> columns;
  for (const TomlEntry& entry : table.keys()) {
    if (entry.name().starts_with("label_")) known.push_back(entry.name());
    columns[entry.name()] = entry.text();
  }
  table.allow_only(known);
  return columns;
}

std::pair<double, double> read_label_scale(const TomlEntry& entry) {
  constexpr NumberRange any{.lowest = -std::numeric_limits<double>::infinity()};
  const std::vector<TomlEntry>& ends = entry.items();
  if (ends.size() != 2 || ends[0].number(any) >= ends[1].number(any))
    entry.refuse("must be the lowest label and then the highest, such as [1, 5].");
  return {ends[0].number(any), ends[1].number(any)};
}

DatasetConfig read_dataset(const TomlEntry& table, const Project& project) {
  check_keys(table, {"path", "data_policy", "columns", "format", "select", "turns", "slices", "label_scale"});
  DatasetConfig dataset;
  if (const TomlEntry* entry = table.find("path")) dataset.path = read_path(*entry, project);
  if (const TomlEntry* entry = table.find("columns")) dataset.columns = read_columns(*entry);
  if (const TomlEntry* entry = table.find("format")) dataset.format = lower_ascii(entry->text());
  if (const TomlEntry* entry = table.find("select")) dataset.select = entry->text();
  if (const TomlEntry* entry = table.find("label_scale")) dataset.label_scale = read_label_scale(*entry);
  if (const TomlEntry* entry = table.find("turns")) {
    if (!is_any(entry->text(), {"last", "each"})) entry->refuse(R"(must be "last" or "each".)");
    dataset.each_turn = entry->text() == "each";
  }
  if (const TomlEntry* entry = table.find("slices")) {
    std::set<std::string> columns;
    for (const TomlEntry& column : entry->one_or_many()) columns.insert(column.text());
    dataset.tags = dataset.slices = {columns.begin(), columns.end()};
  }
  if (const TomlEntry* entry = table.find("data_policy")) {
    const std::optional<DataPolicy> policy = named<DataPolicy>(lower_ascii(entry->text()));
    if (!policy)
      entry->refuse("must be permitted or redacted (may be sent), or forbidden or unknown (never sent).");
    dataset.policy = *policy;
  }
  return dataset;
}

Prices read_prices(const TomlEntry& table) {
  table.allow_only({"input", "cached_input", "cache_write", "output"});
  const double input = table.require("input", "0.25").number({});
  const TomlEntry* cached = table.find("cached_input");
  const TomlEntry* written = table.find("cache_write");
  return {.input = input,
          .cached_input = cached ? cached->number({}) : input,
          .output = table.require("output", "2").number({}),
          .cache_write = written ? written->number({}) : 1.25 * input};
}

std::string read_sha256(const TomlEntry& entry) {
  std::string digest = lower_ascii(entry.text());
  if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
    entry.refuse("must be 64 hexadecimal digits, as sha256sum prints them for the plugin's file.");
  }
  return digest;
}

std::vector<std::string> read_fallbacks(const TomlEntry& table, const Project& project) {
  std::vector<std::string> names;
  const TomlEntry* list = table.find("fallbacks");
  if (!list) return names;
  for (const TomlEntry& item : list->items()) {
    const std::string& name = judge_named(project, item.text(), item.place()).name;
    if (name == table.name() || contains(names, name)) {
      item.refuse(fmt::format("would ask `{}` twice. List other judges, each once.", name));
    }
    names.push_back(name);
  }
  return names;
}

void apply_fallback_variable(Project& project) {
  constexpr const char* variable = "JUDGE_FALLBACK_PROVIDERS";
  const char* list = std::getenv(variable);
  if (!list || project.judges.empty()) return;
  std::vector<std::string> names;
  for (const std::string_view word : split(list, ',')) {
    if (trim(word).empty() || contains(names, trim(word))) continue;
    names.push_back(judge_named(project, trim(word), Place{variable}).name);
  }
  for (JudgeConfig& judge : project.judges) {
    judge.fallbacks = names;
    std::erase(judge.fallbacks, judge.name);
  }
}

// Reads the file's key and then the variable, so that both are checked and the variable wins.
void read_overridable(const TomlEntry& table, std::string_view key, const char* variable, const auto& read) {
  if (const TomlEntry* entry = table.find(key)) read(*entry);
  const char* text = std::getenv(variable);
  if (text && !trim(text).empty()) read(TomlEntry(variable, {"the environment"}, parse_number(trim(text))));
}

JudgingConfig read_judging(const TomlEntry& table) {
  check_keys(table, {"max_parse_retries", "max_input_chars", "verbosity_ratio", "tie_margin", "swap"});
  JudgingConfig judging;
  read_overridable(table, "max_parse_retries", "JUDGE_MAX_PARSE_RETRIES",
                   [&](const TomlEntry& entry) { judging.max_parse_retries = entry.count(0, 100); });
  read_overridable(table, "max_input_chars", "JUDGE_MAX_INPUT_CHARS",
                   [&](const TomlEntry& entry) { judging.max_input_chars = entry.count(1, 1'000'000'000); });
  read_overridable(table, "verbosity_ratio", "JUDGE_VERBOSITY_RATIO",
                   [&](const TomlEntry& entry) { judging.verbosity_ratio = entry.number({.lowest = 1}); });
  if (const TomlEntry* entry = table.find("tie_margin")) judging.tie_margin = entry->number({0, 1});
  if (const TomlEntry* entry = table.find("swap")) judging.swap = entry->flag();
  return judging;
}

TomlEntry read_project_document(const fs::path& file) {
  std::error_code error;
  if (!fs::exists(file, error) && !error) {
    throw SetupError(
        {file.string()},
        "there is no such file. Start a project with `assize init`, or name its file with --config.");
  }
  TomlEntry document = TomlEntry::parse_toml(read_text_file(file), file.string());
  refuse_secrets(document);
  check_keys(document, {"dataset", "judges", "metrics", "judging"});
  return document;
}

Project read_all_but_metrics(const TomlEntry& document, const fs::path& file) {
  Project project{.file = file, .root = fs::canonical(fs::absolute(file).parent_path())};
  if (const TomlEntry* table = document.find("dataset")) project.dataset = read_dataset(*table, project);
  // A project of checks alone has none.
  const std::vector<TomlEntry> judges =
      document.find("judges") ? named_tables(document, "judges") : std::vector<TomlEntry>();
  for (const TomlEntry& table : judges) project.judges.push_back(read_judge(table));
  for (std::size_t i = 0; i < judges.size(); ++i)
    project.judges[i].fallbacks = read_fallbacks(judges[i], project);
  apply_fallback_variable(project);
  const TomlEntry* judging = document.find("judging");
  project.judging = judging ? read_judging(*judging) : default_judging();
  return project;
}

}  // namespace

JudgingConfig default_judging() { return read_judging(TomlEntry("judging", {}, json::Object())); }

JudgeConfig read_judge(const TomlEntry& table) {
  JudgeConfig judge{.name = table.name(), .place = table.place()};
  std::vector<std::string> host_keys = host_judge_keys();
  if (names_function(table)) {
    read_function(table, judge);
    host_keys.emplace_back("function");
  } else {
    const TomlEntry& adapter = table.require("adapter", "\"openai\"");
    check_name(adapter.text(), adapter);
    judge.adapter = adapter.text();
  }
  if (const TomlEntry* entry = table.find("timeout_seconds"))
    judge.timeout_seconds = entry->number(NumberRange::positive(86400));
  if (const TomlEntry* entry = table.find("max_retries")) judge.max_retries = entry->count(0, 100);
  if (const TomlEntry* entry = table.find("concurrency")) judge.concurrency = entry->count(1, 10000);
  if (const TomlEntry* entry = table.find("requests_per_minute"))
    judge.requests_per_minute = entry->number(NumberRange::positive());
  if (const TomlEntry* entry = table.find("tokens_per_minute"))
    judge.tokens_per_minute = entry->number(NumberRange::positive());
  if (const TomlEntry* entry = table.find("prices")) judge.prices = read_prices(*entry);
  if (const TomlEntry* entry = table.find("plugin_sha256")) judge.plugin_sha256 = read_sha256(*entry);
  for (const TomlEntry& entry : table.keys()) {
    if (!contains(host_keys, entry.name()))
      judge.settings.push_back({entry.name(), entry.value(), entry.place()});
  }
  return judge;
}

Project load_judges(const fs::path& file) { return read_all_but_metrics(read_project_document(file), file); }

Project load_project(const fs::path& file) {
  const TomlEntry document = read_project_document(file);
  Project project = read_all_but_metrics(document, file);
  std::map<fs::path, Rubric> rubrics;
  for (const TomlEntry& table : named_tables(document, "metrics"))
    project.metrics.push_back(read_metric(table, project, rubrics));
  for (const MetricConfig& metric : project.metrics) {
    for (const auto& [column, values] : metric.where) {
      if (!contains(project.dataset.tags, column)) project.dataset.tags.push_back(column);
    }
  }
  // Files have long had columns of this name for other ends, so it is read only where it is wanted.
  for (const MetricConfig& metric : project.metrics) {
    if (contains(metric.rubric.needs, FieldName::criteria))
      project.dataset.columns.try_emplace("criteria", "criteria");
  }
  return project;
}

fs::path data_file(const Project& project, const std::optional<fs::path>& chosen) {
  if (chosen) return *chosen;
  if (project.dataset.path) return *project.dataset.path;
  throw SetupError({project.file.string()},
                   "no dataset is named. Set `path` under [dataset], or pass --data FILE.");
}

json::Object table_of_metric(const Project& project, const std::string& name) {
  const TomlEntry document = TomlEntry::parse_toml(read_text_file(project.file), project.file.string());
  json::Object keys;
  for (const TomlEntry& key : document.require("metrics", "{}").require(name, "{}").keys())
    keys.push_back({key.name(), key.value()});
  return keys;
}

}  // namespace assize
