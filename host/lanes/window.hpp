#pragma once

#include <cstddef>
#include <optional>

#include "lanes/clock.hpp"

namespace assize {

// How many calls may be in flight. A server that queues its work answers later the more it is given, so the
// window is the load at which answers would still come well inside the timeout.
class Window {
 public:
  // With `warm_up`, one case goes first, so that the rest find the provider's prefix cache filled and the
  // plugin knowing which parameters the model takes.
  Window(std::size_t most, Seconds timeout, bool warm_up);

  bool admits(std::size_t in_flight, Seconds time) const;
  Seconds next_growth(Seconds time) const;
  bool warming_up() const { return warming_up_; }

  // `load` counts the calls that were in flight once this one was sent.
  void sent(Seconds time);
  void answered(std::size_t load, Seconds latency);
  void timed_out(std::size_t load);
  void failed();

 private:
  std::size_t doublings(Seconds time) const;

  std::size_t most_;
  Seconds timeout_;
  std::size_t size_;
  bool warming_up_;
  std::optional<Seconds> first_sent_;
  Seconds quickest_ = never;
};

}  // namespace assize
