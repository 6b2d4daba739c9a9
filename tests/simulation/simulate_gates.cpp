// simulate-gates RUNS: how often the real `decide` passes bad and good releases. Prints the tables that
// docs/statistics.md quotes, and fails if a promised rate is missed.
#include <fmt/core.h>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/agreement.hpp"
#include "simulation.hpp"

namespace {

using namespace trials;

constexpr double threshold = 0.8;
constexpr double bad_release = 0.76;
constexpr double good_release = 0.9;
constexpr std::size_t judged_cases = 500;
constexpr std::size_t audited_cases = 100;
constexpr std::size_t labelled_passes = 70;
constexpr std::size_t labelled_fails = 30;

constexpr std::array judges{Judge{"Lenient", 0.95, 0.6}, Judge{"Fair", 0.9, 0.9}, Judge{"Good", 0.97, 0.95}};

struct Passes {
  Rate raw;
  Rate carried;
  Rate carried_if_admitted;
  Rate audited;
};

Passes simulate(const Judge& judge, double quality, std::size_t runs, Dice& dice) {
  // An audited gate takes nothing from its study but admission.
  const Record admitted = approved({.threshold = threshold});
  Passes passes;
  for (std::size_t run = 0; run < runs; ++run) {
    Confusion release;
    Confusion audit;
    for (std::size_t i = 0; i < judged_cases; ++i) {
      const bool good = dice.chance(quality);
      const bool judge_passed = judge.passes(good, dice);
      release.add(good, judge_passed);
      if (i < audited_cases) audit.add(good, judge_passed);
    }
    Trial trial{.record = approved({.threshold = threshold},
                                   draw_study(judge, labelled_passes, labelled_fails, dice))};
    trial.judge(release.judge_passed(), judged_cases);

    const MetricVerdict carried = trial.verdict();
    passes.raw.count(carried.tally.judge_pass_rate() >= threshold);
    passes.carried.count(carried.outcome == Outcome::pass);
    if (carried.admitted) passes.carried_if_admitted.count(carried.outcome == Outcome::pass);

    if (!carried.admitted) trial.record = admitted;
    trial.audit(audit);
    passes.audited.count(trial.verdict().outcome == Outcome::pass);
  }
  return passes;
}

bool report_gates(std::size_t runs, Dice& dice) {
  std::vector<std::pair<Passes, Passes>> columns;
  bool kept = true;
  fmt::print("| Method |");
  for (const Judge& judge : judges) {
    const Passes bad = simulate(judge, bad_release, runs, dice);
    const Passes good = simulate(judge, good_release, runs, dice);
    // A gate that passed nothing would keep the first two promises.
    kept = kept && bad.carried.at_most(0.02) && bad.audited.at_most(0.01) && good.audited.share() > 0.85 &&
           good.carried_if_admitted.share() > 0.5;
    columns.emplace_back(bad, good);
    fmt::print(" {} judge (TPR {:.2f}, TNR {:.2f}) |", judge.name, judge.tpr, judge.tnr);
  }
  fmt::print("\n|---|---|---|---|\n");
  for (const auto& [name, method] : {std::pair{"The judge's raw rate", &Passes::raw},
                                     {"Carried", &Passes::carried},
                                     {"Carried, admitted studies only", &Passes::carried_if_admitted},
                                     {"Audited", &Passes::audited}}) {
    fmt::print("| {} |", name);
    for (const auto& [bad, good] : columns)
      fmt::print(" {:.1f}% / {:.0f}% |", 100 * (bad.*method).share(), 100 * (good.*method).share());
    fmt::print("\n");
  }
  return kept;
}

bool report_early_stop(std::size_t runs, Dice& dice) {
  constexpr std::size_t cases = 10000;
  constexpr double line = 0.75;
  const Trial gate{.record = approved({.threshold = line})};
  const std::size_t needed = pass_counts(usual_table, gate.record.approval->terms, cases, 1).to_pass;
  const auto judge_passes = [&](double quality) {
    return static_cast<std::size_t>(std::lround(cases * std::lerp(9.0 / 60, 126.0 / 140, quality)));
  };
  struct Release {
    const char* name;
    std::size_t passed;
    double most_calls;
  };

  bool kept = true;
  fmt::print(
      "\n| Release | Runs | Cases asked, on average | Contradicts the full run |\n|---|---|---|---|\n");
  for (const auto& [name, passed, most_calls] :
       {Release{"10 points under the threshold", judge_passes(line - 0.1), cases / 10.0},
        {"5 points under", judge_passes(line - 0.05), cases},
        {"One pass short of passing", needed - 1, cases},
        {"Just passes", needed, cases},
        {"10 points over", judge_passes(line + 0.1), cases},
        {"20 points over", judge_passes(line + 0.2), cases / 10.0}}) {
    Trial full = gate;
    full.judge(passed, cases);
    const bool full_run_passes = full.verdict().outcome == Outcome::pass;
    Rate contradicted;
    double asked = 0;
    for (std::size_t run = 0; run < runs; ++run) {
      const MetricVerdict verdict = stopped_early(gate, passed, cases, dice.seed()).verdict();
      contradicted.count((verdict.outcome == Outcome::pass) != full_run_passes);
      asked += static_cast<double>(verdict.tally.cases()) / static_cast<double>(runs);
    }
    kept = kept && contradicted.at_most(0.01) && asked <= most_calls;
    fmt::print("| {} | {} | {:.0f} | {:.1f}% |\n", name, runs, asked, 100 * contradicted.share());
  }
  return kept;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::size_t runs = argc == 2 ? std::strtoul(argv[1], nullptr, 10) : 0;
  if (runs < 100) {
    fmt::print(stderr, "usage: simulate-gates RUNS, at least 100\n");
    return 2;
  }
  Dice dice(1);
  const bool gates_hold = report_gates(runs, dice);
  const bool early_stop_holds = report_early_stop(runs / 20, dice);
  const bool guards_hold = report_guards(runs, dice);
  Dice own_dice(2);
  const bool labels_hold = report_labels(runs, own_dice);
  const bool reviews_hold = report_reviews(runs);
  if (labels_hold && reviews_hold && gates_hold && guards_hold && early_stop_holds) return 0;
  fmt::print(stderr, "A promised rate was missed.\n");
  return 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
