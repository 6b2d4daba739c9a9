#include "console/events.hpp"

#include <unistd.h>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"

namespace assize::events {
namespace {

bool is_enabled = false;

}  // namespace

void enable() { is_enabled = true; }
bool enabled() { return is_enabled; }

void send(std::string_view kind, json::Object members) {
  if (!is_enabled) return;
  json::Value event = json::Object{{"event", std::string(kind)}};
  for (json::Member& member : members) event.set(member.key, std::move(member.value));
  const std::string line = repaired_utf8(json::dump(event)) + "\n";

  static std::mutex writing;
  static bool has_reader = true;  // only a first signal lets the command save its work
  const std::lock_guard lock(writing);
  if (!write_all(STDERR_FILENO, line) && errno == EPIPE && std::exchange(has_reader, false))
    std::raise(SIGTERM);
}

}  // namespace assize::events
