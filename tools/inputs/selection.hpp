// Which metrics a run judges, and whether `slices` and `where` find their cases.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "import/import.hpp"
#include "project/config.hpp"

namespace assize {

// In the project's order. With no names, all of them.
std::vector<MetricConfig> metrics_named(const Project& project, std::span<const std::string> names);

// Throws SetupError for a column of a `where` that the file lacks. Warns of one of `slices`, and of a value
// in a `where` that no case has.
void require_selections(const Imported& file, const DatasetConfig& config,
                        std::span<const MetricConfig> metrics);

}  // namespace assize
