#include "console/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include "console/events.hpp"
#include "console/printable.hpp"
#include "support/text.hpp"

namespace assize::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("assize", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    // On a terminal, a message first wipes the progress bar.
    made.set_pattern(isatty(STDERR_FILENO) ? "\r\x1b[K%l: %v" : "%l: %v");
    return made;
  }();
  return instance;
}

void write(spdlog::level::level_enum level, std::string_view message) {
  if (!logger().should_log(level)) return;
  const std::string text = printable(message, Lines::keep);
  if (!events::enabled()) return logger().log(level, spdlog::string_view_t(text));
  const spdlog::string_view_t name = spdlog::level::to_string_view(level);
  events::send("log", {{"level", std::string(name.begin(), name.end())}, {"message", text}});
}

}  // namespace

void set_verbose(bool verbose) { logger().set_level(verbose ? spdlog::level::debug : spdlog::level::info); }
bool verbose() { return logger().should_log(spdlog::level::debug); }

void debug(std::string_view message) { write(spdlog::level::debug, message); }
void info(std::string_view message) { write(spdlog::level::info, message); }
void warn(std::string_view message) { write(spdlog::level::warn, message); }
void error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace assize::log
