// A run that is set up but not started, for `check` and `explain`. It calls no judge.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/controls.hpp"
#include "graders/prepared_metric.hpp"
#include "import/import.hpp"
#include "reports/preview_report.hpp"

namespace assize {

struct Preview {
  // `data` and `store` replace the project's own.
  Preview(const Project& project, std::span<const MetricConfig> metrics, const std::optional<fs::path>& data,
          const std::optional<fs::path>& store);

  PreparedMetric prepare(const MetricConfig& config);
  Outlook outlook_of(const MetricConfig& config, const PreparedMetric& metric) const;
  Reuse reuse_of(const PreparedMetric& metric) const;
  std::optional<ControlCases> controls_of(const MetricConfig& config, const PreparedMetric& metric) const;

  // Every order and sample for the metric's own judges; for a fallback, those that it has answered.
  Explanation::OfCase exchanges_about(const Case& subject, const PreparedMetric& metric);

  // Whether the store holds every vote that the case needs.
  bool is_settled(ShownCase shown, const PreparedMetric& metric);

  Imported file;
  const Dataset& dataset = file.dataset;
  std::vector<Record> records;
  Judges judges;
  Asker asker;  // with no store until a run has made one
  RunFacts run;
};

}  // namespace assize
