// Measures a metric's judge against people's labels.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/agreement.hpp"
#include "grading/asker.hpp"
#include "project/dataset.hpp"

namespace assize {

// Distinct cases, each with people's verdict.
struct LabelledCases {
  const Dataset& dataset;
  std::vector<StudyCase> cases;                    // by position, and as yet without values
  std::multimap<std::size_t, std::string> models;  // by position: all that wrote that output
};

struct CalibrationResult {
  Record record;
  Agreement agreement;
  LaneFacts lane;              // of several, one that stopped or else the first, with the counts of all
  std::size_t lost_calls = 0;  // judgements that timed out or that the provider failed
  std::optional<std::filesystem::path> file;  // none when the study was spoiled, and so not recorded
};

struct Measuring {
  std::size_t runs = 2;
  std::function<void(std::size_t run, const Row&)> on_row;  // with its run from 0
  const Study* extended = nullptr;                          // the study that these cases will join, if any
  std::function<void(const std::set<std::string>& served_models)> before_run;  // may throw, to give up
};

// Records nothing. Throws SetupError when the judge cannot be asked. The asker's judges must have no
// fallbacks, and a study that is to be recorded must not come from the store.
CalibrationResult measure_study(Asker& asker, const MetricConfig& metric, const LabelledCases& labelled,
                                const Measuring& how);

// Of the cases at `positions`, in a study that was measured on `labelled`.
Cohort cohort_of(const Study& study, const LabelledCases& labelled, std::span<const std::uint32_t> positions);

}  // namespace assize
