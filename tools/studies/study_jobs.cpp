#include "studies/study_jobs.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <numeric>

#include "core/authority.hpp"
#include "core/tally.hpp"
#include "inputs/label_files.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_controls.hpp"
#include "studies/cohorts.hpp"
#include "studies/control_cases.hpp"
#include "studies/recording.hpp"
#include "studies/relabelling.hpp"
#include "studies/selection_bias.hpp"
#include "studies/study_notes.hpp"
#include "studies/tied_cases.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Labels that are missing today must not lower the count, or later runs would go unguarded.
void count_controls(const StudyJob& job, Study& study) {
  const auto caught = std::ranges::count_if(
      study.cases, [&](const StudyCase& subject) { return can_be_control(subject, study.pass_score); });
  study.controls = std::min(study.controls, static_cast<std::size_t>(caught));
  if (!job.metric.labels) return;
  const ControlCases found = find_controls(job.project.dataset, job.metric, study, 1);
  if (found.dataset) study.controls = std::max(study.controls, found.dataset->size());
}

// The answers of a judge that has changed under its name must not join the study.
void require_steady_controls(const StudyJob& job, const Record& record, const Dataset& added) {
  Assignment work{{job.asker.judges(), job.metric, added.facts(), &record.study},
                  std::vector<std::uint32_t>(added.size())};
  std::iota(work.positions.begin(), work.positions.end(), 0);
  if ((!job.metric.labels && record.study.controls == 0) || work.metric.skipped()) return;
  const auto source = [&] { return find_controls(job.project.dataset, job.metric, record.study, 1); };
  const std::optional<Controls> controls = ask_controls(job.asker, added, work, record, source);
  if (const std::optional<Advice> advice =
          controls ? on_controls(*controls, job.metric.name, "the command") : std::nullopt)
    throw SetupError(fmt::format("nothing was added. {} {}", advice->finding, advice->step));
}

[[noreturn]] void refuse_addition(const StudyJob& job, std::string_view cause) {
  throw SetupError(
      fmt::format("{} Nothing was added. Measure the judge on all the labels, old and new, with "
                  "`assize calibrate {} --labels OLD --labels NEW`.",
                  cause, job.metric.name));
}

void require_same_judge(const StudyJob& job, const Study& study, const MetricFacts& facts,
                        const std::set<std::string>& served_models,
                        const std::set<std::string>& adaptations = {}) {
  const Changes changes = changes_since(study, facts, served_models, adaptations);
  if (changes.outdate_the_study()) {
    refuse_addition(job, fmt::format("the study no longer describes this judge. Changed since: {}.",
                                     what_changed(changes)));
  }
  if (!changes.served_models.empty()) {
    refuse_addition(job, fmt::format("the provider now serves {}, which the study did not measure.",
                                     some_of(changes.served_models)));
  }
  if (!changes.adaptations.empty()) {
    refuse_addition(job, fmt::format("the server now needs requests that the study did not measure: {}.",
                                     some_of(changes.adaptations)));
  }
}

void require_keys(const StudyJob& job, Study& study) {
  if (adopt_keys(study, {})) return;
  if (adopt_keys(study, study_labels_in(read_label_files(job.metric, job.project.dataset), job.metric)))
    return;
  refuse_addition(
      job,
      "an earlier version recorded this study with its cases' ids alone, so a new case cannot be told from "
      "an old one unless the metric's `labels` holds the study's own labels, unchanged.");
}

// They could end the approval, or begin a cohort that lacks its hard cases.
void refuse_new_ties(const StudyJob& job, const Study& before, const Study& after) {
  using namespace admission;
  const StudyLabels& labels = job.source.labels;
  const std::size_t allowed = std::max(labels.cases.size(), least_labels) * most_tied_percent / 100;
  if (after.tied.size() <= before.tied.size() + allowed) return;
  const std::optional<std::string> page = write_ties_page(job, after);
  throw SetupError(
      fmt::format("nothing was added, because people tie on {} of these {}, and leaving out the hard cases "
                  "would overrate "
                  "the judge. Have one more person label the ties{}, then repeat this command with a further "
                  "`--add FILE`.",
                  with_commas(after.tied.size() - before.tied.size()), counted(labels.cases.size(), "case"),
                  page ? " in " + *page : ""));
}

}  // namespace

