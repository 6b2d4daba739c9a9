#include "cli/grade_project.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "config/metric_table.hpp"
#include "config/rubric_file.hpp"
#include "config/secret_keys.hpp"
#include "config/table_keys.hpp"
#include "core/lookup.hpp"
#include "inputs/ready_made_rubrics.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

json::Value json_or_text(const std::string& text) try {
  return json::parse(text);
} catch (const json::Error&) {
  return text;
}

// `own` has the keys that options of their own give.
TomlEntry table_of_options(const std::string& name, const char* flag, std::span<const std::string> settings,
                           json::Object own) {
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw SetupError(fmt::format("{} takes KEY=VALUE.", flag));
    const std::string key = setting.substr(0, equals);
    if (find_by(own, key, &json::Member::key))
      throw SetupError({flag}, fmt::format("`{}` is given twice.", shortened(key, 80)));
    own.push_back({key, json_or_text(setting.substr(equals + 1))});
  }
  return TomlEntry::from_json(name, {flag}, std::move(own));
}

// A mistyped name or path must be an error, and never become the judge's instructions.
Rubric rubric_given_as(const std::string& given) {
  static const RE2 name(R"([\w-]*)");
  static const RE2 path(R"((?i)[^\n]*\.(md|txt|toml)|[!-~]*(/[!-~]*|\.\w+))");
  if (RE2::FullMatch(trim(given), name)) return read_criteria_rubric(ready_made_text(given), given);
  std::error_code absent;
  if (!RE2::FullMatch(given, path) && !fs::exists(given, absent))
    return {.text = given, .instructions = given};
  return load_rubric(given, "/", {"--rubric"});
}

Project project_of_adapter(const GradeOptions& options) {
  Project project{.root = fs::current_path(), .judging = default_judging()};
  if (!options.adapter) return project;
  const TomlEntry table = table_of_options(*options.adapter, "--judge-set", options.judge_settings,
                                           {{"adapter", *options.adapter}});
  refuse_secrets(table, 2);
  if (const TomlEntry* entry = table.find("fallbacks"))
    entry->refuse("needs other judges. Put them in a configuration, and name the first with --judge.");
  project.judges.push_back(read_judge(table));
  return project;
}

MetricConfig metric_of_options(const Project& project, const GradeOptions& options) {
  json::Object keys;
  if (options.check) keys.push_back({"check", *options.check});
  if (options.adapter) keys.push_back({"judge", *options.adapter});
  if (!options.judges.empty())
    keys.push_back({"judge", json::Array(options.judges.begin(), options.judges.end())});
  if (options.rubric) keys.push_back({"rubric", "--rubric"});
  const TomlEntry table = table_of_options("grade", "--set", options.settings, std::move(keys));
  for (const char* key : {"where", "required", "labels"}) {
    if (const TomlEntry* entry = table.find(key)) entry->refuse("has no meaning for one case. Remove it.");
  }
  // The metric then takes it for a file that has been read.
  std::map<fs::path, Rubric> rubrics;
  if (options.rubric) rubrics[read_path(*table.find("rubric"), project)] = rubric_given_as(*options.rubric);
  return read_metric(table, project, rubrics);
}

}  // namespace

Project project_for_grade(const CommonOptions& common, const GradeOptions& options) {
  if (!options.metric && !options.check && !options.adapter && options.judges.empty()) {
    throw SetupError(
        "say what grades the case: a --check, a judge's --adapter, or a --judge or --metric of the "
        "configuration.");
  }
  if (!options.judges.empty() && !present(common.config)) {
    throw SetupError({common.config.string()},
                     "there is no such file, and a judge's name is one of its judges. Name the file with "
                     "--config, or describe the judge with --adapter and --judge-set.");
  }
  Project project = options.metric           ? load_project(common.config)
                    : options.judges.empty() ? project_of_adapter(options)
                                             : load_judges(common.config);
  MetricConfig metric =
      options.metric ? metric_named(project, *options.metric) : metric_of_options(project, options);
  metric.where.clear();

  // To hand over one case is to ask that it be sent, unless a project has a dataset that may not be.
  const DatasetConfig configured = std::exchange(project.dataset, {});
  const bool has_policy = configured.path || configured.policy != DataPolicy::unknown;
  project.dataset.policy = has_policy ? configured.policy : DataPolicy::permitted;
  project.dataset.tags = configured.tags;
  if (contains(metric.rubric.needs, FieldName::criteria)) project.dataset.columns["criteria"] = "criteria";
  project.metrics = {std::move(metric)};
  return project;
}

}  // namespace assize
