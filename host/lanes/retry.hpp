// Whether a failed call is tried again, when a lane waits out an outage, and when it gives up.
//
// A failure may be the case's or the judge's, and only an answer to another call tells which. So a call's
// last try waits for such an answer. If no other call brings one, the lane sends a probe: a request that the
// judge has answered before. If that fails too, it is an outage, whose failures count against no call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <random>
#include <string>

#include "lanes/clock.hpp"
#include "lanes/protocol.hpp"

namespace assize {

// What a failure calls for, live or in a batch. An adaptation is counted here, and costs no retry.
enum class RetryKind { none, adapted, unchanged };
RetryKind retry_kind_for(const Answer& failure, std::size_t& adaptations);

// One call's past.
struct Attempts {
  std::size_t retries = 0;
  std::size_t excused = 0;  // failures that cost no retry, outside an outage
  std::size_t adaptations = 0;
  std::size_t rejections_seen = 0;  // the lane's count when this call was last rejected
  Seconds named_wait = 0;           // by that rejection
  bool overtaken = false;           // it waited that long, and other calls took the allowance
  Seconds failed_at = -never;
  Seconds sent_at = 0;
};

class RetryPolicy {
 public:
  RetryPolicy(std::size_t max_retries, std::uint64_t seed) : max_retries_(max_retries), jitter_(seed) {}

  void sent(Seconds time);
  void answered(Seconds sent_at);

  // How long the call waits before its next try; none if it gets none.
  std::optional<Seconds> failed(const Answer& answer, Attempts& attempts, Seconds time);
  void probe_failed(const Answer& answer, Seconds time);

  // Why no further call should be made, given the failure just reported, whose reason is to follow this text.
  std::optional<std::string> reason_to_stop(const Answer& answer, Seconds time) const;

  // Whether the call must wait for the judge to answer another.
  bool needs_proof(const Attempts& attempts, Seconds time) const;

  // While calls keep failing they go one at a time, ever less often.
  bool failing() const { return streak_.failures > 1; }
  Seconds next_try() const { return std::max(streak_.next_try, held_until_); }
  Seconds paused_until() const { return pauses() ? next_try() : held_until_; }

  // Whether a case that has a fallback should go there at once.
  bool down(Seconds time) const;
  bool rate_limited() const { return streak_.rejected; }
  std::optional<Seconds> outage_ends() const;

 private:
  // The failures since the last answer.
  struct Streak {
    Seconds since = never;
    std::size_t failures = 0;
    std::size_t calls = 0;
    std::size_t given_up = 0;
    bool is_outage = false;
    bool rejected = false;  // the latest one
    Seconds next_try = 0;
  };

  void extend_streak(const Answer& answer, bool holds_lane, Seconds time);
  bool has_answered() const { return answered_up_to_ > -never; }
  bool can_probe() const { return has_answered() && max_retries_ > 0; }
  bool pauses() const { return max_retries_ > 0 && (has_answered() || streak_.rejected); }

  std::size_t max_retries_;
  std::size_t rejections_ = 0;
  Seconds answered_up_to_ = -never;  // when the newest of the answered calls was sent
  Seconds last_outage_ = -never;     // when a probe last failed
  Seconds held_until_ = 0;           // as the provider asked
  Streak streak_;
  std::minstd_rand jitter_;
};

}  // namespace assize
