// What must hold for any evidence at all, tried on seeded random runs.
#include <algorithm>

#include "catch.hpp"
#include "core/agreement.hpp"
#include "trials.hpp"

using namespace trials;

namespace {

enum class Mode { carried, audited, baseline };

struct JudgedCase {
  Evidence now;
  Evidence then;
  bool people_passed = false;
  bool audited = false;
};

// Much of the weight is on the extremes, where the formulas bend.
double some_rate(Dice& dice) {
  return dice.chance(0.3) ? static_cast<double>(dice.between(0, 1)) : dice.fraction();
}

Confusion admitted_table(Dice& dice) {
  while (true) {
    const std::size_t most = dice.chance(0.5) ? 14 : 60;
    const Confusion table{dice.between(8, 60), dice.between(0, 5), dice.between(0, 5), dice.between(6, most)};
    if (agreement_of(study_of(table)).admitted()) return table;
  }
}

struct RandomRun {
  Mode mode;
  Record record;
  std::vector<JudgedCase> cases;
  double case_weight = 1;
  bool same_text = false;

  RandomRun(Mode of_mode, Dice& dice) : mode(of_mode), record(approved({}, admitted_table(dice))) {
    case_weight = dice.chance(0.7) ? 1 : 0.3 + dice.fraction() / 2;
    same_text = dice.chance(0.3);
    const double judge_rate = some_rate(dice);
    const std::array people_rates{some_rate(dice), some_rate(dice)};
    const double changed = some_rate(dice);
    const double shift = dice.fraction() / 4;
    cases.resize(dice.between(mode == Mode::audited ? 50 : 20, 90));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const bool passed = dice.chance(judge_rate);
      const double value = passed ? 0.75 : 0.25;
      const double before = dice.chance(changed / 3) ? dice.fraction() : value + shift;
      cases[i] = {scored(value), scored(before), dice.chance(people_rates.at(passed ? 1 : 0)), i < 50};
    }

    // The line is drawn near a bound, where a small slip would change the verdict.
    Terms& terms = record.approval->terms;
    terms = {.confidence = std::array{0.6, 0.95, 0.9999}.at(dice.between(0, 2)),
             .max_unscored = 1,
             .allow_inconclusive = dice.chance(0.5)};
    std::optional<double>& term = mode == Mode::baseline ? terms.max_drop : terms.threshold;
    term = 0.5;
    const Bounds found = bounds_of(verdict());
    const double line = (dice.chance(0.5) ? found.lower : found.upper) + (dice.fraction() - 0.5) / 20;
    term = mode == Mode::baseline ? std::clamp(-line, 0.0, 0.99) : std::clamp(line, 0.01, 1.0);
  }

  MetricVerdict verdict() const {
    Trial trial{.record = record};
    trial.metric.survey.case_weight = case_weight;
    if (mode == Mode::audited) trial.metric.audit.emplace();
    for (const JudgedCase& one : cases) {
      trial.pair(1, one.now, one.then, same_text);
      if (trial.metric.audit && one.audited) trial.metric.audit->add(one.people_passed, one.now, 0.5);
    }
    return trial.verdict();
  }

  static Bounds bounds_of(const MetricVerdict& verdict) {
    return verdict.threshold ? verdict.threshold->bounds : verdict.baseline->bounds;
  }

  // A case in doubt may carry any value, or none. The first case is spared, so that there are always bounds.
  void cast_doubt(Dice& dice) {
    JudgedCase& one = cases.at(dice.between(1, cases.size() - 1));
    const std::array doubts{Warning::input_truncated, Warning::score_out_of_range,
                            Warning::provider_fallback};
    (mode == Mode::baseline && dice.chance(0.5) ? one.then : one.now) =
        dice.chance(0.5) ? unscored(all_of<Failure>().at(dice.between(0, 3)))
                         : with(doubts.at(dice.between(0, 2)), scored(some_rate(dice)));
  }
};

}  // namespace

