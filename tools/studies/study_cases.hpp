// The cases that a study asks its judge about.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "engine/calibrate.hpp"
#include "import/merged_labels.hpp"

namespace assize {

// Merged, without the rows that cannot be in this metric's study.
StudyLabels study_labels_in(std::vector<LabelFile> files, const MetricConfig& metric);

struct StudySource {
  StudyLabels labels;
  FileReading reading;  // of the first file
};

// From `paths`, or else from the metric's `labels`. Says what it skips. Throws SetupError if no case has a
// label.
StudySource read_study_labels(std::span<const std::filesystem::path> paths, const Project& project,
                              const MetricConfig& metric);

// As the record keeps it, without values.
StudyCase study_case_of(const LabelledCase& subject);

// In their order. There must be at least one.
Dataset dataset_of_labelled(std::span<const LabelledCase* const> cases);

// Owns what a LabelledCases refers to.
class StudyCases {
 public:
  // Throws SetupError for a case that lacks what the rubric needs.
  StudyCases(std::span<const LabelledCase* const> cases, const FileReading& reading,
             const MetricConfig& metric);
  StudyCases(const StudyCases&) = delete;

  const LabelledCases& labelled() const { return labelled_; }

 private:
  Imported file_;
  LabelledCases labelled_;
};

// Those whose opinions do not tie.
std::vector<const LabelledCase*> decided_cases(const StudyLabels& labels);

// The judge was not asked about the others, but too many of them keep it from being admitted.
void count_ties(CalibrationResult& result, const StudyLabels& labels);

}  // namespace assize
