#include "lanes/lane.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <assize/json.hpp>
#include <utility>

#include "support/text.hpp"

namespace assize {
namespace {

constexpr Seconds hang_grace = 1.25;
constexpr Seconds restart_glance = 0.005;
constexpr double first_wave = 0.2;  // the share of a round trip that it takes to send
constexpr std::size_t most_crashes_alone = 2;
constexpr std::size_t most_fatal_in_a_row = 10;
constexpr std::size_t longest_reason = 2000;

}  // namespace

Unscored unscored_of(const Answer& answer, Seconds timeout) {
  const std::string text = shortened(trim(answer.text), longest_reason);
  const auto text_or = [&](const char* otherwise) { return text.empty() ? otherwise : text; };
  switch (answer.outcome) {
    case ASSIZE_REPLIED: return {Failure::malformed, "the reply is not UTF-8", {text}};
    case ASSIZE_CUT_OFF: return {Failure::malformed, "the token cap cut the reply off", {text}};
    case ASSIZE_REFUSED: return {Failure::missing, text_or("the judge refused")};
    case ASSIZE_TIMED_OUT:
      return {Failure::timeout,
              fmt::format("no reply in {} s (timeout_seconds){}{}", timeout, text.empty() ? "" : ": ", text)};
    default: return {Failure::provider_error, text_or("the plugin failed and gave no reason")};
  }
}

Lane::Call::~Call() {
  if (!waiter_) return;
  std::erase_if(lane_.waiting_, [&](const auto& entry) { return entry.second == this; });
  std::erase(lane_.finished_, this);
  if (const auto sent = lane_.in_flight_.find(request_.id); sent != lane_.in_flight_.end()) {
    sent->second.call = nullptr;
  }
}

bool Lane::Call::await_ready() {
  std::optional<Unscored> refused = lane_.refusal(*this, lane_.clock_.now());
  if (refused) result_ = std::move(*refused);
  return refused.has_value();
}

void Lane::Call::await_suspend(std::coroutine_handle<> waiter) {
  const Seconds time = lane_.clock_.now();
  if (lane_.waiting_.empty() && lane_.in_flight_.empty() && lane_.failure_.empty())
    lane_.waiting_since_ = time;
  waiter_ = waiter;
  request_.id = 0;
  lane_.waiting_.emplace(rank_, this);
  lane_.dispatch(time);
}

Lane::Lane(Options options, std::unique_ptr<Transport> transport, Clock& clock, Budget& budget,
           Secrets& secrets, Observer& observer)
    : options_(std::move(options)),
      transport_(std::move(transport)),
      clock_(clock),
      budget_(budget),
      secrets_(secrets),
      observer_(observer),
      window_(options_.concurrency, options_.timeout, options_.warm_up),
      pacer_(options_.limits),
      retry_(options_.max_retries, static_cast<std::uint64_t>(clock.now() * 1e9)) {}

std::optional<Unscored> Lane::refusal(const Call& call, Seconds time) const {
  if (stop_reason_) return Unscored{Failure::provider_error, "the lane stopped: " + *stop_reason_};
  if (budget_.spent()) return Unscored{Failure::missing, budget_.refuse()};
  // Now and then one new call goes through, to find out whether the judge is back.
  if (call.has_fallback_ && retry_.down(time) &&
      (call.attempts_.sent_at != 0 || !in_flight_.empty() || time < retry_.next_try())) {
    return Unscored{Failure::provider_error, "the judge is down: " + failure_};
  }
  return std::nullopt;
}

Seconds Lane::room_at() const {
  return window_.opens_at(in_flight_.size(), in_flight_.empty() ? 0 : in_flight_.begin()->second.ticket.time);
}

bool Lane::has_room() const {
  return stop_reason_ || budget_.spent() ||
         (!backlog_ && (retry_.down(clock_.now()) || room_at() <= clock_.now()));
}

// `call` is null for a probe.
Seconds Lane::may_send_at(const Call* call) const {
  const Call* oldest = in_flight_.empty() ? nullptr : in_flight_.begin()->second.call;
  if ((oldest && oldest->suspect_) || (call && call->suspect_ && !in_flight_.empty())) return never;
  // Both orders of a pair go together, even while the lane warms up.
  const bool is_partner = window_.warming_up() && call && oldest && call->rank_ == oldest->rank_ &&
                          in_flight_.size() < options_.concurrency;
  return std::max({pacer_.ready_at(), retry_.paused_until(), is_partner ? 0 : room_at()});
}

// Gives the time at which there may be more to send.
Seconds Lane::dispatch(Seconds time) {
  Seconds next = never;
  bool held = false, wants_probe = false;
  const auto try_send = [&](Call* call) {
    const Seconds at = may_send_at(call);
    held = at > time || !transport_ready();
    if (held) next = std::min(next, at > time ? at : time + restart_glance);
    if (!held) send(call, time);
    return !held;
  };
  for (auto entry = waiting_.begin(); entry != waiting_.end();) {
    Call& call = *entry->second;
    std::optional<Unscored> refused = refusal(call, time);
    bool leaves = refused.has_value();
    if (refused) {
      finish(&call, std::move(*refused));
    } else if (call.due_ > time) {
      next = std::min(next, call.due_);
    } else if (retry_.needs_proof(call.attempts_, time) && budget_.left() != 1U) {  // never the last call
      wants_probe = true;
    } else if (!held && !(wants_probe && retry_.failing())) {
      leaves = try_send(&call);
    }
    entry = leaves ? waiting_.erase(entry) : std::next(entry);
  }
  // Any answer is proof, so a probe is paid for only when no other is likely to come.
  const auto is_probe = [](const auto& entry) { return entry.second.is_probe; };
  if (wants_probe && !held && !stop_reason_ && !budget_.spent() &&
      (in_flight_.empty() || (retry_.failing() && std::ranges::none_of(in_flight_, is_probe)))) {
    try_send(nullptr);
  }
  backlog_ = held || (wants_probe && retry_.failing());
  return next;
}

bool Lane::transport_ready() try {
  restarting_ = !transport_->ready();
  return !restarting_;
} catch (const PluginError& error) {
  stop(secrets_.redact(fmt::format("the plugin cannot be restarted: {}", error.what())));
  return false;
}

void Lane::send(Call* call, Seconds time) {
  Request& request = call ? call->request_ : *probe_;
  if (call) call->attempts_.sent_at = time;
  budget_.spend();
  ++counts_.calls;
  counts_.retries += request.id != 0 ? 1 : 0;
  const Pacer::Ticket ticket = pacer_.sent(time, estimated_tokens(request));
  retry_.sent(time);
  request.id = ticket.number;
  request.timeout_seconds = options_.timeout;
  meter_.sent(ticket.tokens);
  in_flight_.emplace(request.id, Flight{call, !call, ticket, in_flight_.size() + 1});
  transport_->send(request);
}

void Lane::charge(const Flight& flight, const Answer& answer) {
  const Bill bill = meter_.bill(answer, flight.ticket.tokens);
  budget_.pay(bill.cost.value_or(0));
  counts_.add_counts_of({.usage = bill.usage, .cost = bill.cost});  // the call was counted when it was sent
  if (flight.call) flight.call->bill_.add(bill);
}

void Lane::keep_secrets(const Answer& answer) {
  for (const std::string& secret : answer.secrets) secrets_.add(secret);
}

void Lane::count_adaptations(const Answer& reply, const Request& request) {
  for (const std::string& change : reply.adaptations)
    ++counts_.adaptations[secrets_.redact(repaired_utf8(change))][request.metric];
}

void Lane::count_batched(const Bill& bill, bool is_retry) {
  budget_.pay(bill.cost.value_or(0));
  counts_.add_counts_of(
      {.calls = bill.calls, .retries = is_retry ? 1U : 0U, .usage = bill.usage, .cost = bill.cost});
}

void Lane::receive(bool more_may_follow) {
  std::vector<Answer> answers;
  const std::optional<std::string> crash = transport_->receive(answers);
  const Seconds time = clock_.now();
  for (Answer& answer : answers) {
    if (auto entry = in_flight_.extract(answer.id)) settle(entry.mapped(), std::move(answer), time);
  }
  if (crash) recover_from_crash(*crash, time);
  if (!more_may_follow && time >= hung_at()) recover_from_hang(time);
}

void Lane::settle(const Flight& flight, Answer answer, Seconds time) {
  Call* call = flight.call;
  cases_fatal_in_a_row_ = 0;
  if (call) call->suspect_ = false;
  charge(flight, answer);
  keep_secrets(answer);
  const bool is_reply = answer.outcome == ASSIZE_REPLIED && json::is_utf8(answer.text);
  if (!is_reply) answer.text = secrets_.redact(repaired_utf8(answer.text));
  if (answer.outcome > ASSIZE_REFUSED) return settle_failure(flight, answer, time);

  const Seconds sent_at = flight.ticket.time;
  waiting_since_ = time;
  failure_.clear();
  retry_.answered(sent_at);
  // The first wave is spread out, so that a rejection can come back before all of it is sent.
  if (window_.warming_up())
    pacer_.guess(static_cast<double>(concurrency()) / (first_wave * (time - sent_at)));
  window_.answered(flight.load, sent_at, time);
  pacer_.accepted(flight.ticket, static_cast<double>(answer.usage.input_tokens + answer.usage.output_tokens));
  if (call && (!probe_ || estimated_tokens(call->request_) < estimated_tokens(*probe_)))
    probe_ = call->request_;
  if (!is_reply) return finish(call, unscored_of(answer, options_.timeout));
  if (call) count_adaptations(answer, call->request_);
  finish(call, RawReply{std::move(answer.text), repaired_utf8(answer.served_model),
                        repaired_utf8(answer.scoring_adaptation)});
}

void Lane::settle_failure(const Flight& flight, const Answer& answer, Seconds time) {
  if (answer.hint == ASSIZE_RATE_LIMITED) pacer_.rejected(flight.ticket, time);
  if (answer.outcome == ASSIZE_TIMED_OUT && answer.hint != ASSIZE_FINAL) {
    window_.timed_out(flight.load, flight.ticket.time, time);
  } else if (answer.hint != ASSIZE_ADAPTED) {
    window_.failed();
  }

  Call* call = flight.call;
  Unscored unscored = unscored_of(answer, options_.timeout);
  failure_ = unscored.reason;
  if (flight.is_probe) retry_.probe_failed(answer, time);
  const std::optional<Seconds> delay = call ? retry_.failed(answer, call->attempts_, time) : std::nullopt;
  if (const auto cause = retry_.reason_to_stop(answer, time)) stop(*cause + failure_);
  if (!delay || stop_reason_) return finish(call, std::move(unscored));
  observer_.notice(Observer::Level::detail,
                   fmt::format("{}: trying again in {:.2f} s: {}", options_.name, *delay, failure_));
  call->due_ = time + *delay;
  waiting_.emplace(call->rank_, call);
}

Seconds Lane::hung_at() const {
  return in_flight_.empty() ? never : in_flight_.begin()->second.ticket.time + options_.timeout + hang_grace;
}

// A thread cannot be stopped, so all calls in flight go. Only the overdue ones are to blame.
void Lane::recover_from_hang(Seconds time) {
  observer_.notice(
      Observer::Level::warning,
      fmt::format("{}: the plugin hung past timeout_seconds; starting a new worker", options_.name));
  transport_->abandon();
  for (const auto& [id, flight] : std::exchange(in_flight_, {})) {
    charge(flight, {.outcome = ASSIZE_TIMED_OUT});
    if (time >= flight.ticket.time + options_.timeout) {
      settle_failure(flight, {.outcome = ASSIZE_TIMED_OUT, .text = "the plugin hung"}, time);
    } else if (flight.call) {
      waiting_.emplace(flight.call->rank_, flight.call);
    }
  }
}

void Lane::recover_from_crash(const std::string& reason, Seconds time) {
  const bool alone = in_flight_.size() == 1, slows = in_flight_.size() > 1;
  observer_.notice(slows ? Observer::Level::warning : Observer::Level::detail,
                   fmt::format("{}: {}{}", options_.name, reason,
                               slows ? "; asking about its open cases one at a time" : ""));
  for (const auto& [id, flight] : std::exchange(in_flight_, {})) {
    charge(flight, {.outcome = ASSIZE_TIMED_OUT});
    if (flight.call && (!alone || ++flight.call->crashes_alone_ < most_crashes_alone)) {
      flight.call->suspect_ = true;
      waiting_.emplace(flight.call->rank_, flight.call);
    } else if (alone) {
      settle_failure(flight, {.text = reason}, time);
      if (++cases_fatal_in_a_row_ == most_fatal_in_a_row) {
        stop(fmt::format("{} on {} cases in a row", reason, most_fatal_in_a_row));
      }
    }
  }
}

void Lane::stop(const std::string& reason) {
  if (stop_reason_) return;
  stop_reason_ = reason;
  observer_.notice(Observer::Level::error, fmt::format("the lane {} stopped: {}", options_.name, reason));
}

void Lane::finish(Call* call, CallResult result) {
  if (!call) return;
  call->result_ = std::move(result);
  finished_.push_back(call);
}

std::optional<LaneWait> Lane::wait() const {
  using enum LaneWait::Cause;
  const Seconds time = clock_.now();
  if ((waiting_.empty() && in_flight_.empty()) || time - waiting_since_ < 1) return std::nullopt;
  LaneWait wait{options_.name, reply, failure_, time - waiting_since_};
  if (restarting_) {
    wait.cause = restart;
  } else if (const std::optional<Seconds> end = retry_.outage_ends()) {
    wait.cause = outage;
    wait.at_most = std::max(0.0, *end - time);
  } else if (in_flight_.empty()) {
    wait.cause = failure_.empty() || retry_.rate_limited() ? rate_limit : retry;
  } else {
    wait.at_most = std::max(0.0, hung_at() - hang_grace - time);
  }
  return wait;
}

void Lane::turn(std::span<Lane* const> lanes, Seconds longest) {
  if (lanes.empty()) return;
  Clock& clock = lanes.front()->clock_;
  const Seconds start = clock.now();
  Seconds until = start + longest;
  std::vector<pollfd> watched;
  for (Lane* lane : lanes) {
    const bool had_backlog = lane->backlog_;
    const Seconds next = lane->dispatch(start), room = lane->room_at();
    // When room opens, the caller has more cases to bring, and must not be kept waiting.
    const bool has_news = !lane->finished_.empty() || (had_backlog && !lane->backlog_);
    until = std::min({until, has_news ? start : next, room > start ? room : never, lane->hung_at()});
    watched.push_back(lane->transport_->watch());
  }
  clock.wait(watched, until - start);

  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i]->receive((watched[i].revents & POLLIN) != 0);
  for (Lane* lane : lanes) {
    // One at a time, since a resumed task may destroy other calls.
    while (!lane->finished_.empty()) {
      Call* call = lane->finished_.front();
      lane->finished_.pop_front();
      std::exchange(call->waiter_, nullptr).resume();
    }
  }
}

}  // namespace assize
