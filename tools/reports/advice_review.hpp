// What a review found, and how to make one.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/verdict.hpp"

namespace assize {

// Of all metrics. A case that several ask about is read once.
std::size_t count_to_review(const Verdict& verdict);

std::vector<std::string> review_findings(const MetricVerdict& metric);
std::string on_missed_failures(const MetricVerdict& metric);

// `step` is what to do about `reason` without a review.
std::string led_by_review(const std::string& step, Reason reason, const MetricVerdict& metric,
                          const Verdict& verdict);

// What to say before a step that asks for new labels, where those at hand may be enough. Otherwise empty.
std::string audit_at_hand(Reason reason, const MetricVerdict& metric);

}  // namespace assize
