#include "adapters/function_command.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstdlib>

#include "grading/judge_files.hpp"
#include "support/error.hpp"

namespace assize {

std::vector<CheckedSetting> on_this_machine(std::vector<CheckedSetting> settings, const JudgeConfig& judge,
                                            const fs::path& root) {
  if (!judge.function_file) return settings;
  const JudgeFiles covered = find_judge_files(judge, settings, root);
  const auto is_command = [](const CheckedSetting& setting) { return setting.declared.name == "command"; };
  CheckedSetting& command = *std::ranges::find_if(settings, is_command);
  if (std::error_code absent; !fs::is_regular_file(root / *judge.function_file, absent)) {
    throw SetupError(
        command.place,
        fmt::format("function names \"{}\", which is not a file. Paths start from this file's folder.",
                    *judge.function_file));
  }
  // Links are not resolved: a virtual environment is known by the path of its link to the interpreter.
  if (const char* named = std::getenv("ASSIZE_PYTHON"); named && *named)
    command.items.front() = fs::path(named).has_parent_path() ? fs::absolute(named).string() : named;
  command.items.insert(command.items.end(), covered.near.begin(), covered.near.end());
  command.items.insert(command.items.end(), covered.far.begin(), covered.far.end());
  return settings;
}

}  // namespace assize
