#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <utility>

#include "console/terminal.hpp"
#include "support/observer.hpp"

namespace assize {

// On standard error: events, a bar on a terminal, or sparse plain lines; nothing for a quick run.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();  // wipes the bar

  // Cheap enough to call on every turn of the loop.
  void update(const Progress& counts);

 private:
  using Clock = std::chrono::steady_clock;

  // A wait is shown at once, unless the same lane waited for the same reason in the last minute.
  bool announces_new_wait(const Progress& counts);

  std::map<std::pair<std::string, LaneWait::Cause>, Clock::time_point> announced_;
  Terminal terminal_ = Terminal::standard_error();
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_due_;
  bool drawn_ = false;
};

// Such as "1,200/5,000 (24%), 40/s, 1 min 35 s left, 3 unscored, cost 0.42", or
// "1,200/5,000 (24%); main has waited 40 s for an outage to end (at most 9 min 20 s more): HTTP 503".
std::string describe_progress(const Progress& counts, double seconds);

}  // namespace assize
