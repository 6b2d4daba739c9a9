#include "core/fitness.hpp"

#include <algorithm>
#include <cmath>

#include "core/doubt.hpp"
#include "core/early_stop.hpp"

namespace assize {
namespace {

// Whether the study calls for more failures among so many cases. More cases never call for fewer.
bool has_too_few_failures(const MetricEvidence& metric, const Gate& gate, std::size_t cases) {
  const Share failed = Share(metric.tally.count(Standing::failed), cases).weighted(metric.survey.case_weight);
  return !reaches(failed.part,
                  std::round(failed.whole) * (1 - highest_pass_rate(gate.table(), failed.whole)));
}

}  // namespace

bool stopped_early(const MetricEvidence& metric) {
  return metric.facts && metric.facts->early_stop && metric.tally.cases() != metric.survey.cases;
}

std::optional<Gap> gap_in(const MetricEvidence& metric, const std::optional<Gate>& gate,
                          const RunEvidence& run) {
  const Tally& tally = metric.tally;
  if (!metric.facts) return Gap::not_judged;
  if (!metric.facts->fingerprint) return Gap::no_plugin;
  if (metric.lane_skipped) return Gap::lane_skipped;
  if (!run.whole) return Gap::shard_lacking;
  if (metric.facts->cut_short) return Gap::cut_short;
  if (!gate) return std::nullopt;
  if (metric.facts->study != gate->study().id) return Gap::other_study;
  if (!metric.facts->steady()) return Gap::controls;
  if (stopped_early(metric)) {
    const bool holds = tally.cases() < metric.survey.cases && !metric.audit && metric.known.failed() == 0 &&
                       settles(*metric.facts->early_stop, *gate, metric.survey);
    if (!holds) return Gap::stopped_for_other_terms;
  } else if (tally.cases() < metric.survey.cases) {
    return Gap::rows_lacking;
  }
  if (tally.scored() == 0 || !gate->terms().tolerates_unscored(tally.unscored(), tally.cases())) {
    return Gap::unscored;
  }
  if (gate->exact() && metric.must_pass.open.count > 0) return Gap::must_pass_unscored;
  return std::nullopt;
}

AuditCauses audit_causes_of(const MetricEvidence& metric, const Gate& gate) {
  Profile profile = metric.survey.profile;
  profile.models.insert(metric.tally.candidate_models().begin(), metric.tally.candidate_models().end());
  AuditCauses causes = gate.audit_causes(profile, metric.survey.case_weight);

  const Share passed = metric.tally.certain_passes().weighted(metric.survey.case_weight);
  const double highest = highest_pass_rate(gate.table(), passed.whole);
  if (!reaches(highest, passed.rate().value_or(0)) &&
      has_too_few_failures(metric, gate, metric.tally.cases() - metric.tally.count(Standing::in_doubt)))
    causes.highest_pass_rate = highest;
  // A study says little of a way to pass that it seldom met. Having no claims suits a lazy judge.
  const auto far_exceeds_study = [&](std::size_t cases, bool StudyCase::* this_way) {
    Confusion studied;
    for (const StudyCase& one : gate.study().cases) {
      if (passes(one.values.at(0).value_or(-1), gate.study().pass_score)) studied.add(true, one.*this_way);
    }
    const Share share(cases, metric.tally.count(Standing::passed));
    return cases > 0 && !reaches(highest_pass_rate(studied, passed.part), share.rate().value_or(0));
  };

  causes.no_claims = far_exceeds_study(metric.tally.count(Warning::no_claims), &StudyCase::no_claims);
  causes.escalated = far_exceeds_study(metric.tally.escalated(Standing::passed), &StudyCase::escalated);
  return causes;
}

bool doubt_could_hide_leniency(const MetricEvidence& metric, const Gate& gate) {
  return !gate.exact() && !metric.audit && metric.tally.count(Standing::in_doubt) > 0 &&
         has_too_few_failures(metric, gate, metric.tally.cases());
}

std::optional<Mismatch> mismatch_of(const BaselineEvidence& baseline, const MetricFacts& now,
                                    const Gate& gate) {
  const Study& study = gate.study();
  if (!baseline.facts) return Mismatch::metric_absent;
  const Changes changes = changes_since(study, *baseline.facts, baseline.served_models, baseline.adaptations);
  const std::optional<Fingerprint>& then = baseline.facts->fingerprint;
  if (!then || !differing_parts(*then, *now.fingerprint).empty()) return Mismatch::fingerprint;
  if (!changes.served_models.empty() || !changes.adaptations.empty()) return Mismatch::served_model;
  if (baseline.facts->study != study.id || !baseline.facts->steady()) return Mismatch::other_study;
  if (baseline.facts->early_stop) return Mismatch::stopped_early;
  if (baseline.facts->cut_short) return Mismatch::cut_short;
  if (!baseline.whole) return Mismatch::shard_lacking;
  if (baseline.pairs == 0 || baseline.pairs * 100 < baseline.cases * least_paired_percent)
    return Mismatch::few_pairs;
  if (baseline.cases * 100 < gate.terms().min_cases.value_or(0) * least_paired_percent)
    return Mismatch::too_small;
  return std::nullopt;
}

bool overrated(const MetricEvidence& metric, const Gate& gate) {
  const Terms& terms = gate.terms();
  const double case_weight = metric.survey.case_weight;
  const AuditTally& labels = metric.audit ? *metric.audit : metric.known.drawn;
  if (labels.cases() < least_audited_cases || terms.threshold) return false;
  const Tally& tally = metric.tally;
  const double uncorrected =
      Share(tally.cases() - tally.count(Standing::failed), tally.cases()).rate().value_or(0);
  const double by_the_judge =
      std::min(uncorrected, carried_bounds(gate.table(), tally, case_weight, terms.confidence).highest_lower);
  return audited_bounds(labels, tally, case_weight, terms.confidence).lowest_upper <
         by_the_judge - *terms.max_drop;
}

}  // namespace assize
