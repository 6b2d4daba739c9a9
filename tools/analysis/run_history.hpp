// The runs that some paths name, with the shards of each merged.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/merged_run.hpp"

namespace assize {

struct RunHistory {
  std::vector<MergedRun> runs;          // the shards of one run are one
  std::vector<std::string> unfinished;  // the paths that hold no finished run
  std::vector<std::string> repeated;    // and those whose evidence is in another
};

// A path is a run folder, or has run folders somewhere under it. Throws SetupError if one is absent, if a run
// was altered, or if there is no run at all.
RunHistory history_of(std::span<const fs::path> paths);

// Each path, or the run folders under it. Unfinished ones are kept, so that opening them says what is wrong.
std::vector<fs::path> run_folders_in(std::span<const fs::path> paths);

// Each path is a run folder. The runs keep the order in which they are first named.
std::vector<MergedRun> named_runs(std::span<const fs::path> folders);

std::string run_name(const MergedRun& run);  // its folder as given, or that of its first shard

}  // namespace assize
