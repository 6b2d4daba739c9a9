#include "core/review.hpp"

#include <algorithm>

#include "catch.hpp"
#include "reviews.hpp"

using namespace trials;

namespace {

// A gate at 0.9 on 300 cases, with its review's draw labelled.
ReviewedRelease read_by_people(std::size_t failures, std::size_t confirmed, std::size_t missed = 0) {
  Dice dice(1);
  ReviewedRelease release{{.record = approved({.threshold = 0.9})}};
  release.add(confirmed, Standing::failed, false, dice);
  release.add(failures - confirmed, Standing::failed, true, dice);
  release.add(missed, Standing::passed, false, dice);
  release.add(300 - failures - missed, Standing::passed, true, dice);
  release.label(*release.verdict().review);
  return release;
}

ReviewedRelease any_reviewed_release(Dice& dice) {
  const double threshold = 0.7 + 0.25 * dice.fraction();
  ReviewedRelease release{
      {.record = approved({.threshold = threshold, .allow_inconclusive = dice.chance(0.2)})}};
  release.gate.metric.survey.case_weight = dice.chance(0.3) ? 0.5 : 1;

  const double quality = threshold + 0.2 * dice.fraction() - 0.08;
  const double tpr = 0.8 + 0.15 * dice.fraction();
  const double tnr = dice.chance(0.2) ? 0.1 : 0.85;
  const double labelled = dice.chance(0.5) ? 1 : 0.93;
  for (std::size_t left = dice.between(100, 700); left > 0; --left) {
    const bool good = dice.chance(quality);
    release.add(1, dice.chance(good ? tpr : 1 - tnr) ? Standing::passed : Standing::failed, good, dice);
    release.outputs.back().labelled = dice.chance(labelled);
  }
  return release;
}

// Mostly one that is in the draw, and bad.
ReviewedRelease::Output& telling_output(ReviewedRelease& release, const ReviewDraw& draw, Dice& dice) {
  std::vector<DrawnCase> drawn = dice.chance(0.5) ? draw.failures() : draw.passes(25);
  if (dice.chance(0.5))
    std::erase_if(drawn, [&](const DrawnCase& one) { return release.outputs[one.position].good; });
  if (drawn.empty() || dice.chance(0.2)) return release.outputs[dice.between(0, release.outputs.size() - 1)];
  return release.outputs[drawn[dice.between(0, drawn.size() - 1)].position];
}

bool is_decided(Outcome outcome) { return outcome == Outcome::pass || outcome == Outcome::fail; }

}  // namespace

TEST_CASE("a review's bounds match the test vectors") {
  using Vector = std::tuple<std::size_t, double, double, Outcome>;
  const auto [confirmed, lower, upper, outcome] = GENERATE(Vector{13, 0.912610, 0.970144, Outcome::pass},
                                                           Vector{24, 0.859417, 0.936500, Outcome::blocked},
                                                           Vector{45, 0.762325, 0.867197, Outcome::fail});
  const MetricVerdict verdict = read_by_people(50, confirmed).verdict();
  CHECK(verdict.threshold->mode == GateMode::reviewed);
  CHECK(verdict.threshold->bounds.lower == Approx(lower).margin(1e-6));
  CHECK(verdict.threshold->bounds.upper == Approx(upper).margin(1e-6));
  CHECK(verdict.outcome == outcome);
}

TEST_CASE("groups and unread failures widen a review's bounds, even when none or all are confirmed") {
  for (const std::size_t percent : {0U, 20U, 100U}) {
    const Bounds all = reviewed(usual_table, {400, 2000}, {4 * percent, 400}, 1, 1.96);
    const Bounds some = reviewed(usual_table, {400, 2000}, {percent, 100}, 1, 1.96);
    const Bounds grouped = reviewed(usual_table, {400, 2000}, {4 * percent, 400}, 0.2, 1.96);
    CHECK((some.estimate == Approx(all.estimate) && grouped.estimate == Approx(all.estimate)));
    CHECK((percent == 100 ? some.lower == Approx(all.lower) : some.lower < all.lower));
    CHECK(grouped.lower < all.lower);
    CHECK(grouped == reviewed(usual_table, {80, 400}, {0.8 * static_cast<double>(percent), 80}, 1, 1.96));
  }
  CHECK(reviewed(usual_table, {300, 300}, {100, 100}, 1, 1.96).lower == 0);
}

