#include "core/slices.hpp"

#include "catch.hpp"
#include "trials.hpp"

using namespace trials;

namespace {

// A healthy release, but for one slice of 100 cases.
Trial with_weak_slice(std::size_t passed) {
  Trial trial{.record = approved({.threshold = 0.8, .each_slice = {"tier"}})};
  trial.judge(900, 1000);
  trial.judge_slice(passed, 100);
  return trial;
}

}  // namespace

TEST_CASE("a slice of repeated cases is only as large as its groups") {
  Trial trial = with_weak_slice(50);
  CHECK(trial.verdict().reasons == std::vector{Reason::slice_below_threshold});
  trial.metric.survey.slices[0].case_weight = 0.05;
  CHECK(trial.verdict().outcome == Outcome::pass);
}

TEST_CASE("the slices that are held share the error") {
  Trial trial = with_weak_slice(63);
  CHECK(trial.verdict().reasons == std::vector{Reason::slice_below_threshold});
  for (int other = 0; other < 19; ++other) trial.judge_slice(18, 20);
  CHECK(trial.verdict().outcome == Outcome::pass);
}

TEST_CASE("doubt that could hide a slice's failure blocks a release that would pass") {
  Trial trial = with_weak_slice(75);
  CHECK(trial.verdict().outcome == Outcome::pass);

  const Evidence doubtful = with(Warning::input_truncated, scored(1));
  trial.add(50, doubtful);
  for (int i = 0; i < 50; ++i) trial.metric.slices[0].add({}, doubtful);
  const MetricVerdict verdict = trial.verdict();
  CHECK(verdict.outcome == Outcome::blocked);
  CHECK(verdict.gap == Gap::slice_in_doubt);
}
