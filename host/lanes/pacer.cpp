#include "lanes/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assize {
namespace {

constexpr std::uint64_t fewest_to_measure = 8;
constexpr std::uint64_t most_doomed_at_first = 48;
constexpr std::uint64_t long_climb = 50;
constexpr Seconds long_enough_for_a_lock_out = 10;
constexpr Seconds shortest_pause = 0.02;
constexpr Seconds longest_pause = 1;

// A timer fires late; without this slack each delay would lower the rate.
constexpr Seconds slack = 0.005;

void occupy(Seconds& free_at, Seconds time, Seconds span) {
  free_at = std::max(free_at, time - slack) + span;
}

}  // namespace

Seconds Pacer::ready_at() const { return std::max({requests_free_at_, tokens_free_at_, paced_until_}); }

void Pacer::spread(std::uint64_t calls, Seconds span) {
  spread_until_ = sent_ + calls;
  spread_gap_ = span / static_cast<double>(calls);
}

Pacer::Ticket Pacer::sent(Seconds time, double estimated_tokens) {
  if (sent_ == 0) measuring_from_.ticket.time = time;
  occupy(paced_until_, time, std::max(1 / rate_, sent_ < spread_until_ ? spread_gap_ : 0));
  occupy(requests_free_at_, time, 60 / limits_.requests_per_minute.value_or(never));
  occupy(tokens_free_at_, time, 60 * estimated_tokens / limits_.tokens_per_minute.value_or(never));
  return {++sent_, time, estimated_tokens};
}

// A guess, such as a lock-out leaves behind, may be far too low.
bool Pacer::hurrying() const { return basis_ == Basis::guessed && accepted_since_ > fewest_to_measure; }

void Pacer::accepted(const Ticket& ticket, double used_tokens) {
  if (used_tokens > 0) {
    tokens_free_at_ += 60 * (used_tokens - ticket.tokens) / limits_.tokens_per_minute.value_or(never);
  }
  if (ticket.number <= slowed_at_) return;
  const double calm = static_cast<double>(++accepted_since_) / 50;
  rate_ *= hurrying() ? 1.2 : 1 + std::min(0.001 + 0.002 * calm * calm, 0.02);
}

void Pacer::rejected(const Ticket& ticket, Seconds time, Seconds asked_wait) {
  ++rejections_;
  // Answers overtake one another, and this one may belong before the span that is being measured.
  if (ticket.number < measuring_from_.ticket.number) ++measuring_from_.rejections;
  const bool follows_another = ticket.number == last_rejected_ + 1;
  last_rejected_ = std::max(last_rejected_, ticket.number);
  if (ticket.number <= slowed_at_) return;

  rejected_in_a_row_ = follows_another ? rejected_in_a_row_ + 1 : 1;
  const double rate_before = rate_;
  const bool had_climbed = accepted_since_ > long_climb && std::isfinite(rate_);
  const bool measured = slow_down(ticket, time - ticket.time);
  // During a long climb a bucket may have overflowed, which makes the measurement too low. So the rate falls
  // only a little, unless the provider turns out to be closed.
  if (measured) measured_rate_ = rate_;
  if (rejected_in_a_row_ > 2 || asked_wait > longest_pause) {
    rate_ = std::min(rate_, std::exchange(measured_rate_, never));
  } else if (measured && had_climbed) {
    rate_ = std::max(rate_, 0.75 * rate_before);
  }
  const Seconds wait = pause(asked_wait);
  paced_until_ = std::max(paced_until_, time + wait);
  // A long closure says when the provider opens, and nothing about its pace while it is open.
  if (measured && wait > longest_pause) measuring_from_.ticket.time += wait;
}

// False while too few calls have been accepted to measure a rate.
bool Pacer::slow_down(const Ticket& ticket, Seconds round_trip) {
  const bool hurried = hurrying();
  slowed_at_ = sent_;
  accepted_since_ = 0;
  if (hurried) {  // the allowance went unused on the way up, so measuring starts here
    measuring_from_ = {ticket, rejections_};
    basis_ = Basis::tested;
    rate_ /= 1.2;
    return false;
  }
  const auto span = static_cast<double>(ticket.number - measuring_from_.ticket.number);
  const double taken = span - static_cast<double>(rejections_ - measuring_from_.rejections);
  const Seconds elapsed = std::max(ticket.time - measuring_from_.ticket.time, slack);
  if (taken < fewest_to_measure) {
    // Still, the rate is under this bound, and there is no use in many doomed calls at once.
    const double bound = std::max(fewest_to_measure / elapsed, 0.25 / round_trip);
    if (!has_taken_nothing() && bound < rate_) {
      rate_ = bound;
      if (basis_ == Basis::measured) basis_ = Basis::guessed;
    }
    return false;
  }
  const double measured = taken / elapsed;
  // Before the first rejection, and in a lock-out, time passes that says nothing of the provider's rate.
  const bool is_first = measuring_from_.ticket.number == 0;
  const bool spans_a_lock_out = elapsed > long_enough_for_a_lock_out && measured < decline_.level / 2;
  basis_ = is_first || spans_a_lock_out ? Basis::guessed : Basis::measured;
  measuring_from_ = {ticket, rejections_};

  rate_ = std::clamp(0.96 * rate_, 0.97 * measured, 1.04 * measured);

  // A provider that rejects at random does so at any pace, and slowing for it would end in a standstill.
  if (keeps_declining(measured)) {
    rate_ = 2 * decline_.from;
    decline_ = {decline_.from, decline_.from, 0, 0};
  }
  return true;
}

bool Pacer::keeps_declining(double measured) {
  if (measured < 0.75 * decline_.level) {
    decline_ = {decline_.from, measured, decline_.steps + 1, 0};
  } else if (measured > decline_.from || ++decline_.steady == 16) {
    decline_ = {measured, measured, 0, 0};
  }
  return decline_.steps == 3;
}

// Rejected again after slowing, the provider is closed for now, and the whole lane waits. Retry-After counts
// in whole seconds, so a wait of exactly one may stand for far less: a few probes find out.
Seconds Pacer::pause(Seconds asked_wait) const {
  const bool may_be_rounded_up = asked_wait == 1 && rejected_in_a_row_ < 5 && !has_taken_nothing();
  if (rejected_in_a_row_ == 1 && asked_wait <= longest_pause && !has_taken_nothing()) return 0;
  if (asked_wait > 0 && !may_be_rounded_up) return asked_wait;
  if (has_taken_nothing() && sent_ < most_doomed_at_first) return 0;  // there is no pace to find
  return std::min(std::ldexp(shortest_pause, std::min(rejected_in_a_row_, 10) - 1), longest_pause);
}

}  // namespace assize
