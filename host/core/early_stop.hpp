// Stopping a carried gate once the full run's outcome is all but certain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/study.hpp"
#include "core/tally.hpp"

namespace assize {

// The positions 0..count-1 in a random order that is the same on every platform.
std::vector<std::uint32_t> shuffled_positions(std::size_t count, std::uint64_t seed);

class SequentialTest {
 public:
  // None unless the record is a valid carried gate on this metric, with a threshold alone.
  // `candidate_models` are all that the dataset names: a case that is never asked may still call for an
  // audit.
  static std::optional<SequentialTest> for_gate(const Record& record, const MetricFacts& metric,
                                                std::size_t cases,
                                                const std::set<std::string>& candidate_models = {});

  // Takes the cases in their shuffled order, and gives the outcome once it is settled.
  std::optional<EarlyStop::Outcome> observe(const Evidence& evidence);

  // For MetricFacts::early_stop, once `observe` has given an outcome.
  EarlyStop stop(EarlyStop::Outcome outcome, std::uint64_t seed) const;
};

}  // namespace assize
