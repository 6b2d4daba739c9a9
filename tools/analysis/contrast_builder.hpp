// The statistics of one metric in two runs. comparison.cpp decides which of their rows are pairs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/grouped_mean.hpp"
#include "analysis/lowest.hpp"
#include "engine/run_index.hpp"

namespace assize {

// One metric of one run.
struct MetricValues {
  Tally tally;
  std::vector<std::string> columns;
  double pass_score = 0;
  GroupedMean all;
  GroupedMean passed;
  std::map<SliceName, GroupedMean> slices;

  void add(const Row& row);
  MetricValues emptied() const { return {Tally(pass_score), columns, pass_score}; }
};

class ContrastBuilder {
 public:
  ContrastBuilder(const MetricFacts& first_metric, const MetricValues& first, const MetricFacts& metric,
                  const MetricValues& other);

  // Each of the later run's rows goes to one of these two.
  void add_pair(const Row& row, const RunIndex::Entry& partner, Observed then,
                std::optional<std::size_t> group);
  void add_unshared(const Row& row) { only_other_.add(row); }

  // Then the first run is to be read again, once the later run's rows are all in.
  bool shares_only_some() const { return same_where_ && contrast_.shared > 0 && only_other_.all.count() > 0; }
  void note_row_of_first(const Row& row);

  // Once the later run's values are all in.
  Contrast finish() &&;

 private:
  static constexpr std::size_t listed_changes = 25;  // of each sign
  static constexpr std::size_t most_changes = 100'000;

  template <class Item>
  using InOrder = Lowest<decltype(Change().order()), Item>;

  void measure_whole();
  void add_slices();

  const MetricFacts& first_metric_;
  const MetricValues& first_;
  const MetricValues& other_;
  MetricValues only_first_;  // these two are of the cases that the runs do not share
  MetricValues only_other_;
  std::vector<bool> paired_;  // by position in the first run
  bool same_where_;
  Contrast contrast_;
  GroupedMean pass_changes_;
  std::map<SliceName, PairedScores> slice_pairs_;
  InOrder<Change> changes_{most_changes};
  InOrder<ChangedCase> falls_{listed_changes};
  InOrder<ChangedCase> rises_{listed_changes};
};

}  // namespace assize
