// How a trial splits its labels, and compares two ways of judging on them.
//
// A case's d is 1 if only the first way is right, -1 if only the second is, and otherwise 0. People's passes
// and fails are two classes. A class has n cases, in groups of mean size g, and gains two imaginary groups of
// +1 and -1. With w = 1 / (2(n + 2g)) and m = sum(d) / (n + 2g), the limits are
//   sum(w d) -+ z sqrt(sum over groups of (sum(w (d - m)))^2 + sum over classes of 2 (w g)^2).
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/calibrate.hpp"

namespace assize {

struct TrialCase {
  std::size_t position = 0;
  std::size_t group = 0;  // the position of its group's first case
  double label = 0;
  bool people_passed = false;
  bool held_out = false;
};

// The cases that may be judged. About half of the groups are held out, by a digest of their text: the order
// of the rows, their ids and further groups move no case.
std::vector<TrialCase> split_for_trial(const LabelledCases& labelled, double pass_score);

std::vector<TrialCase> part_of(std::span<const TrialCase> cases, bool held_out);

// Of people's passes and their fails.
std::size_t smaller_class(std::span<const TrialCase> cases);

// By position: whether a case was given people's verdict.
using Marks = std::vector<bool>;

// The mean of the share of people's passes that are right, and that of their fails. So it does not depend on
// how many of each were labelled.
double balanced_agreement(std::span<const TrialCase> cases, const Marks& right);

// In balanced agreement, one less the other, case by case.
struct PairedDifference {
  double estimate = 0;
  double centre = 0;  // of its bounds
  double error = 0;   // its standard error

  Bounds bounds(double z) const { return {estimate, centre - z * error, centre + z * error}; }
};

PairedDifference paired_difference(std::span<const TrialCase> cases, const Marks& one, const Marks& other);

}  // namespace assize
