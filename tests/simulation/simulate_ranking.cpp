// How often a ranking's bounds hold, and what the pairs of `assize pairs` save. Prints the tables that
// docs/statistics.md quotes, and exits with 1 if a promised rate is missed. The argument is the number of
// runs a row.
#include <fmt/core.h>
#include <algorithm>
#include <numbers>
#include <numeric>

#include "analysis/correction.hpp"
#include "analysis/placings.hpp"
#include "analysis/schedule.hpp"
#include "simulation.hpp"

namespace trials {
namespace {

double normal(Dice& dice) {
  return std::sqrt(-2 * std::log(1 - dice.fraction())) * std::cos(2 * std::numbers::pi * dice.fraction());
}

// An output's quality is its candidate's level, plus noise for each group. The judge adds logistic noise.
struct World {
  const char* name;
  Shape shape;
  std::uint16_t candidates;
  std::size_t groups;
  double range;             // of the levels, which are evenly spaced
  double noise = 1;         // its standard deviation
  std::size_t repeats = 1;  // inputs in a group
  std::size_t reach = 1;
  double answered = 1;  // the chance that a candidate has an output for a group

  bool lopsided = false;  // a third of the candidates meet 30 times as often in one group

  double level(std::size_t one) const {
    return range * (0.5 - static_cast<double>(one) / static_cast<double>(candidates - 1));
  }

  static void meet(Schedule& schedule, const std::vector<std::uint16_t>& present,
                   const std::vector<double>& quality, bool unevenly, const auto& add) {
    for (const auto [a, b] : schedule.next(present)) {
      for (int times = unevenly && a % 3 == 0 ? 30 : 1; times > 0; --times)
        add(present[a], present[b], quality[present[a]] - quality[present[b]]);
    }
  }

  std::vector<Observation> draw(Dice& dice) const {
    std::vector<Observation> all;
    Schedule schedule(candidates, reach);
    for (std::uint32_t group = 0; group < groups; ++group) {
      const double ease = 1 + normal(dice);
      std::vector<double> quality;
      std::vector<std::uint16_t> present;
      for (std::uint16_t one = 0; one < candidates; ++one) {
        quality.push_back(level(one) + noise * normal(dice));
        if (group == 0 || dice.chance(answered)) present.push_back(one);
      }
      for (std::uint32_t repeat = 0; repeat < repeats && !present.empty(); ++repeat) {
        const auto add = [&](std::uint16_t a, std::uint16_t b, double log_odds) {
          const auto item = static_cast<std::uint32_t>(group * repeats + repeat);
          all.push_back({dice.chance(logistic(log_odds)) ? 1.0 : 0.0, item, group, 0, a, b});
        };
        if (shape == Shape::pair) {
          meet(schedule, present, quality, lopsided && group == 0, add);
        } else {
          for (const std::uint16_t one : present) add(one, one, quality[one] + ease);
        }
      }
    }
    return all;
  }

  Fit fit(std::span<const Observation> all) const {
    return (shape == Shape::pair ? fit_bradley_terry : fit_paired_means)(all, candidates, Length::as_it_is)
        .value();
  }