TEST_CASE("people undo a judge's pass, and never lift its failure") {
  CHECK(read_by_people(32, 0).verdict().threshold->mode == GateMode::carried);
  ReviewedRelease release = read_by_people(40, 40);
  release.gate.record = approved({.threshold = 0.9}, {.tp = 110, .fn = 30, .fp = 9, .tn = 51});
  CHECK(release.verdict().outcome == Outcome::fail);
  for (ReviewedRelease::Output& output : release.outputs) output.labelled = false;
  CHECK(release.verdict().outcome == Outcome::pass);

  CHECK(read_by_people(90, 0).verdict().outcome == Outcome::fail);
}

TEST_CASE("a review of the judge's failures alone lifts no release") {
  ReviewedRelease release = read_by_people(50, 13);
  CHECK(release.verdict().outcome == Outcome::pass);
  for (ReviewedRelease::Output& output : release.outputs)
    output.labelled &= output.standing == Standing::failed;
  CHECK(release.verdict().reasons == std::vector{Reason::inconclusive});
}

TEST_CASE("bad cases among the judge's passes ask for an audit, unless the release fails anyway") {
  CHECK(read_by_people(50, 5, 150).verdict().reasons == std::vector{Reason::audit_required});
  CHECK(read_by_people(50, 45, 150).verdict().reasons == std::vector{Reason::below_threshold});
}

TEST_CASE("doubt never turns a reviewed verdict into pass or fail, nor does a lost label into a pass") {
  Dice dice(2);
  std::size_t by_review = 0;
  for (int run = 0; run < 150; ++run) {
    ReviewedRelease release = any_reviewed_release(dice);
    const bool drops_labels = dice.chance(0.3);
    MetricVerdict before = release.verdict();
    by_review += is_decided(before.outcome) && before.threshold->mode == GateMode::reviewed ? 1 : 0;
    for (int step = 0; step < 6; ++step) {
      ReviewedRelease::Output& output = telling_output(release, *before.review, dice);
      if (drops_labels) {
        output.labelled = false;
      } else {
        output.standing = Standing::in_doubt;
      }
      const MetricVerdict after = release.verdict();
      CAPTURE(run, step, drops_labels);
      // Without its labels, the judge's own pass is back.
      const bool by_the_judge = drops_labels && after.threshold->mode == GateMode::carried;
      if (is_decided(after.outcome) && !by_the_judge) REQUIRE(after.outcome == before.outcome);
      before = after;
    }
  }
  CHECK(by_review > 20);
}

TEST_CASE("a draw is the same in any order, and shards hold all of it") {
  Dice dice(3);
  std::vector<CaseFacts> cases(2000);
  for (CaseFacts& subject : cases) subject.text_key = dice.seed();
  const auto drawn_from = [&](std::uint64_t seed, std::uint64_t shard, std::uint64_t shards) {
    ReviewDraw draw(seed);
    for (const CaseFacts& subject : cases) {
      if (subject.text_key % shards == shard) draw.add(subject, Standing::failed, {});
    }
    std::set<std::uint64_t> keys;
    for (const DrawnCase& drawn : draw.failures()) keys.insert(drawn.text_key);
    return keys;
  };
  const std::set<std::uint64_t> whole = drawn_from(7, 0, 1);
  CHECK(whole.size() == 100);
  std::ranges::reverse(cases);
  CHECK(drawn_from(7, 0, 1) == whole);
  std::set<std::uint64_t> parts = drawn_from(7, 0, 2);
  parts.merge(drawn_from(7, 1, 2));
  CHECK(std::ranges::includes(parts, whole));

  std::set<std::uint64_t> two_draws = drawn_from(dice.seed(), 0, 1);
  two_draws.insert(whole.begin(), whole.end());
  CHECK(two_draws.size() > 180);
}
