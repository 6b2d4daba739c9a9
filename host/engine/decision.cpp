#include "engine/decision.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <deque>
#include <map>

#include "core/lookup.hpp"
#include "engine/baseline.hpp"
#include "records/records.hpp"

namespace assize {

// One metric's evidence, as its rows go by.
class Decision::MetricGathering {
 public:
  MetricGathering(const Decision& decision, const std::string& name, const MetricConfig* configured)
      : evidence_{{name, configured && configured->required}, decision.record(name), configured != nullptr},
        review_seed_(decision.known_.review_seed) {
    if (decision.known_.by_metric.contains(name)) known_ = &decision.known_.by_metric.at(name);
    const Record* record = evidence_.record;
    if (!configured || !record || !record->is_gate()) return;
    lacks_labels_ = record->study.controls > 0 && contains(decision.known_.without_files, name);
    if (decision.baseline_ && record->approval->terms.max_drop) pairing_.emplace(*decision.baseline_, name);
    if (!decision.audit_ || record->study.exact) return;
    audit_ = &*decision.audit_;
    evidence_.audit.emplace();
  }

  void judged_as(const MetricFacts& facts, const RunFacts& run) {
    evidence_.facts = facts;
    // Stored scores need no controls, but the same files hold the outputs that people failed.
    if (lacks_labels_ && facts.steady()) {
      const std::size_t count = evidence_.record->study.controls;
      evidence_.facts->controls = {
          .count = count, .lost = count, .cause = "the metric's `labels` hold no file"};
    }
    evidence_.lane_skipped = std::ranges::any_of(run.lanes, [&](const LaneFacts& lane) {
      return facts.asks(lane.name) && lane.status == LaneStatus::skipped;
    });
    evidence_.survey = run.survey_of(facts);
    evidence_.tally = Tally(facts.pass_score);
    evidence_.slices.assign(evidence_.survey.slices.size(), evidence_.tally);
    // A judge with a study may be approved after the run, so its cases are drawn too.
    if (evidence_.record && !facts.exact()) evidence_.review.emplace(review_seed_);
  }

  // Gives the case's value in the baseline, if it has one.
  std::optional<double> add(const Row& row) {
    const MetricFacts& facts = *evidence_.facts;
    const Standing standing = standing_of(row.evidence, facts.pass_score);
    PeoplesVerdict people;
    if (known_ && known_->contains(row.subject.text_key)) people = known_->at(row.subject.text_key);
    if (const std::optional<double> label =
            audit_ ? audit_->label(row.subject.id, row.metric) : std::nullopt) {
      evidence_.audit->add(passes(*label, facts.pass_score), row.evidence, facts.pass_score);
      if (!passes(*label, facts.pass_score)) people.passed = false;
      if (!people.passed && !people.disputed) people.passed = true;
      people.drawn = true;
    }
    const bool people_failed = !people.passed.value_or(true);
    evidence_.tally.add(row.subject, row.evidence, people_failed);
    add_to_slices(evidence_.slices, evidence_.survey.slices, row.subject, row.evidence, people_failed);
    evidence_.known.add(people, row.evidence, facts.pass_score);
    if (evidence_.review) evidence_.review->add(row.subject, standing, people);
    if (row.subject.must_pass)
      evidence_.must_pass.add(row.subject.id, people.disputed ? Standing::in_doubt : standing, facts.exact(),
                              people.passed);
    return pairing_ ? pairing_->add(row) : std::nullopt;
  }

  MetricEvidence finish(const RunFacts& run) {
    if (!evidence_.facts) evidence_.survey = run.survey;
    if (!evidence_.facts || !evidence_.facts->partial())
      evidence_.tally.add_absent(evidence_.survey.cases - evidence_.tally.cases());
    // An audit that was drawn for other gates may have few of this one's cases. They count as known labels.
    if (audit_ && evidence_.survey.cases < run.survey.cases && evidence_.audit->cases() < least_audited_cases)
      evidence_.audit.reset();
    if (pairing_) evidence_.baseline = pairing_->finish();
    return std::move(evidence_);
  }

