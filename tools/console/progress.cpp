#include "console/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "console/events.hpp"
#include "console/figures.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_cells = 16;
constexpr std::string_view wipe_line = "\r\x1b[K";

std::string bar(std::size_t done, std::size_t total) {
  std::string cells;
  for (std::size_t i = 1; i <= bar_cells; ++i) cells += i * total <= done * bar_cells ? "█" : "░";
  return cells;
}

// A model takes some seconds to reply, and a paced lane is idle between calls.
bool is_ordinary(const LaneWait& wait) {
  return wait.waited < (wait.cause == LaneWait::Cause::reply ? 10 : 2);
}

std::string describe_wait(const LaneWait& wait) {
  constexpr std::array awaited{"a reply", "a retry", "the rate limit", "an outage to end",
                               "its plugin to restart"};
  std::string text = fmt::format("{} has waited {} for {}", wait.lane, duration(std::floor(wait.waited)),
                                 awaited.at(static_cast<std::size_t>(wait.cause)));
  if (wait.at_most) text += fmt::format(" (at most {} more)", duration(*wait.at_most));
  if (!wait.failure.empty()) text += ": " + printable(shortened(wait.failure, 200));
  return text;
}

}  // namespace

std::string describe_progress(const Progress& counts, double seconds) {
  const std::size_t total = counts.total;
  std::string text = fmt::format("{}/{} ({}%)", with_commas(counts.done), with_commas(total),
                                 counts.done * 100 / std::max<std::size_t>(total, 1));
  // In place of the figures, which a wait makes wrong and for which a terminal has no room.
  for (const LaneWait& wait : counts.waits) {
    if (!is_ordinary(wait)) text += "; " + describe_wait(wait);
  }
  if (!std::ranges::all_of(counts.waits, is_ordinary)) return text;

  // Stored evidence comes at once, and would promise too early an end.
  const double rate = static_cast<double>(counts.done - std::min(counts.done, counts.reused)) / seconds;
  if (rate > 0) {
    const double left = static_cast<double>(total - std::min(total, counts.done)) / rate;
    text += fmt::format(", {:.{}f}/s, {} left", rate, rate < 10 ? 1 : 0, duration(left));
  }
  if (counts.unscored > 0) text += fmt::format(", {} unscored", with_commas(counts.unscored));
  if (counts.cost) text += ", cost " + money(*counts.cost);
  if (counts.reused > 0) text += fmt::format(", {} reused", with_commas(counts.reused));
  return text;
}

ProgressDisplay::ProgressDisplay()
    : next_due_(started_ + (terminal_.interactive || events::enabled() ? 300ms : 10s)) {}

ProgressDisplay::~ProgressDisplay() {
  if (drawn_) write_all(STDERR_FILENO, wipe_line);
}

bool ProgressDisplay::announces_new_wait(const Progress& counts) {
  bool is_new = false;
  for (const LaneWait& wait : counts.waits) {
    if (is_ordinary(wait)) continue;
    Clock::time_point& quiet_until = announced_[{wait.lane, wait.cause}];
    is_new |= Clock::now() >= quiet_until;
    quiet_until = Clock::now() + 1min;
  }
  return is_new;
}

void ProgressDisplay::update(const Progress& counts) {
  const Clock::time_point now = Clock::now();
  const bool is_last_event = events::enabled() && counts.done == counts.total;
  if (!announces_new_wait(counts) && now < next_due_ && !is_last_event) return;
  const Clock::duration elapsed = now - started_;
  const std::string text = describe_progress(counts, std::chrono::duration<double>(elapsed).count());
  if (events::enabled()) {
    events::send("progress", {{"done", counts.done},
                              {"total", counts.total},
                              {"reused", counts.reused},
                              {"unscored", counts.unscored},
                              {"cost", counts.cost},
                              {"text", text}});
    next_due_ = now + 200ms;
  } else if (terminal_.interactive) {
    const bool has_bar = std::ranges::all_of(counts.waits, is_ordinary);
    const std::string line =
        shortened(has_bar ? bar(counts.done, counts.total) + " " + text : text, terminal_.width - 1);
    write_all(STDERR_FILENO, fmt::format("\r{}\x1b[K", line));
    drawn_ = true;
    next_due_ = now + 100ms;
  } else {
    write_all(STDERR_FILENO, fmt::format("Judged {}\n", text));
    // Lines thin out, yet come often enough for CI systems that end a silent job.
    next_due_ = now + std::clamp<Clock::duration>(elapsed / 2, 10s, 2min);
  }
}

}  // namespace assize
