#include <cmath>

#include "catch.hpp"
#include "core/agreement.hpp"
#include "core/distributions.hpp"
#include "core/doubt.hpp"
#include "trials.hpp"

using namespace trials;

namespace {

constexpr double z = admission::z;

Approx close_to(double expected) { return Approx(expected).epsilon(0).margin(1e-6); }

void check_bounds(const Bounds& found, double estimate, double lower, double upper) {
  CHECK(found.estimate == close_to(estimate));
  CHECK(found.lower == close_to(lower));
  CHECK(found.upper == close_to(upper));
}

std::vector<Shortfall> shortfalls_of(const Confusion& table) {
  return agreement_of(study_of(table)).shortfalls;
}

Differences differences_of(std::size_t unchanged, Observed now, Observed then) {
  Differences differences;
  for (; unchanged > 0; --unchanged) differences.add({1, false}, {1, false});
  differences.add(now, then);
  return differences;
}

}  // namespace

TEST_CASE("the formulas give their reference values") {
  CHECK(normal_quantile(0.95) == close_to(z));
  check_bounds(wilson({49, 55}, z), 49.0 / 55, 0.802633, 0.942529);
  CHECK(*youden_lower(usual_table) == close_to(0.646551));
  check_bounds(carried(usual_table, {410, 500}, z), 0.893333, 0.832650, 0.963766);
  check_bounds(audited({78, 8, 3, 11}, {410, 500}, z), 0.82 * 78 / 81 + 0.18 * 8 / 19, 0.810959, 0.905893);
  CHECK(student_quantile(0.95, 29) == close_to(1.699127));
  CHECK(*kappa({1454, 211, 111, 581}) == Approx(0.6840).margin(5e-5));
  CHECK(binomial_tail(2, 3, 0.5) == close_to(0.5));
  CHECK(binomial_tail(0, 3, 0) == 1);
  CHECK(binomial_tail(4, 3, 1) == 0);
}

TEST_CASE("no table is so odd that a bound leaves 0..1") {
  const std::array<std::size_t, 3> counts{0, 1, 40};
  for (std::size_t code = 0; code < 81; ++code) {
    const Confusion table{counts[code % 3], counts[code / 3 % 3], counts[code / 9 % 3], counts[code / 27]};
    for (const Share share : {Share(0, 0), Share(0, 1), Share(1, 1), Share(0, 500), Share(500, 500)}) {
      for (const Bounds& bounds : {carried(table, share, z), audited(table, share, z)}) {
        CAPTURE(code, share.part, share.whole);
        REQUIRE((0 <= bounds.lower && bounds.lower <= bounds.upper && bounds.upper <= 1));
        REQUIRE((0 <= bounds.estimate && bounds.estimate <= 1));
      }
    }
  }
}

TEST_CASE("what was not measured claims nothing") {
  check_bounds(carried({50, 50, 50, 50}, {500, 500}, z), 0.5, 0, 1);
  check_bounds(carried({10, 90, 90, 10}, {0, 500}, z), 0.5, 0, 1);
  CHECK(audited({0, 50, 0, 0}, {450, 500}, z).lower < 0.11);  // no case that the judge passed was audited
  CHECK_FALSE(kappa({10, 0, 0, 0}));
  CHECK_FALSE(spearman(std::vector{1.0, 1.0}, std::vector{0.0, 1.0}));
  const Agreement nothing = agreement_of({});
  CHECK_FALSE((nothing.admitted() || nothing.tpr || nothing.youden_lower || nothing.mae || nothing.variance));
}

TEST_CASE("a difference in doubt is at its worst in the mean and its farthest in the spread") {
  const double t = student_quantile(0.95, 99);
  check_bounds(difference_bounds(differences_of(99, {1, false}, {0, false}), 0.95).bounds, 0.01,
               0.01 - t / 100, 0.01 + t / 100);

  // That one improvement is lost: it is now anything from 0 to 1.
  const CautiousBounds lost = difference_bounds(differences_of(99, {}, {0, false}), 0.95);
  check_bounds(lost.bounds, 0, -t / std::sqrt(9900), 0.01 + t / 100);
  CHECK(lost.lowest_upper == 0);
  CHECK(lost.highest_lower == close_to(0.01));

  // In the baseline, a clamped 1 stands in the estimate and could have been 0.
  check_bounds(difference_bounds(differences_of(99, {1, false}, {1, true}), 0.95).bounds, 0,
               lost.bounds.lower, lost.bounds.upper);
  check_bounds(difference_bounds(differences_of(0, {1, false}, {0, false}), 0.95).bounds, 1, -1, 1);
}

TEST_CASE("an audited false positive cannot leave its stratum by being lost") {
  Trial trial;
  trial.judge(409, 499);
  trial.add(1, unscored());
  trial.audit({78, 8, 2, 11});
  trial.metric.audit->add(false, unscored(), 0.5);
  CHECK(trial.verdict().threshold->bounds.lower == close_to(audited({78, 8, 3, 11}, {409, 500}, z).lower));
}

