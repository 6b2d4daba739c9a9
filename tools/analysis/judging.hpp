// What gave a run's scores. Scores of different judging do not measure the same thing.
#pragma once

#include <string>
#include <vector>

#include "core/tally.hpp"

namespace assize {

// The parts of the fingerprint that differ, and how the provider served the judge. A judge that never loaded
// has no fingerprint, and no scores to tell apart either.
inline std::vector<std::string> judge_differences(const MetricFacts& one, const Tally& of_one,
                                                  const MetricFacts& other, const Tally& of_other) {
  if (!one.fingerprint || !other.fingerprint) return {};
  std::vector<std::string> parts = differing_parts(*one.fingerprint, *other.fingerprint);
  if (of_one.served_models() != of_other.served_models()) parts.emplace_back("served model");
  const bool recorded =
      !is_from_first_version(*one.fingerprint) && !is_from_first_version(*other.fingerprint);
  if (recorded && of_one.adaptations() != of_other.adaptations())
    parts.emplace_back("adaptations to the server");
  return parts;
}

}  // namespace assize
