#include "gates/approval.hpp"

#include <fmt/core.h>

#include "adapters/start_judges.hpp"
#include "config/names.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "core/agreement.hpp"
#include "core/authority.hpp"
#include "core/lookup.hpp"
#include "gates/gated_cases.hpp"
#include "gates/known_code.hpp"
#include "gates/required_key.hpp"
#include "graders/prepared_metric.hpp"
#include "records/records.hpp"
#include "reports/advice_authority.hpp"
#include "reports/study_advice.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

void require_admission(const Record& record) {
  const Agreement agreement = agreement_of(record.study);
  if (agreement.admitted()) return;
  throw Refusal(fmt::format(
      "the study of {0} does not admit its judge. {1} `assize calibrate {0} --labels FILE` says what would.",
      record.metric, join(shortfalls_in_words(agreement), " ")));
}

void require_same_judge(const Record& record, const PreparedMetric& today) {
  if (!today.facts.fingerprint) {
    throw Refusal(fmt::format("the study of {} cannot be checked without the judge's plugin: {}",
                              record.metric, today.skipped()->skip_reason()));
  }
  const Changes changes = changes_since(record.study, today.facts);
  if (changes.outdate_the_study()) {
    throw Refusal(
        fmt::format("the study of {0} is stale. Changed since: {1}. Undo the change, or repeat `assize "
                    "calibrate {0} --labels FILE`.",
                    record.metric, what_changed(changes)));
  }
}

// A check has no judge to measure, so its record holds only what the check is.
Study study_to_approve(const std::optional<Record>& record, const PreparedMetric& today) {
  const MetricFacts& facts = today.facts;
  if (facts.exact())
    return {.fingerprint = *facts.fingerprint, .pass_score = facts.pass_score, .exact = true};
  if (!record || record->study.exact) {
    throw Refusal(fmt::format(
        "{0} has no study to approve. Make one with `assize calibrate {0} --labels FILE`.", facts.name));
  }
  require_admission(*record);
  require_same_judge(*record, today);
  return record->study;
}

// An approval replaces the last one whole, and that must not loosen a gate unnoticed.
void warn_of_dropped_terms(const Record& earlier, const Terms& terms) {
  if (!earlier.is_gate()) return;
  const Terms& before = earlier.approval->terms;
  for (const auto& [flag, then, now] : {std::tuple("--threshold", before.threshold, terms.threshold),
                                        std::tuple("--max-drop", before.max_drop, terms.max_drop)}) {
    if (then && !now) {
      log::warn(fmt::format(
          "the earlier approval's {} {} no longer applies. To keep it, approve again with both terms.", flag,
          *then));
    }
  }
  for (const std::string& column : before.each_slice) {
    if (!contains(terms.each_slice, column))
      log::warn(fmt::format("the earlier approval's --each-slice {} no longer applies.", column));
  }
  if (terms.min_cases < before.min_cases) {
    log::warn(fmt::format("--min-cases falls from {} to {}.", *before.min_cases, *terms.min_cases));
  }
}

void warn_if_required(const Project& project, const Record& record) {
  const MetricConfig* metric = find_by(project.metrics, record.metric, &MetricConfig::name);
  if (!metric || !metric->required || record.is_gate()) return;
  log::warn(fmt::format("{} is not a gate, so every run is blocked while {} has `required = true` for it.",
                        record.metric, project.file.string()));
}

// Gives the configuration's file if it had to change.
std::optional<std::string> mark_required(const Project& project, const std::string& metric, bool required) {
  const bool changed =
      find_by(project.metrics, metric, &MetricConfig::name) && set_required(project, metric, required);
  return changed ? std::optional(repaired_utf8(project.file.string())) : std::nullopt;
}

}  // namespace

ApprovalReport approve(const Project& project, const std::string& name, const Approval& approval,
                       const std::optional<fs::path>& data) {
  const MetricConfig& metric = metric_named(project, name);
  std::optional<Record> record = load_record(project.calibration_folder(), metric.name);
  Judges judges = start_judges(project, {&metric, 1}, {.fallbacks = false});
  const PreparedMetric today(judges, metric, {.shape = record ? record->study.shape : Shape::single},
                             record ? &record->study : nullptr);
  const Study study = study_to_approve(record, today);
  if (!record) record = Record{.metric = metric.name};
  if (record->is_gate() && !approval.terms.gates()) {
    throw Refusal(
        fmt::format("{0} is a gate, and an approval with neither --threshold nor --max-drop would end it. "
                    "Keep its terms with {1}, or end it with `assize retire {0}`.",
                    metric.name, approve_line(metric.name, record->approval->terms)));
  }

  ApprovalReport report{.record = {.metric = metric.name, .study = study, .approval = approval}};
  if (approval.terms.gates()) {
    require_known_code(today, project);
    describe_gated_cases(report, today.facts, project, data, record->approval);
    // First, so that a gate is never on record without it.
    report.marked_file = mark_required(project, metric.name, true);
  }
  warn_of_dropped_terms(*record, report.record.approval->terms);
  report.record_file = repaired_utf8(save_record(project.calibration_folder(), report.record).string());
  warn_if_required(project, report.record);

  return report;
}

ApprovalReport retire(const Project& project, const std::string& name, const Signature& signature) {
  // The metric may have left the configuration; its record is what counts.
  std::optional<Record> record = load_record(project.calibration_folder(), name);
  if (!record) {
    throw SetupError({record_path(project.calibration_folder(), metric_named(project, name).name).string()},
                     "there is no such record, so there is no gate to retire.");
  }
  if (record->retirement) {
    log::warn(fmt::format("{} was already retired on {}, and that entry stands.", record->metric,
                          record->retirement->at));
  } else {
    record->retirement = signature;
  }
  ApprovalReport report{*record, repaired_utf8(save_record(project.calibration_folder(), *record).string())};
  report.marked_file = mark_required(project, record->metric, false);

  return report;
}

}  // namespace assize
