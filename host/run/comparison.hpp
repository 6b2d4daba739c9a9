#pragma once

#include <span>

#include "evidence/run_folder.hpp"
#include "report/comparison_report.hpp"

namespace assize {

// Each later run against the first. Cases pair by id alone, because a new prompt changes their inputs.
// Metrics pair by name, or because each run has only one; a run that shares none is a SetupError.
Comparison compare_runs(std::span<const RunFolder> runs);

}  // namespace assize
