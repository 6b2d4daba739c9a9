#pragma once

#include <cstdint>
#include <optional>

#include "lanes/clock.hpp"

namespace assize {

// When the next call may be sent. It keeps to the configured limits, and finds the provider's own: between
// two rejections the provider's allowance was used up at both ends, so what it accepted meanwhile is its
// rate. The pacer falls a little below that, then probes upwards, ever faster while nothing is rejected.
class Pacer {
 public:
  struct Limits {
    std::optional<double> requests_per_minute;
    std::optional<double> tokens_per_minute;
  };

  struct Ticket {
    std::uint64_t number = 0;
    Seconds time = 0;
    double tokens = 0;
  };

  explicit Pacer(Limits limits) : limits_(limits) {}

  Seconds ready_at() const;

  // Spreads the next `calls` over `span`, so that a rejection can come back before all of them are out.
  void spread(std::uint64_t calls, Seconds span);

  Ticket sent(Seconds time, double estimated_tokens);
  void accepted(const Ticket& ticket, double used_tokens);  // 0 when unknown
  void rejected(const Ticket& ticket, Seconds time, Seconds asked_wait);

 private:
  struct Mark {
    Ticket ticket;
    std::uint64_t rejections = 0;
  };

  bool has_taken_nothing() const { return rejections_ == sent_; }
  bool hurrying() const;
  bool slow_down(const Ticket& ticket, Seconds round_trip);
  bool keeps_declining(double measured);
  Seconds pause(Seconds asked_wait) const;

  Limits limits_;
  Seconds requests_free_at_ = 0;
  Seconds tokens_free_at_ = 0;

  double rate_ = never;  // calls a second
  double measured_rate_ = never;
  Seconds paced_until_ = 0;
  std::uint64_t spread_until_ = 0;  // a call's number
  Seconds spread_gap_ = 0;
  std::uint64_t sent_ = 0;
  std::uint64_t rejections_ = 0;
  Mark measuring_from_;
  std::uint64_t slowed_at_ = 0;      // calls up to this number were sent before the last slowing
  std::uint64_t last_rejected_ = 0;  // the number of the latest call that was rejected
  int rejected_in_a_row_ = 0;
  std::uint64_t accepted_since_ = 0;
  // A guess is tested once, by raising it quickly until a call is rejected.
  enum class Basis { measured, guessed, tested } basis_ = Basis::measured;

  // A real limit measures much the same each time, or steps to a new level and stays there.
  struct Decline {
    double from = 0;
    double level = 0;
    int steps = 0;
    int steady = 0;
  } decline_;
};

}  // namespace assize
