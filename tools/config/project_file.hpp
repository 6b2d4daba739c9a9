#pragma once

#include <filesystem>

#include "config/names.hpp"
#include "config/toml_entry.hpp"
#include "project/config.hpp"

namespace assize {

// Reads and checks assize.toml and its rubrics, and applies the JUDGE_* environment variables.
Project load_project(const std::filesystem::path& file);

// The same without its metrics, which it need not have.
Project load_judges(const std::filesystem::path& file);

// A table [judges.NAME], all but its fallbacks, which need the other judges.
JudgeConfig read_judge(const TomlEntry& table);

// With no table [judging]: the defaults, and the JUDGE_* environment variables.
JudgingConfig default_judging();

// The keys of [metrics.NAME] as the project's file has them.
json::Object table_of_metric(const Project& project, const std::string& name);

// `chosen` (from --data), or else dataset.path. Throws SetupError when there is neither.
std::filesystem::path data_file(const Project& project, const std::optional<std::filesystem::path>& chosen);

}  // namespace assize
