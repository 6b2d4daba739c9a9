// What an approval records about the dataset, so that a later run cannot pass by leaving cases out.
#pragma once

#include <optional>

#include "core/run_facts.hpp"
#include "project/config.hpp"
#include "reports/approval_report.hpp"
#include "support/files.hpp"

namespace assize {

// Fills in the report and its approval from `data`, or else from the project's dataset, which also gives the
// default of --min-cases. With that term given, the dataset need not be readable.
void describe_gated_cases(ApprovalReport& report, const MetricFacts& today, const Project& project,
                          const std::optional<fs::path>& data, const std::optional<Approval>& earlier);

}  // namespace assize
