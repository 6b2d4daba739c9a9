// Messages on a stream, each packed behind its length.
#pragma once

#include <assize/plugin.h>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "support/packing.hpp"

namespace assize {

// The worker's end of its socket. Standard output stays free for whatever a plugin prints.
inline constexpr int worker_descriptor = 3;

// The most that the host takes from a worker at once.
inline constexpr std::size_t max_answer_frame = 2 * ASSIZE_MAX_REPLY_BYTES;

void append_frame(std::string& out, const auto& message) {
  const std::size_t start = out.size();
  Packer{out}(std::uint32_t{}, message);
  const auto size = static_cast<std::uint32_t>(out.size() - start - sizeof(std::uint32_t));
  std::memcpy(&out[start], &size, sizeof size);
}

class FrameReader {
 public:
  explicit FrameReader(std::size_t max_frame = std::numeric_limits<std::uint32_t>::max())
      : max_frame_(max_frame) {}

  // One read. False at the end of the stream.
  bool fill(int descriptor);
  void add(std::string_view bytes);

  // The next whole frame, valid until more is added. Throws Unpacker::Error for one over the limit.
  std::optional<std::string_view> next();

 private:
  std::size_t max_frame_;
  // Not on the stack, where each of a worker's threads would come to hold one.
  std::string piece_ = std::string(65536, '\0');
  std::string buffer_;
  std::size_t consumed_ = 0;
};

}  // namespace assize
