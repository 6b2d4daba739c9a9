// A worker's end of its socket. Any thread may use it.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "lanes/frames.hpp"
#include "support/files.hpp"

namespace assize {

// Set once the host has hung up or died, which cancels every call.
inline std::atomic<bool> host_gone = false;

class HostSocket {
 public:
  void send(const auto& message) {
    send_soon(message);
    flush();
  }

  // Messages that go together cost one write, and wake the host once.
  void send_soon(const auto& message) {
    constexpr std::size_t most_held = 65536;
    std::unique_lock lock(writing_);
    append_frame(unsent_, message);
    if (unsent_.size() < most_held) return;
    lock.unlock();
    flush();
  }

  void flush() {
    const std::scoped_lock lock(writing_);
    write_all(worker_descriptor, unsent_);
    unsent_.clear();
  }

  // None once the host has hung up. `before_reading` may wait for the socket in a way of its own.
  template <class Message>
  std::optional<Message> receive(void (*before_reading)() = [] {}) {
    const std::scoped_lock lock(reading_);
    while (true) {
      if (const auto frame = reader_.next()) return unpack<Message>(*frame);
      before_reading();
      if (!reader_.fill(worker_descriptor)) return std::nullopt;
    }
  }

 private:
  std::mutex writing_;
  std::string unsent_;
  std::mutex reading_;
  FrameReader reader_;
};

}  // namespace assize
