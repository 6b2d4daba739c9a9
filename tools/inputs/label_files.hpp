// People's labels, from the files and folders that a flag or a metric names.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "engine/audit.hpp"
#include "import/merged_labels.hpp"

namespace assize {

// A folder stands for the files of cases in it and below it. A file that is named twice is read once.
std::vector<LabelFile> read_label_files(std::span<const std::filesystem::path> paths,
                                        const DatasetConfig& config);

// Those that the metric's `labels` names. None when it names nothing, or nothing that exists.
std::vector<LabelFile> read_label_files(const MetricConfig& metric, const DatasetConfig& config);

// The labelled rows of an audit, which may come as several shares or several people's files.
// Throws SetupError unless each has a label for every one of `gates` that it is a case of.
Audit read_audit(std::span<const std::filesystem::path> paths, const DatasetConfig& config,
                 std::span<const MetricConfig> gates);

// For messages.
std::string paths_in_words(std::span<const std::filesystem::path> paths);

}  // namespace assize
