// People's labels for a run's outputs, from --review and from each metric's `labels`.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/decision.hpp"
#include "import/label_file.hpp"
#include "labelling/whole_cases.hpp"

namespace assize {

struct KnownLabel {
  std::optional<double> label;
  PeoplesVerdict verdict;
  std::optional<SetupError> contradiction;
  bool outdated = false;  // only a review that asked another question has it
};
using OutputLabels = std::unordered_map<std::uint64_t, KnownLabel>;  // by text_key

class KnownLabels {
 public:
  // Throws SetupError unless every row of `reviews` is a review's, and has a label somewhere.
  KnownLabels(const Project& project, std::span<const std::filesystem::path> reviews);

  // Throws SetupError for a review of other outputs, and for a row whose text is not its case's.
  void check_reviews(const DatasetFacts& dataset, const EachCase& each_case) const;

  // A label also serves the copies of its case that are among `cases`.
  OutputLabels labels(const MetricConfig& metric, const WholeCases& cases) const;

  // Of the run's outputs alone. Throws SetupError where a person contradicts themself about one.
  KnownVerdicts verdicts(std::span<const MetricConfig> gates, const DatasetFacts& dataset,
                         const EachCase& each_case, const WholeCases& cases) const;

 private:
  std::vector<LabelFile> files_of(const MetricConfig& metric) const;

  const Project& project_;
  std::vector<LabelFile> reviews_;
  mutable std::map<std::filesystem::path, std::vector<LabelFile>>
      kept_;  // by `labels`, which metrics may share
};

}  // namespace assize
