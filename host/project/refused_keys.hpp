#pragma once

#include "project/toml_entry.hpp"

namespace assize {

// Throws SetupError for a key of `table` that tries to do what no configuration may: hold a secret, or grant
// the authority that only `assize approve` records.
void refuse_secrets_and_authority(const TomlEntry& table);

}  // namespace assize