TEST_CASE("more doubt only widens the bounds, and never passes, fails or lets through") {
  const Mode mode = GENERATE(Mode::carried, Mode::audited, Mode::baseline);
  Dice dice(1);
  std::set<Outcome> seen;
  for (int round = 0; round < 400; ++round) {
    RandomRun run(mode, dice);
    MetricVerdict before = run.verdict();
    seen.insert(before.outcome);
    for (const int more : {1, 1, 2, 8, 60}) {
      for (int i = 0; i < more; ++i) run.cast_doubt(dice);
      const MetricVerdict after = run.verdict();
      CAPTURE(mode, round, more, name_of(before.outcome), name_of(after.outcome));
      REQUIRE(RandomRun::bounds_of(after).lower <= RandomRun::bounds_of(before).lower + 1e-12);
      REQUIRE(RandomRun::bounds_of(after).upper >= RandomRun::bounds_of(before).upper - 1e-12);
      const bool weakened = before.outcome == Outcome::pass && after.outcome == Outcome::informational;
      REQUIRE((after.outcome == before.outcome || after.outcome == Outcome::blocked || weakened));
      before = after;
    }
  }
  CHECK(seen.size() == all_of<Outcome>().size());
}

TEST_CASE("doubt never lifts the block on a judge that passes too many") {
  for (std::size_t cases = 100; cases <= 400; cases += 20) {
    for (std::size_t failed = 0; failed < 8; ++failed) {
      bool blocked = false;
      for (std::size_t in_doubt = 0; in_doubt < cases / 2; in_doubt += 1 + in_doubt / 4) {
        Trial trial{.record = approved({.threshold = 0.3}, {126, 14, 9, 51})};
        trial.pair(cases - failed - in_doubt, scored(1), scored(1));
        trial.pair(failed, scored(0), scored(0));
        trial.pair(in_doubt, with(Warning::input_truncated, scored(1)), scored(1));
        const bool is_blocked = trial.verdict().outcome == Outcome::blocked;
        CAPTURE(cases, failed, in_doubt);
        REQUIRE(is_blocked >= blocked);
        blocked = is_blocked;
      }
      CHECK((blocked || failed > 0));
    }
  }
}

TEST_CASE("the order of cases changes no digit") {
  const Mode mode = GENERATE(Mode::carried, Mode::audited, Mode::baseline);
  Dice dice(2);
  for (int round = 0; round < 40; ++round) {
    RandomRun run(mode, dice);
    for (JudgedCase& one : run.cases) one.now = scored(dice.fraction());
    for (int i = 0; i < 6; ++i) run.cast_doubt(dice);
    RandomRun shuffled = run;
    shuffled.cases.clear();
    for (const std::uint32_t position : shuffled_positions(run.cases.size(), dice.seed()))
      shuffled.cases.push_back(run.cases[position]);
    const MetricVerdict one = run.verdict();
    const MetricVerdict other = shuffled.verdict();
    REQUIRE(one.tally.mean() == other.tally.mean());
    REQUIRE(RandomRun::bounds_of(one) == RandomRun::bounds_of(other));
    REQUIRE(one.outcome == other.outcome);
  }
}

TEST_CASE("a failure is never a low score") {
  Dice dice(3);
  for (int round = 0; round < 100; ++round) {
    const double value = 0.5 + dice.fraction() / 2;
    Trial trial{.record = approved({.threshold = 0.9, .max_drop = 0, .max_unscored = some_rate(dice)})};
    const std::size_t good = dice.between(1, 60);
    trial.pair(good, scored(value), scored(value));
    for (const Failure failure : all_of<Failure>())
      trial.pair(dice.between(0, 60), unscored(failure), scored(value));
    const MetricVerdict verdict = trial.verdict();
    REQUIRE(verdict.tally.mean() == value);
    REQUIRE(verdict.tally.judge_pass_rate() == 1);
    REQUIRE(verdict.tally.scored() == good);
    REQUIRE(verdict.tally.unanswered() + verdict.tally.errors() + good == trial.metric.survey.cases);
    REQUIRE_FALSE((verdict.has(Reason::below_threshold) || verdict.has(Reason::regression)));
  }
}
