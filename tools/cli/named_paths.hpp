// Paths from the command line, for the commands that need no project.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "cli/commands.hpp"

namespace assize {

// In their order. One that is named twice, in any spelling, counts once.
std::vector<std::filesystem::path> distinct_paths(std::span<const std::filesystem::path> paths);

// Whether anything has that name, even a link that leads nowhere.
bool is_taken(const std::filesystem::path& path);

// None where there is no assize.toml. One that --config names must exist.
std::optional<Project> load_project_if_any(const CommonOptions& common);

}  // namespace assize
