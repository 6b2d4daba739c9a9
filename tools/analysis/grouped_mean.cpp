#include "analysis/grouped_mean.hpp"

#include <algorithm>
#include <cmath>

#include "core/distributions.hpp"

namespace assize {
namespace {

Bounds student_bounds(double estimate, double variance, double degrees, double confidence, double least) {
  const double margin = student_quantile((1 + confidence) / 2, degrees) * std::sqrt(variance);
  return {estimate, std::max(estimate - margin, least), std::min(estimate + margin, 1.0)};
}

}  // namespace

void GroupedMean::add(double value, std::optional<std::size_t> group) {
  all_.add(value);
  if (group) return groups_.add(*group, value);
  alone_.add(value);
  alone_squares_ += value * value;
  alone_largest_ = std::max(alone_largest_, std::abs(value));
}

double GroupedMean::effective_count() const {
  std::size_t squared_sizes = alone_.count;
  for (const GroupTotals::Total& total : groups_.all())
    squared_sizes += std::size_t{total.count} * total.count;
  return Share(count() * count(), squared_sizes).rate().value_or(0);
}

double GroupedMean::degrees_of_freedom() const { return std::max(effective_count() - 1, 1.0); }

// From how far the mean moves when one group is left out. Without groups it is Student's variance.
double GroupedMean::jackknife_variance() const {
  const double centre = mean().value();
  const auto cases = static_cast<double>(count());
  const double deviations =
      alone_squares_ - centre * (2 * alone_.sum - static_cast<double>(alone_.count) * centre);
  double moves = std::max(deviations, 0.0) / std::pow(cases - 1, 2);
  for (const GroupTotals::Total& total : groups_.all()) {
    const auto size = static_cast<double>(total.count);
    moves += std::pow((total.sum - size * centre) / (cases - size), 2);
  }
  return moves * (1 - 1 / static_cast<double>(alone_.count + groups_.all().size()));
}

// One imaginary group at the far end of the scale keeps a few equal values from claiming certainty.
double GroupedMean::variance_of_values() const {
  return jackknife_variance() + 1 / std::pow(effective_count(), 2);
}

std::optional<Bounds> GroupedMean::bounds_of_values(double confidence) const {
  if (!has_spread()) return std::nullopt;
  return student_bounds(*mean(), variance_of_values(), degrees_of_freedom(), confidence, 0);
}

std::optional<Bounds> GroupedMean::bounds_of_differences(double confidence) const {
  if (!has_spread()) return std::nullopt;
  // Student's bounds collapse when few cases change, so the largest change is imagined once more each way.
  double largest = alone_largest_;
  for (const GroupTotals::Total& total : groups_.all()) largest = std::max(largest, std::abs(total.sum));
  // Where none changed, that is a usual group's across the whole scale.
  if (largest == 0) largest = static_cast<double>(count()) / effective_count();
  const double imagined = 2 * largest * largest / static_cast<double>(count() * (count() - 1));
  return student_bounds(*mean(), jackknife_variance() + imagined, degrees_of_freedom(), confidence, -1);
}

std::optional<Bounds> GroupedMean::bounds_against(const GroupedMean& first, double confidence) const {
  if (!has_spread() || !first.has_spread()) return std::nullopt;
  const double now = variance_of_values();
  const double then = first.variance_of_values();
  const double welch_degrees =
      std::pow(now + then, 2) / (now * now / degrees_of_freedom() + then * then / first.degrees_of_freedom());
  return student_bounds(*mean() - *first.mean(), now + then, welch_degrees, confidence, -1);
}

}  // namespace assize
