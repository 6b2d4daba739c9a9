// The part of a Python function's command that differs between machines, and so is not in the fingerprint.
#pragma once

#include <vector>

#include "grading/adapter.hpp"
#include "support/files.hpp"

namespace assize {

// Gives a function's command its interpreter, and the files that the fingerprint covers: it scores nothing
// once it has loaded other local code. The settings of any other judge come back as they are.
std::vector<CheckedSetting> on_this_machine(std::vector<CheckedSetting> settings, const JudgeConfig& judge,
                                            const fs::path& root);

}  // namespace assize
