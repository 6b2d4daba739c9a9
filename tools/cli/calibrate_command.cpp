#include <fmt/core.h>

#include "adapters/start_judges.hpp"
#include "analysis/useful_votes.hpp"
#include "cli/commands.hpp"
#include "cli/page_path.hpp"
#include "cli/spending.hpp"
#include "console/terminal.hpp"
#include "engine/calibrate.hpp"
#include "records/records.hpp"
#include "reports/pages.hpp"
#include "reports/study_page.hpp"
#include "reports/study_report.hpp"
#include "runs/state_folder.hpp"
#include "studies/study_jobs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t most_runs = 100;

}  // namespace

Exit calibrate_command(const CommonOptions& common, const CalibrateOptions& options) {
  if (options.runs < admission::least_runs || options.runs > most_runs) {
    throw SetupError(fmt::format("--runs is from {} to {}: a repeat shows whether the judge is consistent.",
                                 admission::least_runs, most_runs));
  }
  const Project project = load_project(common.config);
  const MetricConfig& metric = metric_named(project, options.metric);
  if (metric.check) {
    throw SetupError(
        fmt::format("{0} is a check, which has no judge to measure, so it needs no calibration. "
                    "Make it a gate with `assize approve {0} --threshold 1`.",
                    metric.name));
  }
  if (options.trial.wanted) return trial_command(common, options, project, metric);
  const fs::path folder = project.calibration_folder();
  // One that is damaged is refused before any call is paid for.
  const std::optional<Record> earlier = load_record(folder, metric.name);
  const StudySource source =
      read_study_labels(options.add.empty() ? options.labels : options.add, project, metric);

  make_folders(folder);
  const fs::path page_file = page_path(common, options.out, "studies/" + metric.name + ".html");
  make_state_folder(project.state_folder());
  OutputFile page(page_file);

  // Without the store and without fallbacks, since it is this judge that is measured.
  Judges judges = start_judges(project, {&metric, 1}, within_budget(options.spending, {.fallbacks = false}));
  require_useful_votes(judges, {&metric, 1}, source.labels.shape);
  const auto batcher = start_batches(judges, common, options.spending, Batcher::Collections::repeat);
  Asker asker(judges);
  asker.use(batcher.get());
  const StudyJob job{project, metric, source, asker};
  StudyReport report =
      options.add.empty() ? make_study(job, options.runs, earlier) : add_to_study(job, earlier);
  // After an outage, the next try needs only the rest.
  if (batcher && (report.record_file || report.lost_calls == 0)) batcher->forget_used_replies();
  report.slices = slices_of(report.record.study, project.dataset.slices);
  report.is_cascade = metric.voting && metric.voting->escalates;
  if (metric.labels) report.labels_path = repaired_utf8(metric.labels->string());
  report.page_file = repaired_utf8(page_file.string());

  const json::Value document = study_document(report);
  write_page(page, Page::study, document, disagreeing_cases(report));
  print(common.json ? json::dump_pretty(document) : study_summary(report, Terminal::standard_output()));
  return report.admitted() ? Exit::success : Exit::failure;
}

}  // namespace assize
