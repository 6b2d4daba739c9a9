#pragma once

#include <cstddef>
#include <string_view>

// Each target defines this. A crash, a hang, an exception that escapes or a broken promise is a finding.
void exercise(std::string_view input);

// Aborts, naming the promise, unless it holds.
void promise(bool holds, const char* what);

// Gives the next piece of `content` at each call, and an empty one at the end.
inline auto pieces_of(std::string_view content, std::size_t piece_bytes) {
  return [content, piece_bytes]() mutable {
    const std::string_view piece = content.substr(0, piece_bytes);
    content.remove_prefix(piece.size());
    return piece;
  };
}
