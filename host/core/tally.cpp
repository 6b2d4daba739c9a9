#include "core/tally.hpp"

#include <algorithm>

namespace assize {
namespace {

void note(std::set<std::string>& models, const std::string& model) {
  if (!model.empty()) models.insert(model);
}

bool is_certain(Observed side) { return side.value && !side.in_doubt; }
double lowest(Observed side) { return is_certain(side) ? *side.value : 0; }
double highest(Observed side) { return is_certain(side) ? *side.value : 1; }

}  // namespace

Standing standing_of(const Evidence& evidence, double pass_score) {
  if (evidence.in_doubt()) return Standing::in_doubt;
  return passes(evidence.score()->value, pass_score) ? Standing::passed : Standing::failed;
}

void note_served(std::set<std::string>& found, const Evidence& evidence, std::string Score::* what,
                 const std::string& prefix) {
  for (const Evidence& vote : evidence.votes) note_served(found, vote, what, prefix_of(vote.judge));
  const Score* score = evidence.votes.empty() ? evidence.score() : nullptr;
  if (score && !(score->*what).empty() && !evidence.warnings.has(Warning::provider_fallback))
    found.insert(prefix + score->*what);
}

void Tally::add(const CaseFacts& subject, const Evidence& evidence, bool people_failed) {
  const auto standing = static_cast<std::size_t>(standing_of(evidence, pass_score_));
  ++standings_.at(standing);
  if (!evidence.escalated_to.empty()) ++escalated_.at(standing);
  for (const Warning warning : evidence.warnings.list()) ++warnings_.at(static_cast<std::size_t>(warning));
  if (people_failed) ++people_failed_;
  if (subject.withheld && !evidence.score()) ++withheld_;
  if (subject.no_output) ++no_output_;
  note(candidate_models_, subject.model);
  note(candidate_models_, subject.model_b);

  const Score* score = evidence.score();
  if (!score) {
    ++failures_.at(static_cast<std::size_t>(evidence.unscored()->status));
    return;
  }
  ++scored_;
  values_.add(score->value);
  if (passes(score->value, pass_score_)) ++judge_passed_;
  note_served(served_models_, evidence);
  std::set<std::string> adaptations;
  note_served(adaptations, evidence, &Score::adaptation);
  for (const std::string& adaptation : adaptations) ++adapted_cases_[adaptation];
}

std::set<std::string> Tally::adaptations() const {
  std::set<std::string> common;
  for (const auto& [adaptation, count] : adapted_cases_) {
    if (count > 1 && 100 * count > cases()) common.insert(adaptation);
  }
  return common;
}

void Tally::add_absent(std::size_t cases) {
  standings_.at(static_cast<std::size_t>(Standing::in_doubt)) += cases;
  failures_.at(static_cast<std::size_t>(Failure::missing)) += cases;
}

std::optional<double> Tally::mean() const {
  return scored_ > 0 ? std::optional(values_.mean(scored_)) : std::nullopt;
}

void MustPassTally::add(const std::string& id, Standing standing, bool exact,
                        std::optional<bool> people_passed) {
  constexpr std::size_t most_listed = 10;
  if (people_passed.value_or(standing == Standing::passed)) return;
  Cases& cases = people_passed || (exact && standing == Standing::failed) ? failed : open;
  if (cases.count++ < most_listed) cases.ids.push_back(id);
}

Observed Observed::of(const Evidence& evidence) {
  const Score* score = evidence.score();
  return {score ? std::optional(score->value) : std::nullopt,
          evidence.in_doubt() || evidence.warnings.has(Warning::value_uncertain)};
}

void Differences::add(Observed now, Observed then, bool same_text) {
  all_same_text_ = all_same_text_ && same_text;
  if (now.value && then.value) {
    ++scored_;
    scored_sum_.add(*now.value - *then.value);
  }
  if (is_certain(now) && is_certain(then)) {
    const double difference = *now.value - *then.value;
    ++certain_;
    certain_sum_.add(difference);
    certain_squares_.add(difference * difference);
  } else {
    in_doubt_.push_back({lowest(now) - highest(then), highest(now) - lowest(then)});
  }
}

std::optional<double> Differences::mean() const {
  return scored_ > 0 ? std::optional(scored_sum_.mean(scored_)) : std::nullopt;
}

double Differences::squared_deviations_from(double centre) const {
  const auto count = static_cast<double>(certain_);
  return std::max(0.0, certain_squares_.total() - centre * (2 * certain_sum_.total() - count * centre));
}

double Differences::certain_spread() const {
  return certain_ > 0 ? squared_deviations_from(certain_sum_.mean(certain_)) : 0;
}

void AuditTally::add(bool people_passed, const Evidence& evidence, double pass_score) {
  if (const Score* score = evidence.score()) scored.add(people_passed, passes(score->value, pass_score));
  const Standing standing = standing_of(evidence, pass_score);
  if (standing == Standing::in_doubt) {
    ++(people_passed ? passes_in_doubt : fails_in_doubt);
  } else {
    certain.add(people_passed, standing == Standing::passed);
  }
}

}  // namespace assize
