// The executable assize-plugin does all of `assize plugin` but `list`, which keeps archives and signatures
// out of the host.
#pragma once

#include <array>
#include <utility>

namespace assize {

inline constexpr std::array plugin_tool_commands{std::pair("new", "Write a starter plugin in C++ or C"),
                                                 std::pair("check", "Run the conformance suite on a plugin"),
                                                 std::pair("pack", "Make a signed bundle of a plugin"),
                                                 std::pair("install", "Verify a bundle and install it"),
                                                 std::pair("remove", "Remove an installed plugin")};

// Replaces this process with assize-plugin if the arguments name one of those commands.
void exec_plugin_tool_if_named(int argc, char** argv);

}  // namespace assize
