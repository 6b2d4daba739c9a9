// The files that a judge's settings name, and the code that those load. Nothing is run to find them.
#pragma once

#include <set>
#include <vector>

#include "grading/adapter.hpp"
#include "support/files.hpp"

namespace assize {

// Paths start from the project's folder, unless they were written in full and lie outside it.
struct JudgeFiles {
  std::set<fs::path> near;  // reached without leaving the project, or named in `depends`
  std::set<fs::path> far;   // the others, of which the first version of Assize knew nothing
  bool has_code = false;    // a command names a script or a program
};

// Throws SetupError when a setting must name a file and does not.
JudgeFiles find_judge_files(const JudgeConfig& judge, const std::vector<CheckedSetting>& settings,
                            const fs::path& root);

}  // namespace assize
