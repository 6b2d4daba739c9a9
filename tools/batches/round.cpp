// One round of the Batcher: submit what is listed, wait, and read the results.
#include <fmt/core.h>
#include <algorithm>

#include "batches/batcher.hpp"
#include "console/figures.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// What one round leaves of a budget goes to the next. This little is not worth another wait.
constexpr double least_budget_share = 0.01;

void report_wait(const Courier& courier, Seconds waited, Observer& observer) {
  const auto [batches, requests, done, failure] = courier.waiting();
  if (batches == 0) return;
  observer.notice(
      Observer::Level::info,
      fmt::format("{}: waiting for {} batch{}; {} of {} done after {}{}{}", courier.judge().config().name,
                  batches, batches == 1 ? "" : "es", with_commas(done), counted(requests, "request"),
                  duration(waited), failure.empty() ? "" : "; cannot reach them: ", failure));
}

}  // namespace

void Batcher::run_round() try {
  if (observer_.wants_to_stop()) return;
  // The progress bar would stand still, so it goes.
  observer_.judging_ended();
  observer_.judging_started();
  for (Lane* lane : judges_.lanes()) {
    while (!lane->idle_transport()) {  // a grader has dropped a call
      pause_for(0, observer_);
      Lane::turn({&lane, 1}, 0.1);
    }
  }

  const Budget& budget = judges_.budget();
  const bool was_full = promises_.total().cost >= budget.cost_left().value_or(never);
  submit_listed();
  await_batches();
  read_results();

  if (was_full && *budget.cost_left() < least_budget_share * *whole_budget_) starts_cases_ = false;
  promises_.clear();
  for (Desk& desk : desks_) {
    for (auto& [metric, learning] : desk.learning) learning.out.clear();
    if (!desk.courier.is_stopped()) pause_for(desk.courier.rests_until() - now(), observer_);
  }
  list_ = {};
  listed_ = 0;
  ++round_;
} catch (const Interrupted&) {
  observer_.notice(Observer::Level::detail, "left the batches running");
}

void Batcher::each_listed(const std::function<void(const Listed&, Courier&)>& visit) {
  Spool::Offset offset = 0;
  for (std::size_t left = listed_; left > 0; --left, offset = list_.after(offset)) {
    const auto listed = unpack<Listed>(list_.read(offset));
    visit(listed, desks_[listed.desk].courier);
  }
}

// The budget has already decided which cases are on the list.
void Batcher::submit_listed() {
  const Descriptor lock = ledger_.lock();
  for (Desk& desk : desks_) desk.courier.start_round();
  Budget& budget = judges_.budget();
  each_listed([&](const Listed& listed, Courier& courier) {
    if (const std::optional<Order> order = ledger_.find(listed.ticket)) {
      if (order->state == Order::State::waiting) courier.await(order->label);
      return;
    }
    Desk& desk = desks_[listed.desk];
    if (!options_.submits || desk.is_live || !desk.learning[listed.request.metric].is_over()) return;
    if (!courier.has_room() || budget.left() == 0U) return;
    budget.spend();
    if (std::optional<Answer> failure = courier.add(listed.ticket, listed.request))
      settle(listed, std::move(*failure));
  });
  for (Desk& desk : desks_) desk.courier.submit();
}

// Polls thin out to one a minute, and lines to one in two minutes, which keeps a CI job alive.
void Batcher::await_batches() {
  const auto is_waiting = [](const Desk& desk) { return desk.courier.waiting().batches > 0; };
  const Seconds start = now();
  Seconds next_report = start;
  for (bool first = true; std::ranges::any_of(desks_, is_waiting); first = false) {
    if (!first) pause_for(std::clamp((now() - start) / 2, 0.2, 60.0), observer_);
    const Descriptor lock = ledger_.lock();
    for (Desk& desk : desks_) desk.courier.poll();
    if (now() < next_report || std::ranges::none_of(desks_, is_waiting)) continue;
    for (const Desk& desk : desks_) report_wait(desk.courier, now() - start, observer_);
    if (first) {
      observer_.notice(Observer::Level::info,
                       options_.submits
                           ? "a batch can take 24 hours. If you stop this command, the batches go on, "
                             "and the same command collects them."
                           : "an earlier command submitted these, and they are paid for. To pay "
                             "again for answers now, use --live JUDGE.");
    }
    next_report = now() + std::clamp((now() - start) / 2, 10.0, 100.0);
  }
}

void Batcher::read_results() {
  std::vector<Ticket> failed;
  std::vector<const Courier*> crashed;
  each_listed([&](const Listed& listed, Courier& courier) {
    std::optional<Order> order = ledger_.find(listed.ticket);
    if (!order || order->state != Order::State::fetched || std::ranges::count(crashed, &courier) > 0) return;
    std::optional<Answer> answer = courier.read(listed.request, std::move(order->content));
    if (!answer) crashed.push_back(&courier);
    if (!answer || !settle(listed, std::move(*answer))) failed.push_back(listed.ticket);
  });
  ledger_.forget(failed);  // a failure is never reused
}

// True for a reply. A failure that may pass gets no outcome, so it is listed again.
bool Batcher::settle(const Listed& listed, Answer answer) {
  const Courier& courier = desks_[listed.desk].courier;
  Judge& judge = courier.judge();
  Lane& lane = *judge.lane();
  WorkItem item = worklist_.find(listed.ticket).value();
  Bill bill = lane.meter().bill(answer, estimated_tokens(listed.request));
  if (bill.cost) *bill.cost *= courier.terms()->price_share;
  lane.count_batched(bill, item.bill.calls > 0);
  item.bill.add(bill);

  const bool is_reply = answer.outcome == ASSIZE_REPLIED;
  if (is_reply) {
    item.outcome = WorkItem::Reply{std::move(answer.text), repaired_utf8(answer.served_model),
                                   repaired_utf8(answer.scoring_adaptation)};
    lane.count_adaptations(answer, listed.request);
    promises_.count_reply(judge, listed.request.metric, estimated_tokens(listed.request));
    if (listed.is_repair) judge.count_repair();
  } else {
    const bool has_failed = answer.outcome > ASSIZE_REFUSED;
    if (has_failed && answer.hint == ASSIZE_HOPELESS) lane.stop(answer.text);
    const RetryKind kind = has_failed ? retry_kind_for(answer, item.adaptations) : RetryKind::none;
    const bool again = kind == RetryKind::adapted ||
                       (kind == RetryKind::unchanged && item.retries++ < judge.config().max_retries);
    if (!again) item.outcome = unscored_of(answer, judge.config().timeout_seconds);
  }
  worklist_.put(listed.ticket, item);
  return is_reply;
}

}  // namespace assize