TEST_CASE("admission has floors, and each is exact") {
  using enum Shortfall;
  CHECK(shortfalls_of({40, 0, 0, 10}).empty());
  CHECK(shortfalls_of({10, 0, 0, 40}).empty());
  CHECK(shortfalls_of({39, 0, 0, 10}) == std::vector{too_few_labels});
  CHECK(shortfalls_of({9, 0, 0, 41}) == std::vector{too_few_passes});
  CHECK(shortfalls_of({41, 0, 0, 9}) == std::vector{too_few_fails});
  CHECK(shortfalls_of({60, 0, 0, 0}) == std::vector{too_few_fails});
  CHECK(shortfalls_of({180, 0, 40, 0}) == std::vector{weak_agreement});
  CHECK(shortfalls_of({76, 24, 24, 76}).empty());                         // 0.411
  CHECK(shortfalls_of({75, 25, 25, 75}) == std::vector{weak_agreement});  // 0.390

  const auto run = GENERATE(0U, 1U);
  Study study = study_of(usual_table);
  for (std::size_t i = 0; i < 10; ++i) study.cases[i].values[run].reset();
  CHECK(agreement_of(study).admitted());
  study.cases[10].values[run].reset();
  CHECK(agreement_of(study).shortfalls == std::vector{too_many_unscored});

  study = study_of(usual_table);
  for (StudyCase& subject : study.cases) subject.values.pop_back();
  CHECK(agreement_of(study).shortfalls == std::vector{too_few_runs});
}

TEST_CASE("agreement is of the first run, and steadiness is across the runs") {
  const Agreement agreement = agreement_of({.pass_score = 0.6,
                                            .cases = {{"a", 1, {0.6, 0.4}},
                                                      {"b", 0.6, {0.2, 0.2}},
                                                      {"c", 0.5, {0.6, std::nullopt}},
                                                      {"d", 0, {0.0, 0.4}},
                                                      {"e", 0, {std::nullopt, 1.0}}}});
  CHECK(agreement.table == Confusion{1, 1, 1, 1});
  CHECK(agreement.unscored == 1);
  CHECK(*agreement.mae == close_to((0.4 + 0.4 + 0.1) / 4));
  CHECK(*agreement.spearman == close_to(3 / std::sqrt(22.5)));
  CHECK(*agreement.variance == close_to((0.02 + 0.08) / 3));
  CHECK(*agreement.flip_rate == close_to(1.0 / 3));
  CHECK_FALSE(agreement.pair);
}

TEST_CASE("pairs are scored in each order") {
  using enum Winner;
  const PairAgreement pair = *agreement_of({.shape = Shape::pair,
                                            .cases = {{"right", 1, {1.0}, {a, a}},
                                                      {"wrong", 1, {0.0}, {b, b}},
                                                      {"tie", 0.5, {0.5}, {tie, tie}},
                                                      {"first", 0, {0.5}, {a, b}},
                                                      {"leans first", 0, {0.0}, {tie, b}},
                                                      {"second", 1, {0.5}, {b, a}},
                                                      {"unscored", 1, {std::nullopt}}}})
                                  .pair;
  CHECK(*pair.accuracy == close_to(7.0 / 12));
  CHECK(*pair.positional_agreement == close_to(0.5));
  CHECK(pair.favours_first == 2);
  CHECK(pair.favours_second == 1);
  CHECK_FALSE(agreement_of({.shape = Shape::pair, .cases = {{"one order", 1, {1.0}, {a}}}})
                  .pair->positional_agreement);
}

TEST_CASE("the labels that are asked for would admit the judge") {
  const LabelsWanted floors = *labels_to_admit({45, 0, 0, 3});
  CHECK((floors.passes == 0 && floors.fails == 7));
  const LabelsWanted more = *labels_to_admit({90, 10, 4, 6});
  CHECK(more.fails > more.passes);
  const auto total = static_cast<double>(10 + more.fails);
  CHECK(youden_lower({0.9 * static_cast<double>(100 + more.passes), 100 + more.passes}, {0.6 * total, total},
                     z) == Approx(0.401).margin(0.001));
  CHECK_FALSE(labels_to_admit({60, 40, 40, 60}));
}

TEST_CASE("the best pass_score is the nearest that separates people's verdicts") {
  Study study = study_of({40, 0, 0, 20});
  CHECK(best_pass_score(study) == 0.5);
  for (StudyCase& subject : study.cases) subject.values[0] = subject.label == 1 ? 0.9 : 0.7;
  CHECK(best_pass_score(study) == 0.75);
}

TEST_CASE("the pass counts are where the verdict turns") {
  const PassCounts counts = pass_counts(usual_table, 0.8, 0.95, 500);
  const auto outcome_with = [](std::size_t passed) {
    Trial trial;
    trial.judge(passed, 500);
    return trial.verdict().outcome;
  };
  CHECK(outcome_with(counts.to_pass) == Outcome::pass);
  CHECK(outcome_with(counts.to_pass - 1) == Outcome::blocked);
  CHECK(outcome_with(counts.not_to_fail) == Outcome::blocked);
  CHECK(outcome_with(counts.not_to_fail - 1) == Outcome::fail);
  CHECK(pass_counts(usual_table, 0.8, 0.95, 3).to_pass == 4);
  CHECK(chance_of_passing(usual_table, 0.8, 2, 2) == close_to(0.75 * 0.75));
}
