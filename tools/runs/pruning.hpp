#pragma once

#include <cstddef>

#include "support/files.hpp"
#include "support/observer.hpp"

namespace assize {

struct Pruned {
  std::size_t removed = 0;
  std::size_t kept = 0;
};

// Drops the replies that no run has used within `days`.
Pruned prune_store(const fs::path& file, std::size_t days, Observer& observer);

}  // namespace assize
