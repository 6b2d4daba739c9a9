// `approve` and `retire`: a person's decisions about a gate, put on its record.
#include <fmt/core.h>
#include <algorithm>
#include <tuple>

#include "adapters/start_judges.hpp"
#include "analysis/planning.hpp"
#include "cli/commands.hpp"
#include "config/names.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "console/terminal.hpp"
#include "core/agreement.hpp"
#include "core/authority.hpp"
#include "core/lookup.hpp"
#include "engine/survey.hpp"
#include "gates/known_code.hpp"
#include "gates/required_key.hpp"
#include "graders/prepared_metric.hpp"
#include "inputs/case_files.hpp"
#include "records/records.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_cases.hpp"
#include "reports/advice_slices.hpp"
#include "reports/approval_report.hpp"
#include "reports/study_advice.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string required_text(std::string_view text, std::string_view option, std::string_view purpose) {
  if (trim(text).empty())
    throw SetupError(fmt::format("{} is empty. The record must say {}.", option, purpose));
  return repaired_utf8(trim(text));
}

Signature signature_of(const SigningOptions& options) {
  return {required_text(options.approver, "--approver", "who decided"),
          required_text(options.rationale, "--rationale", "why"), utc_now()};
}

Terms checked(Terms terms, const DatasetConfig& dataset) {
  if (const std::optional<std::string> fault = terms.fault()) throw SetupError(*fault + ".");
  std::vector<std::string>& models = terms.allowed_models;
  for (std::string& model : models) model = required_text(model, "--allow-model", "which model");
  std::ranges::sort(models);
  models.erase(std::unique(models.begin(), models.end()), models.end());
  for (std::string& column : terms.each_slice) {
    const std::string* known = find_by(dataset.slices, folded_name(column), folded_name);
    if (!known)
      throw SetupError(
          fmt::format("--each-slice names `{0}`, which is not in `slices` under [dataset]. Add it there, as "
                      "in slices = [\"{0}\"].",
                      column));
    column = *known;
  }
  return terms;
}

void require_admission(const Record& record) {
  const Agreement agreement = agreement_of(record.study);
  if (agreement.admitted()) return;
  throw Refusal(fmt::format(
      "the study of {0} does not admit its judge. {1} `assize calibrate {0} --labels FILE` says what would.",
      record.metric, join(shortfalls_in_words(agreement), " ")));
}

