// One judge's calls: queued, paced, sent, timed and retried. Nothing else retries.
#pragma once

#include <coroutine>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "core/run_facts.hpp"
#include "lanes/budget.hpp"
#include "lanes/meter.hpp"
#include "lanes/pacer.hpp"
#include "lanes/retry.hpp"
#include "lanes/secrets.hpp"
#include "lanes/transport.hpp"
#include "lanes/window.hpp"
#include "support/observer.hpp"

namespace assize {

// Valid UTF-8, and not redacted, since that could change how it is read. Redact whatever is kept or shown.
struct RawReply {
  std::string text;
  std::string served_model;
  std::string adaptation;
};

using CallResult = std::variant<Unscored, RawReply>;

// For an answer that is no usable reply. Its text must be valid and redacted.
Unscored unscored_of(const Answer& answer, Seconds timeout);

class Lane {
 public:
  struct Options {
    std::string name;
    Seconds timeout = 600;
    std::size_t max_retries = 3;
    std::size_t concurrency = 16;
    Pacer::Limits limits;
    bool warm_up = false;
    std::optional<Prices> prices;
  };

  // `co_await` it for the CallResult. Calls of a lower rank go first. One that `has_fallback` does not wait
  // for a judge that is down. It may be destroyed at any time before its lane; a late answer is then dropped.
  class Call {
   public:
    Call(Lane& lane, Request& request, std::size_t rank, bool has_fallback)
        : lane_(lane), request_(request), rank_(rank), has_fallback_(has_fallback) {}
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    bool await_ready();
    void await_suspend(std::coroutine_handle<> waiter);
    CallResult await_resume() { return std::move(result_); }
    const Bill& bill() const { return bill_; }  // retries included

   private:
    friend Lane;

    Lane& lane_;
    Request& request_;  // the lane sets its id and timeout
    std::size_t rank_;
    bool has_fallback_;
    std::coroutine_handle<> waiter_;  // set while the lane knows of this call
    CallResult result_;
    Bill bill_;
    Attempts attempts_;
    Seconds due_ = 0;
    bool suspect_ = false;  // it was in flight in a crash, so it now goes alone
    std::size_t crashes_alone_ = 0;
  };

  Lane(Options options, std::unique_ptr<Transport> transport, Clock& clock, Budget& budget, Secrets& secrets,
       Observer& observer);

  // Whether a new call would be sent, or turned down, without waiting behind others.
  bool has_room() const;

  std::size_t concurrency() const { return options_.concurrency; }
  const Secrets& secrets() const { return secrets_; }
  const LaneFacts& counts() const { return counts_; }  // its retries include probes
  const std::optional<std::string>& stop_reason() const { return stop_reason_; }

  // None unless it has had work and no answer for a second.
  std::optional<LaneWait> wait() const;

  void dismiss() { transport_->dismiss(); }
  void stop(const std::string& reason);

  // Batches go through the lane's worker, which has learnt the server's dialect, and onto its bill.
  Transport* idle_transport() { return in_flight_.empty() ? transport_.get() : nullptr; }
  Meter& meter() { return meter_; }
  void keep_secrets(const Answer& answer);
  void count_adaptations(const Answer& reply, const Request& request);
  void count_batched(const Bill& bill, bool is_retry);

  // Sends what may be sent, waits up to `longest` for anything to happen, and resumes the finished calls.
  // The lanes must share a clock.
  static void turn(std::span<Lane* const> lanes, Seconds longest);

 private:
  struct Flight {
    Call* call;  // null for a probe, or once the call is destroyed
    bool is_probe;
    Pacer::Ticket ticket;
    std::size_t load;
  };

  std::optional<Unscored> refusal(const Call& call, Seconds time) const;
  Seconds room_at() const;
  Seconds may_send_at(const Call* call) const;
  Seconds dispatch(Seconds time);
  bool transport_ready();
  void send(Call* call, Seconds time);
  void receive(bool more_may_follow);
  void charge(const Flight& flight, const Answer& answer);
  void settle(const Flight& flight, Answer answer, Seconds time);
  void settle_failure(const Flight& flight, const Answer& answer, Seconds time);
  Seconds hung_at() const;
  void recover_from_hang(Seconds time);
  void recover_from_crash(const std::string& reason, Seconds time);
  void finish(Call* call, CallResult result);

  Options options_;
  std::unique_ptr<Transport> transport_;
  Clock& clock_;
  Budget& budget_;
  Secrets& secrets_;
  Observer& observer_;
  Window window_;
  Pacer pacer_;
  RetryPolicy retry_;
  Meter meter_{options_.prices};
  LaneFacts counts_{.cost = options_.prices ? std::optional(0.0) : std::nullopt};
  std::optional<std::string> stop_reason_;
  std::optional<Request> probe_;  // the smallest request that the judge has answered
  std::size_t cases_fatal_in_a_row_ = 0;
  bool backlog_ = false;  // a call is due, and could not be sent
  bool restarting_ = false;
  Seconds waiting_since_ = 0;
  std::string failure_;  // the latest, if no answer has come since

  std::multimap<std::size_t, Call*> waiting_;  // by rank
  std::map<std::uint64_t, Flight> in_flight_;  // by id, so the oldest first
  std::deque<Call*> finished_;
};

}  // namespace assize
