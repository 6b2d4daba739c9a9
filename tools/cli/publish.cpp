#include "cli/publish.hpp"

#include <algorithm>

#include "analysis/open_run.hpp"
#include "console/events.hpp"
#include "console/log.hpp"
#include "console/terminal.hpp"
#include "inputs/label_files.hpp"
#include "labelling/review_sheet.hpp"
#include "reports/run_report.hpp"
#include "runs/state_folder.hpp"

namespace assize {

RunFolderWriter claim_folder(const CommonOptions& common, const DecisionOptions& options,
                             std::vector<fs::path> inputs) {
  if (!options.out) {
    const fs::path state_folder = Project{.file = common.config}.state_folder();
    if (!present(common.config))
      load_project(common.config);  // says what is wrong, and leaves no folder behind
    make_state_folder(state_folder);
    return RunFolderWriter(new_run_path(state_folder));
  }

  // Were a failed run to replace its baseline, repeating it would pass.
  if (options.baseline) inputs.push_back(*options.baseline);
  std::error_code absent;
  const fs::path out = fs::weakly_canonical(*options.out, absent);
  for (const fs::path& input : inputs) {
    if (fs::equivalent(out, input, absent) || fs::equivalent(out / earlier_run_folder, input, absent)) {
      throw SetupError(
          {input.string()},
          "--out would replace this run, which the verdict is read from. Give --out another folder.");
    }
  }
  return RunFolderWriter(*options.out);
}

Decision prepare_decision(const Project& project, const DecisionOptions& options, const DatasetFacts& dataset,
                          const EachCase& each_case, const WholeCases& cases) {
  const KnownLabels labels(project, options.review);
  labels.check_reviews(dataset, each_case);
  Decision::Options inputs{
      .allow_synthetic = options.allow_synthetic,
      .known = [&](auto gates) { return labels.verdicts(gates, dataset, each_case, cases); },
      .review_handed_in = !options.review.empty()};
  if (options.baseline) inputs.baseline = open_run(*options.baseline);
  if (!options.audit.empty()) inputs.audit = std::bind_front(read_audit, options.audit, project.dataset);
  Decision decision(project, inputs);
  if (options.baseline && !decision.uses_baseline()) {
    log::warn(
        "no gate is approved with --max-drop, so the baseline decides nothing. `assize compare` "
        "compares runs without a gate.");
  }
  const auto is_judges_gate = [&](const MetricConfig& metric) {
    const Record* record = decision.record(metric.name);
    return record && record->is_gate() && !record->study.exact;
  };
  if ((!options.audit.empty() || !options.review.empty()) &&
      std::ranges::none_of(project.metrics, is_judges_gate))
    log::warn("no judge is a gate, so no audit or review decides anything.");
  return decision;
}

Verdict publish(const Project& project, const Decision& decision, const RunFacts& judged,
                const EachRow& each_row, const TextSource& texts, const WholeCases& cases,
                RunFolderWriter& folder, bool json) {
  const RunFacts run = decision.with_configured_pass_scores(judged);
  RunReport report(folder.path(), run, texts);
  Verdict verdict = decision.decide(run, each_row, [&](const Row& row, std::optional<double> baseline_value) {
    folder.add(row);
    report.add(row, baseline_value);
  });

  const ReviewSheet review = request_review(verdict, project, run.dataset, cases);
  const std::string document = json::dump_pretty(verdict_document(verdict, run));
  folder.seal(run, report.excerpt_lines(), document, [&] {
    report.write(verdict);
    write_review_files(folder.path(), review, verdict, cases);
  });
  // Read while the folder is locked. By the seal, a program can tell this run from a later one in its place.
  events::send("run_folder", {{"path", folder.path().string()},
                              {"seal", json::parse(read_file(folder.path() / manifest_file))["sha256"]}});
  print(json ? document : report.summary(verdict));
  return verdict;
}

Exit exit_for(Outcome outcome) {
  return outcome == Outcome::blocked ? Exit::blocked
         : outcome == Outcome::fail  ? Exit::failure
                                     : Exit::success;
}

}  // namespace assize
