// Whether a metric's evidence is fit to decide on.
#pragma once

#include "core/verdict.hpp"

namespace assize {

bool stopped_early(const MetricEvidence& metric);

std::optional<Gap> gap_in(const MetricEvidence& metric, const std::optional<Gate>& gate,
                          const RunEvidence& run);

AuditCauses audit_causes_of(const MetricEvidence& metric, const Gate& gate);

// Whether the judge would pass more than its study allows, were every case in doubt a pass.
bool doubt_could_hide_leniency(const MetricEvidence& metric, const Gate& gate);

std::optional<Mismatch> mismatch_of(const BaselineEvidence& baseline, const MetricFacts& now,
                                    const Gate& gate);

// Without a threshold, drawn labels have no bounds to correct. But they can show that the judge misses more
// failures than it did in the study, enough to hide the fall that is allowed. Doubt counts towards that.
bool overrated(const MetricEvidence& metric, const Gate& gate);

}  // namespace assize
