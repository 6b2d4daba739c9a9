#include <fmt/core.h>

#include "analysis/open_run.hpp"
#include "cli/commands.hpp"
#include "console/terminal.hpp"
#include "records/run_folder.hpp"
#include "reports/preview_report.hpp"
#include "runs/preview.hpp"
#include "runs/state_folder.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

Case find_case(const Dataset& dataset, const std::string& id) {
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    if (Case subject = dataset.at(position); subject.facts.id == id) return subject;
  }
  throw SetupError({dataset.facts().name}, fmt::format("no case has the id \"{}\". The first is \"{}\".", id,
                                                       dataset.facts_of(0).id));
}

Explanation::InRun outcome_in(const RunFolder& folder, const ExplainOptions& options) {
  const json::Value stored = json::parse(read_file(folder.path() / verdict_file));
  Explanation::InRun run{repaired_utf8(folder.path().string()), stored["metrics"][options.metric]};
  if (!run.metric.is_null()) run.verdict = run.metric["verdict"].as_string();
  if (const json::Array* findings = run.metric["findings"].if_array()) {
    for (const json::Value& finding : *findings) run.findings.push_back(finding.as_string());
  }
  if (!options.id) return run;
  folder.each_row([&](const Row& row) {
    if (row.subject.id == *options.id && row.metric == options.metric) run.row = row;
  });
  return run;
}

}  // namespace

Exit explain_command(const CommonOptions& common, const ExplainOptions& options) {
  const Project project = load_project(common.config);
  const MetricConfig& config = metric_named(project, options.metric);
  Preview preview(project, {&config, 1}, common.data, common.store);
  const PreparedMetric metric = preview.prepare(config);

  Explanation explanation{preview.outlook_of(config, metric), metric.fingerprint_inputs};
  if (const Judge* judge = metric.skipped())
    explanation.skip_reason = (config.voting ? prefix_of(judge->config().name) : "") + judge->skip_reason();
  if (options.id)
    explanation.subject = preview.exchanges_about(find_case(preview.dataset, *options.id), metric);
  if (const auto run = options.run ? options.run : latest_run(project.state_folder())) {
    explanation.run = outcome_in(open_run(*run), options);
  }
  print(common.json ? json::dump_pretty(explanation_document(explanation)) : explanation_text(explanation));
  return Exit::success;
}

}  // namespace assize
