// Fills known labels into a sample, so that it stays a complete random draw and no case is labelled twice.
#pragma once

#include <map>
#include <span>

#include "labelling/known_labels.hpp"
#include "reports/labelling_sheet.hpp"

namespace assize {

class ReusedLabels {
 public:
  ReusedLabels() = default;  // fills in nothing
  ReusedLabels(const Project& project, std::span<const std::filesystem::path> reviews,
               const Dataset& dataset);

  // A column that serves every metric is filled in only where they all have the same label.
  void fill_in(CaseToLabel& row, std::span<const LabelColumn> columns) const;

 private:
  std::map<const MetricConfig*, OutputLabels> by_metric_;  // those that have a judge
};

}  // namespace assize
