// Collects what a study's report needs from the judged rows, which may come in any order.
#pragma once

#include <map>

#include "analysis/lowest.hpp"
#include "engine/calibrate.hpp"
#include "import/merged_labels.hpp"
#include "reports/study_report.hpp"

namespace assize {

// The part of the report that needs no rows.
StudyReport report_on_study(CalibrationResult result, const StudyLabels& labels);

class StudyNotes {
 public:
  StudyNotes(const LabelledCases& cases, double pass_score) : cases_(cases), pass_score_(pass_score) {}

  void add(std::size_t run, const Row& row);

  StudyReport report_on(CalibrationResult result, const StudyLabels& labels) const;

 private:
  std::optional<double> length_bias(const Study& study) const;

  const LabelledCases& cases_;
  double pass_score_;
  std::size_t in_doubt_ = 0;
  Lowest<std::pair<std::size_t, std::size_t>, std::string> failures_{1};
  std::map<std::pair<double, std::size_t>, Disagreement> disagreements_;  // the worst first
};

}  // namespace assize
