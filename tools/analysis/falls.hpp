// Finds where a series of runs fell by more than chance. docs/statistics.md has its error rates.
//
// The series is split where its level shifts most clearly, and then each part likewise. Steps down that a
// straight line fits better are one gradual fall. A shift must stand out from the sum of three variances:
// - The draw of cases, found by comparing `Lots`. A case that both sides have cancels out.
// - Nights that differ: the moves between neighbouring runs that the draw does not explain.
// - Cases that come back under other ids: how much smoother the series is than the draw would make it.
// A 5% chance of a false alarm is divided among all the places, metrics and slices, half of it for slices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/names.hpp"

namespace assize {

enum class Measure { pass_rate, mean };
constexpr auto names_of(Measure) { return std::array{"pass_rate", "mean"}; }

// One run's scores, summed in a fixed number of lots. A case goes to the same lot in every run, and so does
// the rest of its group. Lots are then independent, whichever cases the runs share.
class Lots {
 public:
  static constexpr std::size_t count = 128;

  struct Lot {
    std::uint32_t index = 0;
    float cases = 0;
    std::array<float, all_of<Measure>().size()> sums{};
  };

  void add(std::uint64_t group_key, double value, bool passed);
  std::span<const Lot> filled() const { return filled_; }

 private:
  std::vector<Lot> filled_;  // by index
};

struct SeriesRun {
  const Lots* lots = nullptr;  // not empty
  double effective_count = 0;  // of independent cases
};

// Positions are those in the series.
struct Fall {
  Measure measure = Measure::pass_rate;
  std::size_t from = 0;  // the runs from here up to `began` stood at `before`
  std::size_t began = 0;
  std::size_t ended = 0;  // later than `began` for a gradual fall
  std::size_t until = 0;  // the runs from `ended` up to here stood at `after`
  double before = 0;
  double after = 0;
};

// In order. A series that does not change has one with a chance under `false_alarm`.
std::vector<Fall> find_falls(std::span<const SeriesRun> series, double false_alarm);

// The chance of any false alarm in a whole trend.
inline constexpr double most_false_alarms = 0.05;

// What one series may have of that. Whole metrics share half of it, and slices the other half.
struct AlarmShares {
  std::size_t metric_runs = 0;  // summed over the series of each kind
  std::size_t slice_runs = 0;

  double of(std::size_t runs, bool is_slice) const {
    return most_false_alarms / (slice_runs > 0 ? 2 : 1) * static_cast<double>(runs) /
           static_cast<double>(is_slice ? slice_runs : metric_runs);
  }
};

}  // namespace assize
