// The two ways in which `calibrate` changes a record: a new study, or more labels for the one that is there.
#pragma once

#include "reports/study_report.hpp"
#include "studies/study_cases.hpp"

namespace assize {

struct StudyJob {
  const Project& project;
  const MetricConfig& metric;
  const StudySource& source;
  Asker& asker;  // with no store and no fallbacks
};

StudyReport make_study(const StudyJob& job, std::size_t runs, const std::optional<Record>& earlier);

// Throws SetupError when there is no study, or when it is of another judge.
StudyReport add_to_study(const StudyJob& job, const std::optional<Record>& earlier);

}  // namespace assize
