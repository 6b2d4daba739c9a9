// How well a judge agreed with people in a study, and whether that is well enough for a gate.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/statistics.hpp"
#include "core/study.hpp"

namespace assize {

namespace admission {
inline constexpr std::size_t least_runs = 2;
inline constexpr std::size_t least_labels = 50;
inline constexpr std::size_t least_of_each_class = 10;
inline constexpr std::size_t most_unscored_percent = 5;
inline constexpr std::size_t most_tied_percent = 5;  // ties are hard cases, and a study leaves them out
inline constexpr double least_youden = 0.4;
inline constexpr double z = 1.6448536269514722;  // 95%, whatever the approval's confidence
}  // namespace admission

// Why a judge is not admitted.
enum class Shortfall {
  too_few_labels,
  too_few_passes,
  too_few_fails,
  too_many_unscored,
  too_many_ties,
  weak_agreement,
  too_few_runs
};
constexpr auto names_of(Shortfall) {
  return std::array{"too_few_labels", "too_few_passes", "too_few_fails", "too_many_unscored",
                    "too_many_ties",  "weak_agreement", "too_few_runs"};
}

// A figure is absent where it is undefined.
struct Agreement {
  std::size_t runs = 0;
  std::size_t cases = 0;
  std::size_t tied = 0;  // further cases

  // Of the first run, over scored cases.
  std::size_t unscored = 0;
  Confusion table;
  std::optional<double> tpr;
  std::optional<double> tnr;
  std::optional<double> kappa;
  std::optional<double> youden_lower;

  std::optional<double> flip_rate;  // across the runs, over the cases that were scored more than once
  std::size_t most_unscored = 0;    // in any one run

  std::vector<Shortfall> shortfalls;
  bool admitted() const { return shortfalls.empty(); }
};

Agreement agreement_of(const Study& study);

// Of the first run, with labels and values both cut at `pass_score`.
Confusion confusion_at(const Study& study, double pass_score, std::optional<std::size_t> cohort = {});

// None unless people both passed and failed some cases.
std::optional<double> youden_lower(const Confusion& table);

// As admission, with no floor on either class: a good release's audit has few fails.
inline bool is_enough_for_cohort(const Confusion& table) {
  return table.total() >= admission::least_labels && youden_lower(table) >= admission::least_youden;
}

}  // namespace assize
