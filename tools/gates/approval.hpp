// A person's decisions about a gate. Each is saved in the metric's record, and sets `required` to match.
#pragma once

#include <optional>
#include <string>

#include "project/config.hpp"
#include "reports/approval_report.hpp"
#include "support/files.hpp"

namespace assize {

// `data` replaces the project's dataset. Throws Refusal unless the metric is a check, or has a study that
// admits today's judge.
ApprovalReport approve(const Project& project, const std::string& name, const Approval& approval,
                       const std::optional<fs::path>& data);

// Throws SetupError if the metric has no record.
ApprovalReport retire(const Project& project, const std::string& name, const Signature& signature);

}  // namespace assize
