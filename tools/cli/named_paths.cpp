#include "cli/named_paths.hpp"

#include <set>

#include "support/files.hpp"

namespace assize {

std::vector<fs::path> distinct_paths(std::span<const fs::path> paths) {
  std::set<fs::path> seen;
  std::vector<fs::path> distinct;
  for (const fs::path& path : paths) {
    std::error_code absent;
    const fs::path real = fs::canonical(path, absent);
    if (seen.insert(absent ? path : real).second) distinct.push_back(path);
  }
  return distinct;
}

bool is_taken(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(fs::symlink_status(path, unreachable));
}

std::optional<Project> load_project_if_any(const CommonOptions& common) {
  if (common.config == CommonOptions().config && !present(common.config)) return std::nullopt;
  return load_project(common.config);
}

}  // namespace assize
