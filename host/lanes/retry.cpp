#include "lanes/retry.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>

namespace assize {
namespace {

constexpr Seconds first_backoff = 0.5;
constexpr Seconds longest_backoff = 8;
constexpr Seconds shortest_gap = 0.02;
constexpr Seconds longest_gap = 20;
constexpr Seconds shortest_outage = 3;  // that is worth a fallback, whose scores put a gate in doubt
constexpr Seconds longest_outage = 600;
constexpr Seconds longest_closed_from_the_first = 20;
constexpr Seconds longest_rate_window = 65;  // limits are mostly by the minute
constexpr std::size_t most_retries_unproven = 3;
constexpr std::size_t several_calls = 8;
constexpr std::size_t most_adaptations = 8;
constexpr std::size_t most_excused = 12;

// A judge that has never answered cannot be probed, so only the number of failing calls shows that it is
// down.
constexpr std::size_t few_calls = 3;
constexpr std::size_t many_calls = 32;
constexpr std::size_t most_unserved = 64;

bool may_pass(const Answer& failure) {
  return failure.hint == ASSIZE_TRANSIENT || failure.hint == ASSIZE_UNREACHABLE ||
         failure.hint == ASSIZE_RATE_LIMITED;
}

}  // namespace

RetryKind retry_kind_for(const Answer& failure, std::size_t& adaptations) {
  if (failure.hint == ASSIZE_ADAPTED && adaptations++ < most_adaptations) return RetryKind::adapted;
  return may_pass(failure) ? RetryKind::unchanged : RetryKind::none;
}

void RetryPolicy::sent(Seconds time) {
  if (failing()) streak_.next_try = time + std::clamp((time - streak_.since) / 2, shortest_gap, longest_gap);
}

void RetryPolicy::answered(Seconds sent_at) {
  answered_up_to_ = std::max(answered_up_to_, sent_at);
  streak_ = {};
}

void RetryPolicy::extend_streak(const Answer& answer, bool holds_lane, Seconds time) {
  streak_.since = std::min(streak_.since, time);
  streak_.rejected = answer.hint == ASSIZE_RATE_LIMITED;
  if (++streak_.failures == 2) sent(time);
  // Retry-After counts in whole seconds, so a wait of exactly one may stand for far less.
  if (pauses() && (holds_lane || (failing() && answer.wait_seconds != 1))) {
    held_until_ = std::max(held_until_, time + answer.wait_seconds);
  }
}

void RetryPolicy::probe_failed(const Answer& answer, Seconds time) {
  if (!may_pass(answer)) return answered(time);
  extend_streak(answer, false, time);
  streak_.is_outage = true;
  last_outage_ = time;
}

std::optional<Seconds> RetryPolicy::failed(const Answer& answer, Attempts& attempts, Seconds time) {
  const RetryKind kind = retry_kind_for(answer, attempts.adaptations);
  if (kind != RetryKind::unchanged) return kind == RetryKind::adapted ? std::optional(0.0) : std::nullopt;
  const bool rejected = answer.hint == ASSIZE_RATE_LIMITED;

  // Under a limit on tokens, small calls would starve a large one. Rejected twice, it makes them wait.
  extend_streak(answer, rejected && attempts.rejections_seen > 0, time);
  const Seconds failed_before = std::exchange(attempts.failed_at, time);
  streak_.calls += failed_before < streak_.since ? 1 : 0;
  streak_.is_outage |= rejected && !has_answered() && streak_.calls >= few_calls && max_retries_ > 0;

  // A rejection is not the case's fault if other calls share it, or if it names another wait than the last
  // one did, which shows that others have used the allowance.
  const Seconds named_before = std::exchange(attempts.named_wait, rejected ? answer.wait_seconds : 0);
  attempts.overtaken = named_before > 0 && attempts.named_wait > 0 && attempts.named_wait != named_before &&
                       attempts.excused < most_excused;
  const bool shared =
      rejected && can_probe() && (attempts.overtaken || rejections_ > attempts.rejections_seen);
  if (rejected) attempts.rejections_seen = ++rejections_;
  const bool met_outage = attempts.retries > 0 && failed_before <= last_outage_;
  if (streak_.is_outage) {
    attempts.retries = 0;
  } else if ((shared || met_outage) && attempts.excused++ < most_excused) {
    if (met_outage) attempts.retries = 1;
  } else if (attempts.retries++ >= max_retries_) {
    // One quick failure says little, but a whole timeout does.
    streak_.given_up += max_retries_ > 0 || answer.outcome == ASSIZE_TIMED_OUT ? 1 : 0;
    return std::nullopt;
  }
  if (answer.wait_seconds > 0) return answer.wait_seconds;
  const Seconds backoff = first_backoff * std::exp2(std::max<std::size_t>(attempts.retries, 1) - 1);
  return std::min(backoff, longest_backoff) * std::uniform_real_distribution(0.75, 1.0)(jitter_);
}

bool RetryPolicy::needs_proof(const Attempts& attempts, Seconds time) const {
  if (!can_probe()) return false;
  const bool unproven = attempts.failed_at > answered_up_to_ && !attempts.overtaken;
  // Every other try is a real call, since a probe may take all that a tight limit allows.
  if (streak_.is_outage) return unproven && streak_.failures % 2 == 0;
  // An early probe keeps a long row of bad cases from slowing the lane. A rate limit soon ends by itself.
  if (streak_.calls >= several_calls && !streak_.rejected) return true;
  return unproven && (attempts.retries >= std::min(max_retries_, most_retries_unproven) ||
                      time - attempts.sent_at > longest_rate_window);
}

bool RetryPolicy::down(Seconds time) const {
  if (streak_.is_outage) return time >= streak_.since + shortest_outage;
  return !can_probe() && streak_.calls >= many_calls && streak_.given_up > 0;
}

std::optional<Seconds> RetryPolicy::outage_ends() const {
  if (!streak_.is_outage) return std::nullopt;
  return streak_.since + longest_outage;
}

std::optional<std::string> RetryPolicy::reason_to_stop(const Answer& answer, Seconds time) const {
  if (answer.hint == ASSIZE_HOPELESS) return "";
  const Seconds lasted = time - streak_.since;
  const bool whole_lane = streak_.is_outage || (!can_probe() && streak_.calls >= few_calls);
  if (whole_lane && lasted >= longest_outage) return "every call has failed for 10 minutes: ";
  if (answer.wait_seconds + (whole_lane ? lasted : 0) > longest_outage + 1) {
    return fmt::format("the provider asks for a wait of {:.0f} s: ", answer.wait_seconds);
  }
  if (streak_.is_outage && !has_answered() && answer.wait_seconds <= 1 &&
      lasted > longest_closed_from_the_first) {
    return "the provider has rejected every call from the first: ";
  }
  if (streak_.given_up >= most_unserved && answer.hint != ASSIZE_TRANSIENT && !has_answered()) {
    return fmt::format("{} cases in a row failed on every try: ", streak_.given_up);
  }
  return std::nullopt;
}

}  // namespace assize
