// Builds a project from the options of `grade`.
#pragma once

#include "cli/commands.hpp"

namespace assize {

// It has one metric, and reads a case by Assize's own column names. Throws SetupError.
Project project_for_grade(const CommonOptions& common, const GradeOptions& options);

}  // namespace assize
