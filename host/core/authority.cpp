#include "core/authority.hpp"

#include <algorithm>

#include "core/agreement.hpp"
#include "core/lookup.hpp"

namespace assize {
namespace {

Calibration state_of(const Record& record, const Authority& found) {
  if (record.retirement) return Calibration::retired;
  if (!record.approval) return Calibration::calibrating;
  const bool approved = record.approval->of_this_study && found.admitted && !record.approval->terms.fault();
  if (!approved || found.changes.outdate_the_study()) return Calibration::stale;
  return found.changes.show_drift() ? Calibration::drifted : Calibration::calibrated;
}

}  // namespace

Changes changes_since(const Study& study, const MetricFacts& metric,
                      const std::set<std::string>& served_models, const std::set<std::string>& adaptations) {
  Changes changes;
  if (metric.fingerprint) changes.parts = differing_parts(*metric.fingerprint, study.fingerprint);
  if (study.exact && !metric.exact()) changes.parts = {"a judge, in place of the check"};
  if (metric.pass_score != study.pass_score) changes.studied_pass_score = study.pass_score;
  for (const std::string& model : served_models) {
    if (!study.served_models.contains(model)) changes.served_models.push_back(model);
  }
  if (!changes.served_models.empty()) changes.studied_models = study.served_models;
  for (const std::string& adaptation : adaptations) {
    // Before studies had ids, plugins left parameters out unrecorded, but never sent anything in another way.
    const bool may_have_met = study.id.empty() && adaptation.find("sent ") == std::string::npos;
    if (!may_have_met && !study.adaptations.contains(adaptation)) changes.adaptations.push_back(adaptation);
  }
  changes.passes_controls = metric.controls && metric.controls->state() == Controls::State::drifted;
  return changes;
}

AuditCauses unlikeness(const Study& study, std::size_t cohort, const Approval& approval, const Profile& run,
                       double case_weight) {
  const auto& [studied, passed, overrules] = study.cohort(cohort);
  AuditCauses causes;
  // Labels that name no model are taken to be of the dataset that the gate was approved on.
  const std::set<std::string>& known = studied.models.empty() ? approval.models : studied.models;
  if (cohort == 0 ? !known.empty() : !studied.models.empty() || !run.models.empty()) {
    for (const std::string& model : run.models) {
      if (!known.contains(model) && !contains(approval.terms.allowed_models, model))
        causes.new_models.push_back(model);
    }
    const std::size_t slack = studied.named == studied.cases ? 1 : 2;  // where the study named only some
    causes.unnamed_models =
        run.models.empty() || slack * run.named * studied.cases < studied.named * run.cases;
  }
  // A study is enriched with failures, so a good release may be like its passes and unlike the whole of it.
  if (length_shift(passed, run.lengths, case_weight)) {
    causes.lengths = length_shift(studied.lengths, run.lengths, case_weight);
  }
  return causes;
}

// Pooled, the judge's errors on one kind of output would pass for its errors on another. So each cohort
// speaks for outputs like its own with its own errors, and only if those would admit the judge.
void Gate::choose_cohort(const Survey& outputs) {
  const auto names_the_models = [&](std::size_t cohort) {
    return std::ranges::includes(study().cohort(cohort).profile.models, outputs.profile.models);
  };
  bool chosen = false;
  for (std::size_t cohort = 0; cohort <= study().cohorts.size(); ++cohort) {
    Confusion own = confusion_at(study(), study().pass_score, cohort);
    // Errors that were measured on a model outrank an approval that merely allows it.
    const bool is_closer =
        own.total() >= admission::least_labels && names_the_models(cohort) && !names_the_models(cohort_);
    if (chosen && !study().cohort(cohort).overrules && !is_closer) continue;
    if (unlikeness(study(), cohort, approval(), outputs.profile, outputs.case_weight).any()) continue;
    // First cases that were too few by themselves were admitted, and approved, with the rest.
    const bool has_both =
        std::min(own.people_passed(), own.people_failed()) >= admission::least_of_each_class;
    if (cohort == 0 && !(has_both && is_enough_for_cohort(own))) own = table_;
    chosen = is_enough_for_cohort(own);
    weak_cohort_ = chosen ? std::nullopt : std::optional(own);
    if (!chosen) continue;
    cohort_ = cohort;
    table_ = own;
  }
}

DatasetChanges Gate::dataset_changes(const Survey& run, const Where& where) const {
  const Approval& then = approval();
  const std::size_t least = terms().min_cases.value_or(0);
  DatasetChanges changes{
      .too_few = run.cases < least,
      // Repeats must not make up for lost cases. There is slack, since outputs can be what groups the cases.
      .lost_groups = 5 * run.groups * then.cases.value_or(0) < 4 * then.groups * least,
      .other_where = where != then.where,
      .lost_must_pass = !std::ranges::includes(run.must_pass, then.must_pass),
      .lost_fields = lost_fields(study().profile, run.profile, run.case_weight)};
  for (const Slice& slice : then.slices) {
    const auto is_same = [&](const Slice& now) {
      return now.column == slice.column && now.folded == slice.folded;
    };
    if (std::ranges::none_of(run.slices, is_same)) changes.lost_slices.push_back(slice);
  }
  for (const std::string& column : terms().each_slice) {
    const auto has_value = [&](const Slice& slice) { return slice.column == column && !slice.value.empty(); };
    if (std::ranges::none_of(run.slices, has_value)) changes.lost_slices = {{column}};
  }
  return changes;
}

Authority authority_of(const Record* record, const std::optional<MetricFacts>& metric,
                       const std::set<std::string>& served_models, const Survey* outputs,
                       const std::set<std::string>& adaptations) {
  if (!record) return {};
  const Agreement agreement = agreement_of(record->study);
  Authority authority{.admitted = record->study.exact || agreement.admitted()};
  if (!record->study.exact) authority.study = agreement.table;
  if (metric) authority.changes = changes_since(record->study, *metric, served_models, adaptations);
  authority.state = state_of(*record, authority);
  if (authority.state == Calibration::calibrated && record->is_gate() && metric && metric->fingerprint) {
    authority.gate = Gate(*record, agreement.table);
    if (outputs) authority.gate->choose_cohort(*outputs);
    if (authority.study) authority.study = authority.gate->table();
  }
  return authority;
}

}  // namespace assize
