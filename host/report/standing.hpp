#pragma once

#include <string>

#include "core/authority.hpp"

namespace assize {

// Whether a metric would gate a run made now, why, and what to do about it.
std::string describe_standing(const MetricFacts& metric, bool required, const Record* record);

}  // namespace assize
