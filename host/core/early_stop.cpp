#include "core/early_stop.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <utility>
#include "core/tally.hpp"

namespace assize {
namespace {

constexpr double winning_wealth = 100;

bool can_stop_early(const Terms& terms) { return terms.threshold && !terms.max_drop; }

PassCounts counts_for(const Gate& gate, std::size_t cases) {
  return pass_counts(gate.study(), *gate.terms().threshold, gate.terms().confidence, cases);
}

std::size_t most_unscored(const Terms& terms, std::size_t cases) {
  const auto about = static_cast<std::size_t>(std::lround(terms.max_unscored * static_cast<double>(cases)));
  return terms.tolerates_unscored(about, cases) ? about : about - 1;
}

// The pass count that an outcome speaks of. Where an inconclusive run is let through, giving up on one that
// merely cannot pass would turn a green build red, so then the line is that of failing.
std::size_t count_tested(EarlyStop::Outcome outcome, const PassCounts& counts, const Terms& terms) {
  const bool against_failing = outcome == EarlyStop::Outcome::cannot_pass && terms.allow_inconclusive;
  return against_failing ? counts.not_to_fail : counts.to_pass;
}

}  // namespace

std::vector<std::uint32_t> shuffled_positions(std::size_t count, std::uint64_t seed) {
  std::vector<std::uint32_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0U);
  // The standard fixes this engine's numbers, but not what std::shuffle makes of them.
  std::mt19937_64 engine(seed);
  for (std::size_t left = count; left > 1; --left) std::swap(positions[left - 1], positions[engine() % left]);
  return positions;
}

bool settles(const EarlyStop& stop, const Gate& gate, std::size_t cases) {
  if (!can_stop_early(gate.terms())) return false;
  const std::size_t needed_today = count_tested(stop.outcome, counts_for(gate, cases), gate.terms());
  return stop.outcome == EarlyStop::Outcome::pass ? needed_today <= stop.needed_passes
                                                  : needed_today >= stop.needed_passes;
}

void SequentialTest::Wager::observe(bool of_the_kind) {
  if (needed_ > 0 && needed_ <= left_) {
    // The share of the remaining cases that would fall just short.
    const double break_even = (static_cast<double>(needed_) - 0.5) / static_cast<double>(left_);
    const double gain = of_the_kind ? 1 / break_even - 1 : -1;
    double stake = 1;
    for (double& log_wealth : log_wealth_) {
      stake /= 2;
      log_wealth += std::log1p(stake * gain);
    }
  }
  if (of_the_kind && needed_ > 0) --needed_;
  --left_;
}

bool SequentialTest::Wager::won() const {
  if (needed_ == 0) return true;
  if (needed_ > left_) return false;
  double wealth = 0;
  for (const double log_wealth : log_wealth_) wealth += std::exp(log_wealth);
  return wealth / static_cast<double>(log_wealth_.size()) >= winning_wealth;
}

std::optional<SequentialTest> SequentialTest::for_gate(const Record& record, const MetricFacts& metric,
                                                       std::size_t cases,
                                                       const std::set<std::string>& candidate_models) {
  const std::optional<Gate> gate = authority_of(&record, metric, {}).gate;
  if (!gate || !can_stop_early(gate->terms()) || !gate->unaudited(candidate_models).empty())
    return std::nullopt;
  return SequentialTest(*gate, metric.pass_score, cases, candidate_models);
}

SequentialTest::SequentialTest(const Gate& gate, double pass_score, std::size_t cases,
                               const std::set<std::string>& candidate_models)
    : terms_(gate.terms()),
      pass_score_(pass_score),
      cases_(cases),
      candidate_models_(candidate_models.begin(), candidate_models.end()),
      counts_(counts_for(gate, cases)),
      enough_passes_(counts_.to_pass, cases),
      too_many_others_(cases + 1 - count_tested(EarlyStop::Outcome::cannot_pass, counts_, terms_), cases),
      enough_scored_(cases - most_unscored(terms_, cases), cases) {}

std::optional<EarlyStop::Outcome> SequentialTest::observe(const Evidence& evidence) {
  if (++asked_ >= cases_) return std::nullopt;
  if (!evidence.score()) ++unscored_;
  const bool passed = standing_of(evidence, pass_score_) == Standing::passed;
  enough_passes_.observe(passed);
  too_many_others_.observe(!passed);
  enough_scored_.observe(evidence.score() != nullptr);

  if (!terms_.tolerates_unscored(unscored_, asked_)) return std::nullopt;
  if (too_many_others_.won()) return EarlyStop::Outcome::cannot_pass;
  // A judge that has failed once must show that the whole dataset would stay within the terms.
  if (enough_passes_.won() && (unscored_ == 0 || enough_scored_.won())) return EarlyStop::Outcome::pass;
  return std::nullopt;
}

EarlyStop SequentialTest::stop(EarlyStop::Outcome outcome, std::uint64_t seed) const {
  return {.outcome = outcome,
          .seed = seed,
          .needed_passes = count_tested(outcome, counts_, terms_),
          .candidate_models = candidate_models_};
}

}  // namespace assize
