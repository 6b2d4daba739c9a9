#include "config/metric_table.hpp"

#include "config/check_table.hpp"
#include "config/grader_keys.hpp"
#include "config/rubric_file.hpp"
#include "config/table_keys.hpp"
#include "config/voting_keys.hpp"
#include "config/where.hpp"
#include "support/files.hpp"

namespace assize {

MetricConfig read_metric(const TomlEntry& table, const Project& project,
                         std::map<fs::path, Rubric>& rubrics) {
  MetricConfig metric{.name = table.name()};
  std::vector<std::string> keys{"pass_score", "required", "where"};  // of every metric
  if (table.find("check")) {
    metric.check = read_check(table, project, keys);
  } else {
    keys.insert(keys.end(),
                {"check", "judge", "rubric", "labels", "grader", "of", "against", "literal_braces"});
    keys.insert(keys.end(), {"combine", "samples", "escalate_to", "escalate_when"});
    check_keys(table, keys);
    if (!table.find("judge"))
      table.refuse("has no `judge`. Name one of [judges.NAME], or give it a `check` instead.");
  }
  if (const TomlEntry* entry = table.find("pass_score")) metric.pass_score = entry->number({0, 1});
  if (metric.check && passes(0, metric.pass_score))
    table.refuse("would pass every output, since its `pass_score` is 0. Raise that, or remove it.");
  if (const TomlEntry* entry = table.find("labels")) metric.labels = read_path(*entry, project);
  if (!metric.check) read_judges(table, project, metric);
  if (const TomlEntry* entry = table.find("required")) metric.required = entry->flag();
  if (const TomlEntry* entry = table.find("where")) metric.where = read_where(*entry);
  if (const TomlEntry* entry = table.find("rubric")) {
    const auto [known, is_new] = rubrics.try_emplace(read_path(*entry, project));
    if (is_new) known->second = load_rubric(known->first, project.root, entry->place());
    metric.rubric = known->second;
  }
  read_grader(table, metric);
  refuse_placeholder(table, metric, project);
  return metric;
}

}  // namespace assize
