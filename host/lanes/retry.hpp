// Whether a failed call is tried again, and when a lane gives up altogether.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <string>

#include "lanes/clock.hpp"
#include "lanes/protocol.hpp"

namespace assize {

// One call's past.
struct Attempts {
  std::size_t retries = 0;
  std::size_t rejections = 0;
  std::size_t excused = 0;  // rejections that came of the lane's search for its pace
  std::size_t adaptations = 0;
  std::size_t rejections_seen = 0;  // the lane's count when this call was last rejected
  std::size_t outage = 0;           // the number of the latest one that it met
};

class RetryPolicy {
 public:
  explicit RetryPolicy(std::size_t max_retries) : max_retries_(max_retries) {}

  void succeeded();

  // How long the call waits before its next try; none if it gets none.
  std::optional<Seconds> failed(const Answer& answer, Attempts& attempts, Seconds time);

  // Why no further call should be made, given the failure just passed to `failed`.
  std::optional<std::string> reason_to_stop(const Answer& answer, const std::string& reason,
                                            Seconds time) const;

  // Many calls have failed since the last success, and trying again has not helped.
  bool seems_down() const;

 private:
  // The failures worth a retry since the last success.
  struct Outage {
    std::size_t number = 1;
    Seconds since = never;
    std::size_t calls = 0;
    std::size_t given_up = 0;
    std::size_t turned_away = 0;  // given up without having been served
  };

  bool excuse_rejection(Attempts& attempts);
  bool waits_out_closure(const Answer& answer, Seconds time) const;
  bool never_admitted(const Answer& answer) const;

  std::size_t max_retries_;
  bool ever_succeeded_ = false;
  std::size_t rejections_ = 0;
  Outage outage_;
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace assize