void require_same_judge(const Record& record, const PreparedMetric& today) {
  if (!today.facts.fingerprint) {
    throw Refusal(
        fmt::format("without the judge's plugin there is no telling whether the study of {} still holds: {}",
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

// So that the approver does not learn it from a red build.
void warn_of_unlike_cases(const Record& record, MetricFacts today, const DatasetFacts& dataset,
                          const Survey& cases) {
  today.study = record.study.id;
  const MetricVerdict at_best =
      verdict_at_best({{.name = record.metric, .facts = today, .survey = cases}, &record});
  const auto warn = [](const Advice& advice) {
    log::warn(fmt::format("a run on this dataset will be blocked. {} {}", advice.finding, advice.step));
  };
  if (at_best.has(Reason::dataset_changed)) warn(on_dataset(at_best));
  if (at_best.has(Reason::audit_required)) warn(on_audit(at_best, {.dataset = dataset}));
}

// A slice of a few cases may be absent from the next sample by chance, so only larger ones are required.
std::vector<Slice> slices_to_keep(const Survey& cases, const Terms& terms) {
  constexpr std::size_t least_cases = 5;
  std::vector<Slice> kept;
  for (const std::string& column : terms.each_slice) {
    const auto is_named = [&](const Slice& slice) { return slice.column == column && !slice.value.empty(); };
    if (std::ranges::none_of(cases.slices, is_named))
      throw Refusal(fmt::format("no case has a value in `{}`, so --each-slice would hold nothing.", column));
    std::ranges::copy_if(cases.slices, std::back_inserter(kept),
                         [&](const Slice& slice) { return is_named(slice) && slice.cases >= least_cases; });
  }
  return kept;
}

// Approving again where the dataset is not at hand must not free a run of what the last approval asked of it.
void keep_dataset_of(const Approval& earlier, Approval& approval) {
  approval.cases = earlier.cases;
  approval.groups = earlier.groups;
  approval.models = earlier.models;
  approval.must_pass = earlier.must_pass;
  std::ranges::copy_if(earlier.slices, std::back_inserter(approval.slices),
                       [&](const Slice& slice) { return contains(approval.terms.each_slice, slice.column); });
}

// The dataset gives the default of --min-cases. With that term given, an approver need not have it at hand.
void size_gate(ApprovalReport& report, const MetricFacts& today, const Project& project,
               const CommonOptions& common, const std::optional<Approval>& earlier) {
  constexpr std::size_t least_percent_kept = 95;
  Approval& approval = *report.record.approval;
  std::optional<std::size_t>& min_cases = approval.terms.min_cases;
  approval.where = today.where;
  try {
    const Dataset dataset = read_dataset(data_file(project, common.data), project.dataset);
    const Survey cases = survey(dataset, project.dataset, today.where);
    if (cases.cases == 0)
      throw Refusal(
          fmt::format("{} has no cases to gate: none has {}.", today.name, conditions_of(today.where)));
    if (dataset.facts().shape != report.record.study.shape) {
      log::warn(
          "one of the dataset and the study holds pairs and the other does not, so the gate will be stale on "
          "this dataset.");
    }
    approval.cases = report.cases = cases.cases;
    approval.groups = cases.groups;
    approval.models = cases.profile.models;
    approval.must_pass = cases.must_pass;
    approval.slices = slices_to_keep(cases, approval.terms);
    report.case_weight = cases.case_weight;
    if (!min_cases) min_cases = (report.cases * least_percent_kept + 99) / 100;
    report.errors = authority_of(&report.record, today, {}, &cases).study;
    warn_of_unlike_cases(report.record, today, dataset.facts(), cases);
  } catch (const SetupError& error) {
    if (common.data) throw;
    if (!min_cases) {
      throw SetupError(
          fmt::format("a gate must know how many cases a run should have. Name the dataset with --data FILE, "
                      "or give --min-cases N. {}",
                      error.what()));
    }
    log::warn(fmt::format("the forecast is for a dataset of just --min-cases: {}", error.what()));
    report.cases = *min_cases;
    if (earlier && earlier->where == today.where) keep_dataset_of(*earlier, approval);
  }
}

// Gives the configuration's file if it had to change.
std::optional<std::string> mark_required(const Project& project, const std::string& metric, bool required) {
  const bool changed =
      find_by(project.metrics, metric, &MetricConfig::name) && set_required(project, metric, required);
  return changed ? std::optional(repaired_utf8(project.file.string())) : std::nullopt;
}

}  // namespace

Exit approve_command(const CommonOptions& common, const SigningOptions& options, const Terms& terms) {
  const Project project = load_project(common.config);
  const Approval approval{signature_of(options), checked(terms, project.dataset)};
  const MetricConfig& metric = metric_named(project, options.metric);
  std::optional<Record> record = load_record(project.calibration_folder(), metric.name);
  Judges judges = start_judges(project, {&metric, 1}, {.fallbacks = false});
  const PreparedMetric today(judges, metric, {.shape = record ? record->study.shape : Shape::single},
                             record ? &record->study : nullptr);
  const Study study = study_to_approve(record, today);
  if (!record) record = Record{.metric = metric.name};
  if (record->is_gate() && !terms.gates()) {
    throw Refusal(fmt::format(
        "{0} is a gate, and an approval with neither --threshold nor --max-drop would end it unseen. "
        "Keep its terms with {1}, or end it with `assize retire {0}`.",
        metric.name, approve_line(metric.name, record->approval->terms)));
  }

  ApprovalReport report{.record = {.metric = metric.name, .study = study, .approval = approval}};
  if (terms.gates()) {
    require_known_code(today, project);
    size_gate(report, today.facts, project, common, record->approval);
    // First, so that a gate is never on record without it.
    report.marked_file = mark_required(project, metric.name, true);
  }
  warn_of_dropped_terms(*record, report.record.approval->terms);
  report.record_file = repaired_utf8(save_record(project.calibration_folder(), report.record).string());
  warn_if_required(project, report.record);

  print(common.json ? json::dump_pretty(approval_document(report))
                    : approval_summary(report, Terminal::standard_output()));
  return Exit::success;
}

Exit retire_command(const CommonOptions& common, const SigningOptions& options) {
  const Signature signature = signature_of(options);
  const Project project = load_project(common.config);
  // The metric may have left the configuration; its record is what counts.
  std::optional<Record> record = load_record(project.calibration_folder(), options.metric);
  if (!record) {
    throw SetupError(
        {record_path(project.calibration_folder(), metric_named(project, options.metric).name).string()},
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

  print(common.json ? json::dump_pretty(retirement_document(report))
                    : retirement_summary(report, Terminal::standard_output()));
  return Exit::success;
}

}  // namespace assize
