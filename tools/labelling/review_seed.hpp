// Chooses the seed of a run's review. An earlier review's seed is reused where that adds no bias, so that the
// same outputs are drawn in each release and their labels still count.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <unordered_set>

#include "import/label_file.hpp"

namespace assize {

class EarlierDraws {
 public:
  void add(std::span<const LabelFile> files, const MetricConfig& metric);

  // That of the earlier draw with most of the run's `outputs`, which are text_keys, or else a new one.
  std::uint64_t seed_for(const DatasetFacts& dataset, const std::unordered_set<std::uint64_t>& outputs) const;

 private:
  struct Reviewed {
    std::size_t largest_sheet = 0;
    std::set<std::uint64_t> outputs;
    std::set<std::uint64_t> failed;
  };
  std::map<std::uint64_t, Reviewed> by_seed_;
};

}  // namespace assize
