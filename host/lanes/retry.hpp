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
  std::size_t excused = 0;  // rejections that were the lane's fault, not this call's
  std::size_t adaptations = 0;
  std::size_t rejections_seen = 0;  // the lane's count when this call was last rejected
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

 private:
  bool excuse_rejection(Attempts& attempts);

  std::size_t max_retries_;
  bool ever_succeeded_ = false;
  std::size_t rejections_ = 0;
  std::size_t turned_away_ = 0;  // calls since the last success that ran out of tries without being served
  std::optional<Seconds> rejected_since_;
  std::minstd_rand jitter_{std::random_device()()};
};

}  // namespace assize