  // The fit to endless data: each chance is integrated over the noise.
  Fit truth() const {
    const auto mean_chance = [](double centre, double deviation) {
      double sum = 0;
      for (int step = -60; step <= 60; ++step)
        sum += logistic(centre + deviation * step / 10) * std::exp(-step * step / 200.0);
      return sum / 10 / std::sqrt(2 * std::numbers::pi);
    };
    std::vector<Observation> all;
    for (std::uint16_t a = 0; a < candidates; ++a) {
      if (shape == Shape::single)
        all.push_back({mean_chance(level(a) + 1, std::hypot(noise, 1)), 0, 0, 0, a, a});
      for (std::uint16_t b = 0; b < a && shape == Shape::pair; ++b)
        all.push_back({mean_chance(level(a) - level(b), noise * std::numbers::sqrt2), 0, 0, 0, a, b});
    }
    return fit(all);
  }
};

constexpr std::array worlds{
    World{"Single outputs: 8 candidates, 200 inputs", Shape::single, 8, 200, 1},
    World{"The same, all equally good", Shape::single, 8, 200, 0},
    World{"3 candidates, 15 inputs", Shape::single, 3, 15, 2},
    World{"Each of 8 answers half of 100 inputs", Shape::single, 8, 100, 1, 1, 1, 1, 0.5},
    World{"8 candidates, 20 groups of 10 inputs", Shape::single, 8, 20, 1, 1, 10},
    World{"Pairs: 8 candidates, 200 inputs", Shape::pair, 8, 200, 2},
    World{"The same, all equally good", Shape::pair, 8, 200, 0},
    World{"4 candidates far apart, 10 inputs", Shape::pair, 4, 10, 6},
    World{"8 candidates, 20 groups of 10 inputs", Shape::pair, 8, 20, 2, 1, 10},
    World{"30 candidates, 13 inputs, 14 opponents", Shape::pair, 30, 13, 3, 1, 1, 7},
    World{"30 candidates, 13 inputs, most pairs on one", Shape::pair, 30, 13, 2, 1, 1, 2, 1, true},
    World{"The same, all equally good", Shape::pair, 30, 13, 0, 1, 1, 2, 1, true}};

bool report_coverage(std::size_t runs, Dice& dice) {
  bool kept = true;
  fmt::print("| Data | Bounds hold | Range of ranks holds |\n|---|--:|--:|\n");
  for (const World& world : worlds) {
    const std::vector<Placing> truth = placings_of(world.truth());
    Rate score_missed;
    Rate rank_missed;
    for (std::size_t run = 0; run < runs; ++run) {
      const std::vector<Placing> found = placings_of(world.fit(world.draw(dice)));
      for (std::size_t one = 0; one < world.candidates; ++one) {
        const double score = truth[one].score.estimate;
        score_missed.count(score < found[one].score.lower || score > found[one].score.upper);
        // Where all are equal, each range must hold every rank.
        rank_missed.count(world.range == 0
                              ? found[one].close_to.size() + 1 < world.candidates
                              : one + 1 < found[one].best_rank || one + 1 > found[one].worst_rank);
      }
    }
    fmt::print("| {} | {:.1f}% | {:.1f}% |\n", world.name, 100 - 100 * score_missed.share(),
               100 - 100 * rank_missed.share());
    kept = kept && score_missed.at_most(0.07) && rank_missed.at_most(0.05);
  }
  return kept;
}

// People pass 80% of one candidate's outputs and 65% of the other's.
bool report_correction(std::size_t runs, Dice& dice) {
  constexpr Judge judge{"", 0.85, 0.75};
  Rate raw_missed;
  Rate corrected_missed;
  for (std::size_t run = 0; run < runs; ++run) {
    std::vector<Observation> all;
    for (std::uint32_t item = 0; item < 1000; ++item) {
      for (std::uint16_t one = 0; one < 2; ++one)
        all.push_back(
            {judge.passes(dice.chance(one == 0 ? 0.8 : 0.65), dice) ? 1.0 : 0.0, item, item, 0, one, one});
    }
    const Confusion study = draw_study(judge, 100, 50, dice);
    const Correction correction({study.tp, 100}, {study.fp, 50}, Shape::single);
    const auto [raw, corrected] =
        correction.difference(fit_paired_means(all, 2, Length::as_it_is)->gap(0, 1));
    raw_missed.count(raw.lower > 0.15 || raw.upper < 0.15);
    corrected_missed.count(!corrected || corrected->lower > 0.15 || corrected->upper < 0.15);
  }
  fmt::print(
      "\nPeople's difference is within the raw bounds in {:.1f}% of runs, and the corrected in {:.1f}%.\n",
      100 - 100 * raw_missed.share(), 100 - 100 * corrected_missed.share());
  return corrected_missed.at_most(0.05);
}

// The root mean square error of the log strengths.
double error_of(const World& world, std::size_t runs, Dice& dice) {
  const std::vector<double> truth = world.truth().levels;
  double squares = 0;
  for (std::size_t run = 0; run < runs; ++run) {
    const std::vector<double> found = world.fit(world.draw(dice)).levels;
    for (std::size_t one = 0; one < found.size(); ++one) squares += std::pow(found[one] - truth[one], 2);
  }
  return std::sqrt(squares / static_cast<double>(runs * world.candidates));
}

// The error falls as the root of the inputs, which gives a first guess at how many the ring needs.
bool report_savings(std::size_t runs, Dice& dice) {
  bool saves = true;
  fmt::print("\n| Noise | Every pair: inputs | Pairs | Error | Ring: inputs | Pairs | Error | Saved |\n");
  fmt::print("|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const double noise : {0.0, 1.0, 2.0}) {
    const World every{"", Shape::pair, 20, 30, 2, noise, 1, 10};
    const double error = error_of(every, runs, dice);
    World ring{"", Shape::pair, 20, 100, 2, noise};
    ring.groups = static_cast<std::size_t>(std::ceil(100 * std::pow(error_of(ring, runs, dice) / error, 2)));
    const std::size_t every_pair = every.draw(dice).size();
    const std::size_t pairs = ring.draw(dice).size();
    const double saved = 1 - *Share(pairs, every_pair).rate();
    fmt::print("| {} | {} | {} | {:.3f} | {} | {} | {:.3f} | {:.0f}% |\n", noise, every.groups, every_pair,
               error, ring.groups, pairs, error_of(ring, runs, dice), 100 * saved);
    saves = saves && (noise == 0 || saved > 0.3);
  }
  return saves;
}

}  // namespace
}  // namespace trials

int main(int argc, char** argv) {
  const std::size_t runs = argc > 1 ? std::stoul(argv[1]) : 2000;
  trials::Dice dice(17);
  const bool covered = trials::report_coverage(runs, dice);
  const bool corrected = trials::report_correction(runs, dice);
  return trials::report_savings(runs / 4, dice) && covered && corrected ? 0 : 1;
}
