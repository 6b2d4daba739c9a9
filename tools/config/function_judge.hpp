// `function = "judge.py:name"`, which stands for a persistent command that serves a Python function.
#pragma once

#include "config/toml_entry.hpp"
#include "project/config.hpp"

namespace assize {

// Another adapter may have a setting of that name for its own use.
bool names_function(const TomlEntry& table);

// Sets the adapter, its settings and the defaults that differ from a command's.
void read_function(const TomlEntry& table, JudgeConfig& judge);

}  // namespace assize