StudyReport make_study(const StudyJob& job, std::size_t runs, const std::optional<Record>& earlier) {
  const StudyLabels& labels = job.source.labels;
  const std::vector<const LabelledCase*> decided = decided_cases(labels);
  if (decided.empty()) {
    throw SetupError({labels.cases.front().entry.file},
                     "the labels of every case tie. Agree on a label for each, or add another person's.");
  }
  const StudyCases cases(decided, job.source.reading, job.metric);
  StudyNotes notes(cases.labelled(), job.metric.pass_score);
  CalibrationResult result = measure_study(job.asker, job.metric, cases.labelled(),
                                           {runs, std::bind_front(&StudyNotes::add, &notes)});
  if (earlier && earlier->approval) refuse_unmarked_review(earlier->study, result.record.study, labels);
  count_ties(result, labels);
  count_controls(job, result.record.study);
  record_study(job.project, result);
  StudyReport report = notes.report_on(std::move(result), labels);
  report.ties_page = write_ties_page(job, report.record.study);
  return report;
}

StudyReport add_to_study(const StudyJob& job, const std::optional<Record>& earlier) {
  if (!earlier || earlier->study.exact) {
    throw SetupError(fmt::format(
        "{0} has no study to add to. Begin one with `assize calibrate {0} --labels FILE`.", job.metric.name));
  }
  const Study& before = earlier->study;
  const StudyLabels& labels = job.source.labels;
  if (labels.shape != before.shape) {
    throw SetupError({labels.cases.front().entry.file},
                     "pairs and single outputs cannot be in one study, and these are not like its cases.");
  }
  const PreparedMetric today(job.asker.judges(), job.metric, {.shape = before.shape}, &before);
  require_same_judge(job, before, today.facts, {});
  Record record = *earlier;
  require_keys(job, record.study);
  const Relabelling relabelled = relabel(record.study, labels);
  refuse_new_ties(job, before, record.study);
  count_controls(job, record.study);

  const auto save = [&](CalibrationResult result) {
    const bool scored = relabelled.unjudged.empty() || result.agreement.table.total() > 0;
    count_controls(job, record.study);
    result.agreement = agreement_of(record.study);
    result.record = std::move(record);
    if (scored) record_study(job.project, result, &before);
    return result;
  };
  StudyReport report;
  if (relabelled.unjudged.empty()) {
    // With no call to make, it does not matter whether the judge could be asked.
    const JudgeConfig& judge = today.judges.front()->config();
    report = report_on_study(save({.lane = {.name = judge.name, .adapter = judge.adapter}}), labels);
  } else {
    std::vector<const LabelledCase*> unjudged(relabelled.unjudged.size());
    std::ranges::transform(relabelled.unjudged, unjudged.begin(),
                           [](const LabelledCase& one) { return &one; });
    const StudyCases cases(unjudged, job.source.reading, job.metric);
    require_steady_controls(job, record, cases.labelled().dataset);
    StudyNotes notes(cases.labelled(), job.metric.pass_score);
    Tally tally;
    const auto take = [&](std::size_t run, const Row& row) {
      notes.add(run, row);
      if (run == 0) tally.add(row.subject, row.evidence);
    };
    const auto require_same = [&](const std::set<std::string>& served_models) {
      require_same_judge(job, before, today.facts, served_models, tally.adaptations());
    };
    CalibrationResult result =
        measure_study(job.asker, job.metric, cases.labelled(), {before.runs(), take, &before, require_same});
    // One of the judge's files may have been edited while it worked.
    const Study& measured = result.record.study;
    MetricFacts after = today.facts;
    after.fingerprint = measured.fingerprint;
    require_same_judge(job, before, after, measured.served_models, tally.adaptations());
    extend_study(record, measured, cases.labelled(), before.tied);
    report = notes.report_on(save(std::move(result)), labels);
  }
  report.additions = relabelled.counts;
  report.ties_page = write_ties_page(job, report.record.study);
  return report;
}

}  // namespace assize
