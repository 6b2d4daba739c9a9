// Stopping a carried gate once the full run's outcome is all but certain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/study.hpp"
#include "core/tally.hpp"

namespace assize {

// The positions 0..count-1 in a random order that is the same on every platform.
std::vector<std::uint32_t> shuffled_positions(std::size_t count, std::uint64_t seed);

class SequentialTest {
 public:
  // None unless the record is a valid carried gate on this metric, with a threshold alone.
  static std::optional<SequentialTest> for_gate(const Record& record, const MetricFacts& metric,
                                                std::size_t cases);

  // Takes the cases in their shuffled order, and gives the outcome once it is settled.
  std::optional<EarlyStop::Outcome> observe(const Evidence& evidence);
};

}  // namespace assize
