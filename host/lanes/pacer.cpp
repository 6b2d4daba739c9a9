#include "lanes/pacer.hpp"

#include <algorithm>

namespace assize {
namespace {

constexpr double headroom = 0.95;
constexpr std::uint64_t fewest_to_measure = 8;
constexpr int most_vain_cuts = 3;
constexpr Seconds shortest_pause = 0.02;
constexpr Seconds longest_pause = 1;

// A timer fires late; without this slack each delay would lower the rate.
constexpr Seconds slack = 0.005;

void occupy(Seconds& free_at, Seconds time, Seconds span) {
  free_at = std::max(free_at, time - slack) + span;
}

}  // namespace

Seconds Pacer::ready_at() const { return std::max({requests_free_at_, tokens_free_at_, paced_until_}); }

Pacer::Ticket Pacer::sent(Seconds time, double estimated_tokens) {
  if (sent_ == 0) measuring_from_.ticket.time = time;
  occupy(paced_until_, time, 1 / rate_);
  occupy(requests_free_at_, time, 60 / limits_.requests_per_minute.value_or(never));
  occupy(tokens_free_at_, time, 60 * estimated_tokens / limits_.tokens_per_minute.value_or(never));
  return {++sent_, time, estimated_tokens};
}

void Pacer::accepted(const Ticket& ticket, double used_tokens) {
  if (used_tokens > 0) {
    tokens_free_at_ += 60 * (used_tokens - ticket.tokens) / limits_.tokens_per_minute.value_or(never);
  }
  if (ticket.number <= slowed_at_) return;
  pause_ = 0;
  const double calm = static_cast<double>(++accepted_since_) / 50;
  rate_ *= 1 + std::min(0.001 + 0.002 * calm * calm, 0.02);
}

void Pacer::rejected(const Ticket& ticket, Seconds time, Seconds asked_wait) {
  ++rejections_;
  const bool follows_rejection = last_rejected_ != 0 && ticket.number == last_rejected_ + 1;
  last_rejected_ = std::max(last_rejected_, ticket.number);
  if (ticket.number <= slowed_at_) return;

  const auto span = static_cast<double>(ticket.number) - static_cast<double>(measuring_from_.ticket.number);
  const double taken = span - static_cast<double>(rejections_ - measuring_from_.rejections);
  if (taken >= fewest_to_measure) {
    adopt(taken / std::max(ticket.time - measuring_from_.ticket.time, slack));
    measuring_from_ = {ticket, rejections_};
  }
  slowed_at_ = sent_;
  accepted_since_ = 0;

  // Rejected again after slowing: the provider is closed for now, and the whole lane waits.
  Seconds wait = 1 / rate_;
  if (follows_rejection || rate_ == never) {
    if (rejections_ < sent_) pause_ = std::clamp(2 * pause_, shortest_pause, longest_pause);
    wait = std::max({wait, asked_wait, pause_});
  }
  paced_until_ = std::max(paced_until_, time + wait);
}

void Pacer::adopt(double measured) {
  // A provider that rejects at random does so at any pace, and slowing for it would end in a standstill.
  const bool in_vain = measured < headroom * measured_;
  vain_cuts_ = in_vain ? vain_cuts_ + 1 : 0;
  if (!in_vain) measured_before_cuts_ = measured;
  measured_ = measured;
  rate_ = headroom * measured;
  if (vain_cuts_ == most_vain_cuts) {
    rate_ = 2 * measured_before_cuts_;
    measured_ = 0;
  }
}

}  // namespace assize
