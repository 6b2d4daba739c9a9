#pragma once

#include <string_view>

#include "project/toml_entry.hpp"

namespace assize {

// False for what is more likely a secret than the name of the environment variable that holds one.
bool could_name_variable(std::string_view text);

// Throws SetupError for a key of `table` that tries to do what no configuration may: hold a secret, or grant
// the authority that only `assize approve` records.
void refuse_secrets_and_authority(const TomlEntry& table);

}  // namespace assize
