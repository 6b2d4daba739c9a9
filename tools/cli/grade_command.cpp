// `grade`: one case, with no store, run folder or record. So it never gates.
#include <fmt/core.h>

#include "adapters/start_judges.hpp"
#include "analysis/useful_votes.hpp"
#include "cli/commands.hpp"
#include "cli/grade_project.hpp"
#include "console/console.hpp"
#include "console/terminal.hpp"
#include "engine/collect.hpp"
#include "inputs/case_files.hpp"
#include "inputs/needs.hpp"
#include "inputs/selection.hpp"
#include "reports/grade_report.hpp"
#include "warnings/heuristics.hpp"

namespace assize {
namespace {

json::Object case_of_options(const GradeOptions& options) {
  json::Object columns;
  const auto add = [&](const char* name, const std::optional<std::string>& text) {
    if (text) columns.push_back({name, *text});
  };
  const auto add_list = [&](const char* name, const std::vector<std::string>& texts) {
    if (!texts.empty()) columns.push_back({name, json::Array(texts.begin(), texts.end())});
  };
  add("input", options.input);
  add(options.output_b ? "output_a" : "output", options.output);
  add("output_b", options.output_b);
  add("reference", options.reference);
  if (options.context.size() == 1) {
    add("context", options.context.front());
  } else {
    add_list("context", options.context);
  }
  add_list("criteria", options.criteria);
  return columns;
}

Imported read_the_case(const CommonOptions& common, const GradeOptions& options,
                       const DatasetConfig& config) {
  if (common.data) return import_file(*common.data, config);
  if (!options.output) throw SetupError("give the text to grade with --output, or a case with --data.");
  const std::string line = json::dump(case_of_options(options));
  const Pieces pieces = [rest = std::string_view(line)]() mutable { return std::exchange(rest, {}); };
  name_standard_input("the case");
  return import_cases(standard_input_name(), pieces, config, console());
}

// In place of a run's message, which is about the columns of a file.
void require_fields(const Dataset& dataset, const MetricConfig& metric) {
  if (const std::optional<MissingField> missing = find_missing_field(dataset, metric.rubric)) {
    throw SetupError(fmt::format("the {}{} needs `{}`, and the case has none.", name_of(metric.grader),
                                 metric.grader == GraderName::rubric ? "" : " grader",
                                 name_of(missing->field)));
  }
}

}  // namespace

Exit grade_command(const CommonOptions& common, const GradeOptions& options) {
  const Project project = project_for_grade(common, options);
  const MetricConfig& metric = project.metrics.front();
  const Imported file = read_the_case(common, options, project.dataset);
  const Dataset& dataset = file.dataset;
  if (dataset.size() != 1) {
    throw SetupError(
        {dataset.place(0).file},
        fmt::format("grade takes one case, and here are {}. `assize run` takes any number.", dataset.size()));
  }
  require_fields(dataset, metric);
  if (metric.check) require_selections(file, project.dataset, project.metrics);

  Judges judges = start_judges(project, project.metrics);
  require_useful_votes(judges, project.metrics, dataset.facts().shape);
  Asker asker(judges);
  Assignment work{{judges, metric, dataset.facts(), nullptr}, {0}};
  GradeReport report{.pass_score = metric.pass_score};
  collect(asker, dataset, {&work, 1}, heuristic_warnings(project),
          [&](std::size_t, const Row& row) { report.row = row; });
  report.lanes = judges.lane_facts();

  print(common.json ? json::dump_pretty(report.document()) : report.text(Terminal::standard_output()));
  return report.row.evidence.score() ? Exit::success : Exit::blocked;
}

}  // namespace assize
