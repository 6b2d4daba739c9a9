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

// The fewest calls whose failures, with no success between, speak of the provider and not of those cases.
constexpr std::size_t few_calls = 3;
constexpr std::size_t several_calls = 16;
constexpr std::size_t many_calls = 32;

constexpr Seconds longest_lock_out = 65;  // limits are mostly by the minute
constexpr Seconds longest_absence = 20;

}  // namespace

void RetryPolicy::succeeded() {
  ever_succeeded_ = true;
  outage_ = {.number = outage_.number + 1};
}

bool RetryPolicy::seems_down() const { return outage_.calls >= many_calls && outage_.given_up > 0; }

bool RetryPolicy::never_admitted(const Answer& answer) const {
  return answer.hint == ASSIZE_RATE_LIMITED && !ever_succeeded_ && outage_.calls >= several_calls &&
         max_retries_ > 0;
}

// A provider that is closed to every call, by a limit or for a restart, is given time to open again.
bool RetryPolicy::waits_out_closure(const Answer& answer, Seconds time) const {
  const Seconds patience = answer.hint == ASSIZE_RATE_LIMITED ? longest_lock_out : longest_absence;
  return never_admitted(answer) || (ever_succeeded_ && outage_.calls >= few_calls && max_retries_ > 0 &&
                                    time - outage_.since < patience);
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
  attempts.rejections += rejected ? 1 : 0;
  outage_.since = std::min(outage_.since, time);
  outage_.calls += std::exchange(attempts.outage, outage_.number) != outage_.number ? 1 : 0;

  Seconds backoff = std::min(first_backoff * std::exp2(attempts.retries), longest_backoff);
  if (unserved && waits_out_closure(answer, time)) {
    backoff = std::clamp((time - outage_.since) / 2, first_backoff, longest_backoff / 2);
  } else if (!(rejected && excuse_rejection(attempts)) && attempts.retries++ >= max_retries_) {
    // One quick failure says little, but a whole timeout does.
    outage_.given_up += max_retries_ > 0 || answer.outcome == ASSIZE_TIMED_OUT ? 1 : 0;
    outage_.turned_away += unserved && max_retries_ > 0 ? 1 : 0;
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
  const Seconds closed_for = time - outage_.since;
  if (closed_for > 2 * longest_wait && (answer.hint == ASSIZE_RATE_LIMITED || seems_down())) {
    return "every call has failed for 20 minutes: " + reason;
  }
  if (never_admitted(answer) && answer.wait_seconds <= 1 && closed_for > longest_absence) {
    return "the provider has rejected every call from the first: " + reason;
  }
  if (outage_.turned_away >= most_turned_away) {
    return fmt::format("{} cases in a row were turned away on every try: {}", outage_.turned_away, reason);
  }
  return std::nullopt;
}

}  // namespace assize
