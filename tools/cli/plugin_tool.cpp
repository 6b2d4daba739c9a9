#include "cli/plugin_tool.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include <vector>

#include "adapters/describe_plugin.hpp"
#include "adapters/discovery.hpp"
#include "console/refusal.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

using Words = std::vector<char*>;

// Removes the first word that is no option, and gives it. Of the common options only --config has a value.
std::string take_word(Words& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string word = words[at];
    if (word == "--config") ++at;
    if (word.starts_with('-')) continue;
    words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
    return word;
  }
  return "";
}

// An installation without assize-plugin can still fail a plugin that does not load.
void refuse_unless_loadable(const fs::path& plugin) try {
  if (std::error_code absent; fs::is_regular_file(plugin, absent)) describe_plugin(plugin, ".");
} catch (const PluginError& error) {
  throw Refusal(fmt::format("{} is broken: {}", plugin.string(), error.what()));
}

}  // namespace

void exec_plugin_tool_if_named(int argc, char** argv) {
  Words words(argv + std::min(argc, 1), argv + argc);
  if (take_word(words) != "plugin") return;
  std::string command = take_word(words);
  if (std::ranges::none_of(plugin_tool_commands, [&](const auto& known) { return command == known.first; }))
    return;

  std::string tool = executable_path().parent_path() / "assize-plugin";
  if (!present(tool)) {
    if (command == "check") refuse_unless_loadable(take_word(words));
    throw SetupError({tool}, fmt::format("`assize plugin {}` needs this program, which the offline archive "
                                         "leaves out. Use a full installation, as docs/install.md says.",
                                         command));
  }
  words.insert(words.begin(), {tool.data(), command.data()});
  words.push_back(nullptr);
  ::execv(tool.c_str(), words.data());
  throw_file_error(tool, "start the program");
}

}  // namespace assize
