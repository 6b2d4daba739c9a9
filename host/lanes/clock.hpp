#pragma once

#include <chrono>
#include <limits>

namespace assize {

// Spans of time, and moments on the steady clock.
using Seconds = double;

inline constexpr Seconds never = std::numeric_limits<Seconds>::infinity();

inline Seconds now() {
  return std::chrono::duration<Seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace assize
