#include "lanes/frames.hpp"

#include <unistd.h>
#include <cerrno>
#include <utility>

namespace assize {

bool FrameReader::fill(int descriptor) {
  const ssize_t size = ::read(descriptor, piece_.data(), piece_.size());
  if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR);
  add({piece_.data(), static_cast<std::size_t>(size)});
  return true;
}

void FrameReader::add(std::string_view bytes) { buffer_.erase(0, std::exchange(consumed_, 0)).append(bytes); }

std::optional<std::string_view> FrameReader::next() {
  const std::string_view rest = std::string_view(buffer_).substr(consumed_);
  if (rest.size() < sizeof(std::uint32_t)) return std::nullopt;
  const auto size = unpack<std::uint32_t>(rest);
  if (size > max_frame_) throw Unpacker::Error();
  if (rest.size() - sizeof size < size) return std::nullopt;
  consumed_ += sizeof size + size;
  return rest.substr(sizeof size, size);
}

}  // namespace assize