 private:
  MetricEvidence evidence_;
  std::uint64_t review_seed_;
  bool lacks_labels_ = false;
  std::optional<BaselinePairing> pairing_;
  const Audit* audit_ = nullptr;
  const PeoplesVerdicts* known_ = nullptr;
};

Decision::Decision(const Project& project, const Options& options)
    : project_(project),
      allow_synthetic_(options.allow_synthetic),
      review_handed_in_(options.review_handed_in),
      records_(load_records(project.calibration_folder(), project.metric_names())) {
  std::vector<MetricConfig> gates;  // of judges, whether or not they can decide today
  bool needs_baseline = false;
  for (const MetricConfig& metric : project.metrics) {
    const Record* found = record(metric.name);
    if (!found || !found->is_gate()) continue;
    if (!found->study.exact) gates.push_back(metric);
    needs_baseline = needs_baseline || found->approval->terms.max_drop;
  }

  if (options.baseline && needs_baseline) {
    baseline_.emplace(*options.baseline, [](const CaseFacts& subject) { return subject.input_key; });
  }
  if (options.audit) audit_ = options.audit(gates);
  if (options.known) known_ = options.known(gates);
}

bool Decision::needs_every_case(const std::string& metric) const {
  const auto failed = [](const auto& output) { return !output.second.passed.value_or(true); };
  return audit_ || review_handed_in_ ||
         (known_.by_metric.contains(metric) && std::ranges::any_of(known_.by_metric.at(metric), failed));
}

void Decision::check_audit(const Dataset& dataset) const {
  if (!audit_) return;
  Audit::Check check(*audit_, dataset.facts());
  for (std::size_t position = 0; position < dataset.size(); ++position) check.add(dataset.facts_of(position));
  check.finish();
}

const Record* Decision::record(std::string_view metric) const {
  const auto found = std::ranges::lower_bound(records_, metric, {}, &Record::metric);
  return found != records_.end() && found->metric == metric ? &*found : nullptr;
}

RunFacts Decision::with_configured_pass_scores(RunFacts run) const {
  std::map<std::string_view, double> configured;
  for (const MetricConfig& metric : project_.metrics) configured[metric.name] = metric.pass_score;
  for (MetricFacts& facts : run.metrics) {
    const double today = configured.try_emplace(facts.name, facts.pass_score).first->second;
    if (facts.early_stop && facts.pass_score != today) {
      throw SetupError({project_.file.string()},
                       fmt::format("the run stopped early on {} with a pass_score of {}, which says nothing "
                                   "about {}. Repeat `assize run`.",
                                   facts.name, facts.pass_score, today));
    }
    facts.pass_score = today;
  }
  return run;
}

Verdict Decision::decide(const RunFacts& run, const EachRow& each_row, const RowListener& listener) const {
  std::deque<MetricGathering> metrics;
  std::map<std::string_view, MetricGathering*> by_name;
  const auto include = [&](const std::string& name, const MetricConfig* configured) -> MetricGathering& {
    MetricGathering*& metric = by_name[name];
    return metric ? *metric : *(metric = &metrics.emplace_back(*this, name, configured));
  };
  for (const MetricConfig& metric : project_.metrics) include(metric.name, &metric);
  for (const MetricFacts& metric : run.metrics) include(metric.name, nullptr).judged_as(metric, run);
  for (const Record& kept : records_) include(kept.metric, nullptr);

  std::optional<Audit::Check> draw_check;
  if (audit_) draw_check.emplace(*audit_, run.dataset);
  std::optional<std::size_t> last_position;
  each_row([&](const Row& row) {
    if (draw_check && std::exchange(last_position, row.subject.position) != row.subject.position)
      draw_check->add(row.subject);
    listener(row, by_name.at(row.metric)->add(row));
  });
  if (draw_check) draw_check->finish();

  RunEvidence evidence{.whole = run.whole(), .allow_synthetic = allow_synthetic_};
  for (MetricGathering& metric : metrics) evidence.metrics.push_back(metric.finish(run));
  return assize::decide(evidence);
}

}  // namespace assize
