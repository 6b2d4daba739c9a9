#pragma once

#include <functional>

#include "engine/collect.hpp"

namespace assize {

// Those of a study's controls that the metric's labels hold today.
struct ControlCases {
  std::optional<Dataset> dataset;
  Controls planned;           // before any is asked
  std::size_t escalated = 0;  // the first so many are those of a cascade's last judge
};
using ControlSource = std::function<ControlCases(const MetricConfig&, const Study&, std::size_t shards)>;

// Whether the record, which may be null, has a study that admits this very judge, and controls or labels to
// find them in.
bool has_controls(const Record* record, const MetricConfig& config, const PreparedMetric& metric);

// Asks the controls if `work` would call its judge. Unless they are steady, `work` is changed so that
// no reply is stored under the study's id, where a later run would trust it without asking them.
std::optional<Controls> ask_controls(Asker& asker, const Dataset& dataset, Assignment& work,
                                     const Record& record, const std::function<ControlCases()>& source);

}  // namespace assize
