// The mean of cases that come in groups. Its bounds describe, and never gate.
#pragma once

#include <cstddef>
#include <optional>

#include "analysis/group_totals.hpp"
#include "analysis/unscored.hpp"
#include "core/statistics.hpp"

namespace assize {

// The chance that two-sided bounds hold the true figure, unless a function is told otherwise.
inline constexpr double usual_confidence = 0.95;

// Memory grows with the groups, and not with the cases that stand alone.
class GroupedMean {
 public:
  void add(double value, std::optional<std::size_t> group);
  void add_unscored() { ++unscored_; }

  std::size_t count() const { return all_.count; }
  std::optional<double> mean() const { return Share(all_.sum, all_.count).rate(); }
  Possible possible() const { return Possible::mean(mean().value_or(0), count(), unscored_); }
  double effective_count() const;  // Kish's: how many independent cases they are worth at least

  // Each of these is none with fewer than two groups.
  std::optional<Bounds> bounds_of_values(double confidence = usual_confidence) const;       // on 0..1
  std::optional<Bounds> bounds_of_differences(double confidence = usual_confidence) const;  // on -1..1
  // This mean less that of other cases. All values are on 0..1.
  std::optional<Bounds> bounds_against(const GroupedMean& first, double confidence = usual_confidence) const;

 private:
  struct Total {
    std::size_t count = 0;
    double sum = 0;

    void add(double value) {
      ++count;
      sum += value;
    }
  };

  bool has_spread() const { return alone_.count + groups_.all().size() >= 2; }
  double degrees_of_freedom() const;
  double jackknife_variance() const;
  double variance_of_values() const;

  std::size_t unscored_ = 0;
  Total all_;
  Total alone_;
  double alone_squares_ = 0;
  double alone_largest_ = 0;
  GroupTotals groups_;
};

}  // namespace assize
