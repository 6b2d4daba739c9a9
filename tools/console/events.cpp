#include "console/events.hpp"

#include <poll.h>
#include <unistd.h>
#include <mutex>
#include <thread>
#include <utility>

#include "console/interrupt.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize::events {
namespace {

bool is_enabled = false;

// No event may be due for hours, as while a batch is awaited, so a failed write would tell too late.
void interrupt_when_reader_goes() {
  pollfd hang_up{.fd = STDERR_FILENO, .events = 0, .revents = 0};
  if (TEMP_FAILURE_RETRY(::poll(&hang_up, 1, -1)) == 1) interrupt_once();
}

}  // namespace

void enable() {
  if (!std::exchange(is_enabled, true)) std::thread(interrupt_when_reader_goes).detach();
}

bool enabled() { return is_enabled; }

void send(std::string_view kind, json::Object members) {
  if (!is_enabled) return;
  json::Value event = json::Object{{"event", std::string(kind)}};
  for (json::Member& member : members) event.set(member.key, std::move(member.value));
  const std::string line = repaired_utf8(json::dump(event)) + "\n";

  static std::mutex writing;
  const std::lock_guard lock(writing);
  write_all(STDERR_FILENO, line);
}

}  // namespace assize::events
