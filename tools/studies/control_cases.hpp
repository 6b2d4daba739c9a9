// Finds a study's controls in its metric's labels, since a record holds no text.
#pragma once

#include "engine/controls.hpp"
#include "import/merged_labels.hpp"

namespace assize {

// People failed it, and so did the judge in every run.
bool can_be_control(const StudyCase& subject, double pass_score);

// From the metric's `labels`. A fault of those files is told as the `cause`, so that it stops no other
// metric.
ControlCases find_controls(const DatasetConfig& config, const MetricConfig& metric, const Study& study,
                           std::size_t shards);

}  // namespace assize
