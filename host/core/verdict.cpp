#include "core/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "core/doubt.hpp"
#include "core/fitness.hpp"
#include "core/lookup.hpp"

namespace assize {
namespace {

// An outcome only ever rises, so no later finding can undo an earlier one.
void raise(MetricVerdict& verdict, Outcome outcome, Reason reason) {
  verdict.outcome = std::max(verdict.outcome, outcome);
  if (!verdict.has(reason)) verdict.reasons.push_back(reason);
}

void block(MetricVerdict& verdict, Reason reason) { raise(verdict, Outcome::blocked, reason); }

bool gave_synthetic_evidence(const MetricEvidence& metric) {
  return metric.facts && metric.facts->synthetic &&
         metric.tally.cases() > metric.tally.count(Failure::missing);
}

void require_audit(MetricVerdict& verdict, const MetricEvidence& metric, const Gate& gate) {
  if (!metric.audit) verdict.audit_causes = audit_causes_of(metric, gate);
  const bool too_small = metric.audit && !verdict.gap && metric.audit->cases() < least_audited_cases;
  if (too_small || verdict.audit_causes.any()) block(verdict, Reason::audit_required);
}

// The approver may let an inconclusive check through, but not one whose doubt could hide a failure.
OpenCheck leave_open(MetricVerdict& verdict, const CautiousBounds& found, double line, const Terms& terms) {
  const bool could_fail = !reaches(found.lowest_upper, line);
  const bool let_through = terms.allow_inconclusive && !could_fail;
  raise(verdict, let_through ? Outcome::informational : Outcome::blocked, Reason::inconclusive);
  return {found.lowest_upper < found.bounds.upper && (could_fail || reaches(found.highest_lower, line)),
          could_fail};
}

// Doubt that could hide a slice that fails must not let the release through.
void hold_slices(MetricVerdict& verdict, const std::vector<SliceCheck>& slices) {
  if (std::ranges::any_of(slices, &SliceCheck::below))
    return raise(verdict, Outcome::fail, Reason::slice_below_threshold);
  if (verdict.outcome == Outcome::fail || std::ranges::none_of(slices, &SliceCheck::could_be_below)) return;
  verdict.gap = Gap::slice_in_doubt;
  block(verdict, Reason::incomplete_evidence);
}

// Evidence that is not `fit` gets its bounds, for the reports, but they decide nothing.
void check_threshold(MetricVerdict& verdict, const MetricEvidence& metric, const Gate& gate, bool fit) {
  const Terms& terms = gate.terms();
  const double case_weight = metric.survey.case_weight;
  ThresholdCheck& check =
      verdict.threshold.emplace(ThresholdCheck{.threshold = *terms.threshold, .labels = gate.table()});
  CautiousBounds found;
  if (gate.exact()) {
    check.mode = GateMode::exact;
    found = exact_bounds(metric.tally);
  } else if (metric.audit) {
    check.mode = GateMode::audited;
    check.labels = metric.audit->scored;
    found = audited_bounds(*metric.audit, metric.tally, case_weight, terms.confidence);
  } else {
    found = carried_bounds(gate.table(), metric.tally, case_weight, terms.confidence);
  }
  SecondLook look;
  if (fit && check.mode == GateMode::carried && metric.review)
    look = look_again(found, metric.review->tally(), metric.known, metric.tally, case_weight, gate);
  if (look.bounds) check.mode = GateMode::reviewed;
  found = look.bounds.value_or(found);
  // No figure overrules the outputs that people have failed.
  const double most = 1 - Share(metric.known.failed(), metric.tally.cases()).rate().value_or(0);
  for (double* figure : {&found.bounds.lower, &found.bounds.estimate}) *figure = std::min(*figure, most);
  if (!reaches(most, *terms.threshold) && reaches(found.bounds.upper, *terms.threshold))
    found.bounds = {.estimate = found.bounds.estimate, .lower = 0, .upper = most};
  check.review_could_pass = look.could_pass;
  check.bounds = found.bounds;
  check.slices = check_slices(metric.slices, metric.survey.slices,
                              gate.exact() ? std::nullopt : std::optional(check.labels), terms);
  if (!fit) return;

  const Side side = side_of(found.bounds, *terms.threshold);
  if (side == Side::below) raise(verdict, Outcome::fail, Reason::below_threshold);
  hold_slices(verdict, check.slices);
  if (verdict.outcome == Outcome::fail) return;
  verdict.audit_causes.missed_failures = look.needs_audit;
  if (look.needs_audit) return block(verdict, Reason::audit_required);
  if (side == Side::across) check.open = leave_open(verdict, found, *terms.threshold, terms);
}

void check_baseline(MetricVerdict& verdict, const MetricEvidence& metric, const Gate& gate, bool fit) {
  const Terms& terms = gate.terms();
  if (!metric.baseline) return block(verdict, Reason::baseline_missing);
  const BaselineEvidence& baseline = *metric.baseline;
  verdict.mismatch = mismatch_of(baseline, *metric.facts, gate);
  if (!verdict.mismatch && fit && overrated(metric, gate)) verdict.mismatch = Mismatch::overrated;
  if (verdict.mismatch) return block(verdict, Reason::baseline_not_comparable);

  const double weight = std::min(metric.survey.case_weight, baseline.case_weight);
  const CautiousBounds found = gate.exact()
                                   ? exact_bounds(baseline.differences)
                                   : difference_bounds(baseline.differences, weight, terms.confidence);
  const double independent_pairs = std::round(static_cast<double>(baseline.pairs) * weight);
  verdict.baseline = BaselineCheck{.max_drop = *terms.max_drop,
                                   .bounds = found.bounds,
                                   .pairs = baseline.pairs,
                                   .added = metric.tally.cases() - baseline.pairs,
                                   .removed = baseline.cases - baseline.pairs,
                                   .evidence = baseline,
                                   .case_weight = weight,
                                   .enough_pairs = gate.exact() || independent_pairs >= least_pairs};
  if (!fit) return;

  const double line = -*terms.max_drop;
  const Side side = verdict.baseline->enough_pairs ? side_of(found.bounds, line) : Side::across;
  if (side == Side::below) raise(verdict, Outcome::fail, Reason::regression);
  if (side == Side::across) verdict.baseline->open = leave_open(verdict, found, line, terms);
}

// The only way to `pass`, and it takes a Gate.
void apply(const Gate& gate, MetricVerdict& verdict, const MetricEvidence& metric, const RunEvidence& run) {
  const bool synthetic = metric.facts->synthetic || metric.record->study.synthetic;
  if (synthetic && !run.allow_synthetic) block(verdict, Reason::synthetic);
  verdict.dataset_changes = gate.dataset_changes(metric.survey, metric.facts->where);
  if (verdict.dataset_changes.any()) block(verdict, Reason::dataset_changed);
  if (!gate.exact()) require_audit(verdict, metric, gate);

  const bool fit = verdict.reasons.empty();
  if (fit && metric.must_pass.failed.count > 0) raise(verdict, Outcome::fail, Reason::must_pass_failed);
  if (stopped_early(metric)) {
    if (fit && metric.facts->early_stop->ending != EarlyStop::Ending::pass)
      block(verdict, Reason::cannot_pass);
  } else if (metric.tally.scored() > 0 && !metric.facts->cut_short) {
    if (gate.terms().threshold) check_threshold(verdict, metric, gate, fit);
    if (gate.terms().max_drop) check_baseline(verdict, metric, gate, fit);
  }
  // Nobody need read the cases of a release that fails whatever they say.
  if (fit && metric.must_pass.open.count > 0 && verdict.outcome != Outcome::fail)
    block(verdict, Reason::needs_review);
  if (verdict.outcome != Outcome::blocked && doubt_could_hide_leniency(metric, gate)) {
    verdict.gap = Gap::passes_in_doubt;
    block(verdict, Reason::incomplete_evidence);
  }
  if (verdict.reasons.empty()) verdict.outcome = Outcome::pass;
}

MetricVerdict decide_metric(const MetricEvidence& metric, const RunEvidence& run) {
  const Record* record = metric.record;
  const Authority authority = authority_of(record, metric.facts, metric.tally.served_models(), &metric.survey,
                                           metric.tally.adaptations());
  MetricVerdict verdict{static_cast<const MetricFindings&>(metric)};
  verdict.calibration = authority.state;
  verdict.study = authority.study;
  verdict.admitted = authority.admitted;
  verdict.changes = authority.changes;
  if (record && !record->retirement) verdict.approval = record->approval;
  if (record) verdict.retirement = record->retirement;
  verdict.predates_guards = record && !record->study.exact && record->study.id.empty();
  if (!record || !record->is_gate()) {
    if (metric.required) block(verdict, Reason::no_gate);
  } else if (!metric.configured) {
    block(verdict, Reason::metric_removed);
  } else {
    if (authority.state == Calibration::stale) block(verdict, Reason::stale);
    if (authority.state == Calibration::drifted) block(verdict, Reason::drifted);
    verdict.gap = gap_in(metric, authority.gate, run);
    if (verdict.gap) block(verdict, Reason::incomplete_evidence);
    if (authority.gate) apply(*authority.gate, verdict, metric, run);
  }
  return verdict;
}

}  // namespace

bool MetricVerdict::has(Reason reason) const { return contains(reasons, reason); }

Verdict decide(const RunEvidence& evidence) {
  Verdict verdict;
  bool scored = false;
  for (const MetricEvidence& metric : evidence.metrics) {
    const bool forgotten =
        !metric.configured && !metric.facts && !(metric.record && metric.record->is_gate());
    if (forgotten) continue;
    verdict.metrics.push_back(decide_metric(metric, evidence));
    verdict.outcome = std::max(verdict.outcome, verdict.metrics.back().outcome);
    verdict.synthetic = verdict.synthetic || gave_synthetic_evidence(metric);
    scored = scored || metric.tally.scored() > 0;
  }
  if (!scored) {
    verdict.outcome = Outcome::blocked;
    verdict.reasons.push_back(Reason::no_evidence);
  }
  return verdict;
}

}  // namespace assize
