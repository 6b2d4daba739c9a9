#include "lanes/retry.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>

namespace assize {
namespace {

constexpr Seconds first_backoff = 0.5;
constexpr Seconds longest_backoff = 8;
constexpr Seconds longest_wait = 600;
constexpr std::size_t most_adaptations = 8;
constexpr std::size_t most_excused = 12;
constexpr std::size_t most_turned_away = 64;

}  // namespace

void RetryPolicy::succeeded() {
  ever_succeeded_ = true;
  turned_away_ = 0;
  rejected_since_.reset();
}

// While a working lane looks for its pace, any call may be rejected. That must not use up its retries.
bool RetryPolicy::excuse_rejection(Attempts& attempts) {
  const bool others_too = rejections_ > attempts.rejections_seen;
  attempts.rejections_seen = ++rejections_;
  return others_too && ever_succeeded_ && max_retries_ > 0 && attempts.excused++ < most_excused;
}

std::optional<Seconds> RetryPolicy::failed(const Answer& answer, Attempts& attempts, Seconds time) {
  if (answer.hint == ASSIZE_ADAPTED && attempts.adaptations++ < most_adaptations) return 0;
  const bool rejected = answer.hint == ASSIZE_RATE_LIMITED;
  const bool unserved = rejected || answer.hint == ASSIZE_UNREACHABLE;
  if (!unserved && answer.hint != ASSIZE_TRANSIENT) return std::nullopt;
  if (rejected) rejected_since_ = rejected_since_.value_or(time);

  const Seconds backoff = std::min(first_backoff * std::exp2(attempts.retries), longest_backoff);
  if (!(rejected && excuse_rejection(attempts)) && attempts.retries++ >= max_retries_) {
    turned_away_ += unserved && max_retries_ > 0 ? 1 : 0;
    return std::nullopt;
  }
  if (answer.wait_seconds > 0) return answer.wait_seconds;
  return backoff * std::uniform_real_distribution(0.75, 1.0)(jitter_);
}

std::optional<std::string> RetryPolicy::reason_to_stop(const Answer& answer, const std::string& reason,
                                                       Seconds time) const {
  if (answer.hint == ASSIZE_HOPELESS) return reason;
  if (answer.wait_seconds > longest_wait) {
    return fmt::format("the provider asks for a wait of {:.0f} minutes: {}", answer.wait_seconds / 60,
                       reason);
  }
  if (answer.hint == ASSIZE_RATE_LIMITED && time - rejected_since_.value_or(time) > 2 * longest_wait) {
    return "the provider has rejected every call for 20 minutes: " + reason;
  }
  if (turned_away_ >= most_turned_away) {
    return fmt::format("{} cases in a row were turned away on every try: {}", turned_away_, reason);
  }
  return std::nullopt;
}

}  // namespace assize
