// .assize/, where a project keeps what does not belong in version control.
#pragma once

#include <filesystem>
#include <optional>

#include "project/config.hpp"

namespace assize {

// Makes it if need be, with a .gitignore that covers all of it.
void make_state_folder(const std::filesystem::path& state_folder);

// An unused name under runs/. Names sort by time, and runs that start together get different ones.
std::filesystem::path new_run_path(const std::filesystem::path& state_folder);

// The newest folder under runs/ that has a seal.
std::optional<std::filesystem::path> latest_run(const std::filesystem::path& state_folder);

// `chosen` (from --store), or else the project's own.
std::filesystem::path store_file(const Project& project, const std::optional<std::filesystem::path>& chosen);

// The same for a command that will write to it, so this makes the state folder if the store is there.
std::filesystem::path writable_store(const Project& project,
                                     const std::optional<std::filesystem::path>& chosen);

}  // namespace assize
