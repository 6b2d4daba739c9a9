#include "analysis/grouped_mean.hpp"

#include "catch.hpp"
#include "trials.hpp"

namespace {

// Groups of 1 to 19 cases whose members mostly share one outcome.
assize::GroupedMean grouped_sample(std::size_t groups, trials::Dice& dice, bool differences) {
  const auto draw = [&] {
    return (dice.chance(0.8) ? 1.0 : 0.0) - (differences && dice.chance(0.8) ? 1 : 0);
  };
  assize::GroupedMean sample;
  for (std::size_t group = 0; group < groups; ++group) {
    const double shared = draw();
    for (std::size_t left = dice.between(1, 19); left > 0; --left)
      sample.add(dice.chance(0.85) ? shared : draw(), group);
  }
  return sample;
}

}  // namespace

TEST_CASE("bounds of grouped cases hold the true figure") {
  trials::Dice dice(3);
  const auto misses = [](const std::optional<assize::Bounds>& bounds, double truth) {
    return bounds->lower > truth || bounds->upper < truth ? 1 : 0;
  };
  int values = 0;
  int paired = 0;
  int unpaired = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const assize::GroupedMean sample = grouped_sample(20, dice, false);
    values += misses(sample.bounds_of_values(), 0.8);
    paired += misses(grouped_sample(20, dice, true).bounds_of_differences(), 0);
    unpaired += misses(sample.bounds_against(grouped_sample(40, dice, false)), 0);
  }
  CHECK(values <= 20);
  CHECK(paired <= 20);
  CHECK(unpaired <= 20);
}

TEST_CASE("a few changes are clear when the sign test says so") {
  const auto upper = [](int fell) {
    assize::GroupedMean changes;
    for (int i = 0; i < 200; ++i) changes.add(i < fell ? -1 : 0, std::nullopt);
    return changes.bounds_of_differences()->upper;
  };
  CHECK(upper(0) > 0.01);
  CHECK(upper(5) > 0);  // p = 0.06
  CHECK(upper(6) < 0);  // p = 0.03
}

TEST_CASE("one group has no bounds") {
  assize::GroupedMean sample;
  for (const double value : {0.0, 1.0, 1.0}) sample.add(value, 7);
  CHECK(sample.effective_count() == 1);
  CHECK(!sample.bounds_of_values());
}

TEST_CASE("a group's cases may come together or far apart") {
  constexpr std::size_t groups = 97;
  constexpr std::size_t size = 5;
  const auto value = [](std::size_t group, std::size_t member) { return member < group % 7 ? 1 : 0; };
  assize::GroupedMean together;
  assize::GroupedMean apart;
  for (std::size_t i = 0; i < groups * size; ++i) {
    together.add(value(i / size, i % size), i / size);
    const std::size_t group = i * 31 % groups;
    apart.add(value(group, i / groups), group);
  }
  CHECK(together.effective_count() == groups);
  CHECK(apart.effective_count() == groups);
  CHECK(apart.bounds_of_values()->lower == together.bounds_of_values()->lower);
}
