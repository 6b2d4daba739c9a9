// The part of the advice about a metric's record: whether it may gate.
#pragma once

#include <span>

#include <string>
#include <string_view>

#include "reports/advice_checks.hpp"

namespace assize {

Advice on_not_gating(const MetricVerdict& metric, const RunFacts& run);
Advice on_staleness(const MetricVerdict& metric, const RunFacts& run);
Advice on_drift(const MetricVerdict& metric, const RunFacts& run);

Advice on_removal(const MetricVerdict& metric);

// The first few, and how many more there are.
std::string some_of(std::span<const std::string> names);

// The command that measures the metric's judge, in backticks.
std::string calibrate_line(const MetricVerdict& metric);

// Such as "rubric, pass_score (0.5 in the study)": what makes a study out of date.
std::string what_changed(const Changes& changes);

// For someone who has not chosen yet. People copy an example, so a release like the study's can pass it.
Terms example_terms(const Confusion& study);

// The command that approves a metric on these terms, in backticks.
std::string approve_line(std::string_view metric, const Terms& terms);

}  // namespace assize
