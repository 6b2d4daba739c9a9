#include "engine/calibrate.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <numeric>

#include "core/tally.hpp"
#include "engine/collect.hpp"
#include "engine/survey.hpp"
#include "support/digest.hpp"

namespace assize {

// Only a case that the first run scored has a part in the judge's error rates, so only it vouches for outputs
// like its own.
Cohort cohort_of(const Study& study, const LabelledCases& labelled,
                 std::span<const std::uint32_t> positions) {
  Cohort cohort;
  for (const std::size_t position : positions) {
    if (!study.cases[position].values.front()) continue;
    const CaseFacts subject = labelled.dataset.facts_of(position);
    add_to_profile(cohort.profile, subject);
    if (passes(study.cases[position].label, study.pass_score))
      cohort.passed_lengths.add(output_length(subject));
    for (auto [other, end] = labelled.models.equal_range(position); other != end; ++other)
      cohort.profile.models.insert(other->second);
  }
  return cohort;
}

CalibrationResult measure_study(Asker& asker, const MetricConfig& metric, const LabelledCases& labelled,
                                const Measuring& how) {
  const Shape shape = labelled.dataset.facts().shape;
  Assignment work{{asker.judges(), metric, labelled.dataset.facts(), how.extended},
                  std::vector<std::uint32_t>(labelled.cases.size())};
  std::iota(work.positions.begin(), work.positions.end(), 0);
  if (const Judge* judge = work.metric.skipped()) {
    throw SetupError(judge->config().place,
                     fmt::format("the judge \"{}\" cannot be asked, so nothing was recorded: {}",
                                 judge->config().name, judge->skip_reason()));
  }

  CalibrationResult result{.record = {.metric = metric.name}};
  Study& study = result.record.study;
  study = {.id = random_hex(8), .pass_score = metric.pass_score, .shape = shape, .cases = labelled.cases};
  for (StudyCase& subject : study.cases) subject.values.resize(how.runs);

  std::vector<std::string> unheard = work.metric.facts.voters;
  std::optional<std::uint32_t> answered;  // a case
  const auto note_service = [&](std::size_t, const Row& row) {
    note_served(study.served_models, row.evidence);
    note_served(study.adaptations, row.evidence, &Score::adaptation);
  };
  const auto take = [&](std::size_t run, const Row& row) {
    how.on_row(run, row);
    if (row.evidence.is_lost_call()) ++result.lost_calls;
    // A gate takes a case in doubt at its worst, so it has no place in the judge's error rates.
    if (row.evidence.in_doubt()) return;
    const Score& score = *row.evidence.score();
    StudyCase& subject = study.cases.at(row.subject.position);
    subject.values.at(run) = score.value;
    // Agreement is of the first run, so a model that is served only later has earned nothing.
    if (run > 0) return;
    note_service(run, row);
    for (const Evidence& vote : row.evidence.votes) std::erase(unheard, vote.judge);
    if (row.worth.calls > 0) answered = static_cast<std::uint32_t>(row.subject.position);
    subject.no_claims = row.evidence.warnings.has(Warning::no_claims);
    subject.escalated = !row.evidence.escalated_to.empty();
    if (score.pair) subject.order_winners = score.pair->order_winners;
  };
  for (std::size_t run = 0; run < how.runs; ++run) {
    if (how.before_run) how.before_run(study.served_models);
    collect(asker, labelled.dataset, {&work, 1}, {}, [&](std::size_t, const Row& row) { take(run, row); });
  }
  // A judge that no case needed is asked about one, or the first run to need it would take its model for
  // drift.
  for (MetricConfig alone = metric; !unheard.empty() && answered; unheard.pop_back()) {
    alone.voting = Voting{{unheard.back()}};
    Assignment one{{asker.judges(), alone, labelled.dataset.facts(), how.extended}, {*answered}};
    collect(asker, labelled.dataset, {&one, 1}, {}, note_service);
  }
  if (const char* refusal = asker.judges().budget().last_refusal())
    throw SetupError(
        fmt::format("{}, so the study is incomplete, and nothing was recorded. Raise it.", refusal));
  study.fingerprint = *work.metric.fingerprint_after_judging();
  study.synthetic = work.metric.facts.synthetic;
  static_cast<Cohort&>(study) = cohort_of(study, labelled, work.positions);
  for (const FieldName name : metric.rubric.withholds) study.profile.fields.erase(std::string(name_of(name)));
  result.agreement = agreement_of(study);
  result.lane = work.metric.judges.front()->facts();
  for (const Judge* judge : std::span(work.metric.judges).subspan(1)) {
    LaneFacts other = judge->facts();
    if (other.status != LaneStatus::ran) std::swap(other, result.lane);
    result.lane.add_counts_of(other);
  }
  return result;
}

}  // namespace assize
