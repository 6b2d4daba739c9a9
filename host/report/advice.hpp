// The words for a verdict, written once for every report. They assume no knowledge of statistics.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/verdict.hpp"

namespace assize {

// A sentence or two for each of the metric's reasons; when it has none, why it passes or does not gate.
std::vector<std::string> findings(const MetricVerdict& metric, const RunFacts& run);

// The one thing to do next. Never empty for a blocked or failed verdict.
std::string next_step(const Verdict& verdict, const RunFacts& run);

// Such as "rubric, pass_score (0.5 in the study)": what makes a study out of date.
std::string what_changed(const Changes& changes);

// The command that approves a metric on these terms, in backticks.
std::string approve_line(std::string_view metric, const Terms& terms);

}  // namespace assize
