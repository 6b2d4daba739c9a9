#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "console/terminal.hpp"
#include "inputs/needs.hpp"
#include "inputs/selection.hpp"
#include "records/records.hpp"
#include "reports/preview_report.hpp"
#include "runs/preview.hpp"
#include "runs/probe.hpp"
#include "runs/run_plan.hpp"

namespace assize {
namespace {

void list_gates(const Project& project, bool as_json) {
  std::set<std::string> names;
  for (const MetricConfig& metric : project.metrics) {
    if (metric.required) names.insert(metric.name);
  }
  for (const Record& record : load_records(project.calibration_folder(), project.metric_names())) {
    if (record.is_gate()) names.insert(record.metric);
  }
  if (as_json)
    return print(json::dump_pretty(json::Object{{"gates", json::Array(names.begin(), names.end())}}));
  for (const std::string& name : names) print(name + "\n");
}

}  // namespace

Exit check_command(const CommonOptions& common, const CheckOptions& options) {
  Project project = load_project(common.config);
  if (options.gates) {
    list_gates(project, common.json);
    return Exit::success;
  }
  if (options.probe) {
    project.judging.max_parse_retries = 0;
    for (JudgeConfig& judge : project.judges) judge.max_retries = 0;
  }
  Preview preview(project, project.metrics, common.data, common.store);
  require_selections(preview.file, project.dataset, project.metrics);
  require_needs(preview.file, project.metrics);
  RunPlan plan = plan_run(preview);
  plan.probes = options.probe;
  if (!common.json) print(plan_text(plan));
  const std::vector<Probe> probes = options.probe ? probe_judges(preview) : std::vector<Probe>();
  json::Value document = plan_document(plan);
  if (options.probe) document.set("probes", probes_document(probes));
  print(common.json ? json::dump_pretty(document) : probes_text(probes));
  return std::ranges::all_of(probes, &Probe::score) ? Exit::success : Exit::failure;
}

}  // namespace assize
