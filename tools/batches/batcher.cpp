#include "batches/batcher.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "core/lookup.hpp"
#include "records/formats.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::uintptr_t address_of(const Question& question) { return reinterpret_cast<std::uintptr_t>(&question); }

WorkItem item_for(const Batches::Query& query) {
  return {query.shown.facts->position, address_of(query.question)};
}

Batches::Delivery delivery_of(WorkItem item, const Batches::Query& query) {
  const bool shared =
      item.position != query.shown.facts->position || item.question != address_of(query.question);
  if (auto* reply = std::get_if<WorkItem::Reply>(&*item.outcome))
    return {RawReply{std::move(reply->text), std::move(reply->served_model), std::move(reply->adaptation)},
            item.bill, shared};
  return {std::get<Unscored>(std::move(*item.outcome)), item.bill, shared};
}

}  // namespace

Batcher::Batcher(Judges& judges, Options options)
    : judges_(judges),
      observer_(judges.observer()),
      options_(std::move(options)),
      whole_budget_(judges.budget().cost_left()),
      ledger_(options_.store, observer_) {
  for (const LaneFacts& lane : judges.lane_facts()) {
    if (lane.status == LaneStatus::ran) desk_of(judges.named(lane.name));
  }
  const Descriptor lock = ledger_.lock();
  for (const std::string& id : options_.forgotten) forget_batch(id);
  for (const NotedBatch& batch : ledger_.batches()) tidy(batch);
}

Batcher::~Batcher() {
  try {
    report_open_batches();
  } catch (const std::exception& error) {
    observer_.notice(Observer::Level::warning, error.what());
  }
}

void Batcher::forget_used_replies() {
  for (Desk& desk : desks_) {
    for (const NotedBatch& batch : desk.courier.collected()) report_unused(desk.courier, batch);
  }
  worklist_.each_finished([this](std::span<const Ticket> tickets) { ledger_.mark_used(tickets); });
  ledger_.leave();
}

bool Batcher::affords(double calls, double cost) const {
  Outlay all = promises_.total();
  for (const Desk& desk : desks_) {
    // Until that call is back, nothing is known of what a request costs.
    for (const auto& [metric, learning] : desk.learning) all.cost = learning.out.empty() ? all.cost : never;
  }
  return judges_.budget().exceeds(all.calls + calls, all.cost + cost);
}

Ticket Batcher::ticket_of(const Digest& key, std::span<const std::string> rejected) const {
  Hasher hasher;
  hasher.field("collection", std::to_string(options_.collections == Collections::repeat ? collections_ : 0))
      .field("key", key.view());
  for (const std::string& reply : rejected) hasher.field("rejected", reply);
  return hasher.finish().hex().substr(0, ticket_digits);
}

std::size_t Batcher::desk_of(Judge& judge) {
  const auto known =
      std::ranges::find(desks_, &judge, [](const Desk& desk) { return &desk.courier.judge(); });
  if (known != desks_.end()) return static_cast<std::size_t>(known - desks_.begin());
  const JudgeConfig& config = judge.config();
  Desk& desk = desks_.emplace_back(Desk{{judge, ledger_, observer_}, contains(options_.live, config.name)});
  if (options_.submits && !desk.is_live && !desk.courier.terms() && !desk.courier.is_stopped()) {
    observer_.notice(
        Observer::Level::warning,
        fmt::format("{} is called live, since the plugin {} has no batches", config.name, config.adapter));
  }
  desk.is_live = desk.is_live || !desk.courier.terms();
  return desks_.size() - 1;
}

bool Batcher::has_delivery(const Digest& key) {
  const Ticket ticket = ticket_of(key, {});
  if (const std::optional<WorkItem> item = worklist_.find(ticket); item && item->outcome) return true;
  const std::optional<Order> order = ledger_.find(ticket);
  return order && order->state != Order::State::waiting;
}

bool Batcher::goes_live(Learning& learning, const Ticket& ticket) {
  if (!options_.submits || judges_.budget().spent()) return true;
  if (learning.is_over() || !learning.out.empty()) return false;
  learning.out = ticket;
  ++learning.calls;
  return true;
}

Batches::Route Batcher::route(const Query& query) {
  Judge& judge = query.question.judge;
  const std::size_t number = desk_of(judge);
  Desk& desk = desks_[number];
  const Ticket ticket = ticket_of(query.key, query.rejected);
  WorkItem item = worklist_.find(ticket).value_or(item_for(query));
  if (item.outcome) return delivery_of(std::move(item), query);

  const std::optional<Order> order = ledger_.find(ticket);
  if (order && order->state == Order::State::answered_live) {
    const json::Value kept = json::parse(order->content);
    item.outcome = WorkItem::Reply{kept.at("text").as_string(), kept.at("served_model").as_string(),
                                   kept.at("adaptation").as_string()};
    item.bill = judge.at_full_price(1, from_json<Usage>(kept.at("usage")));
    judge.lane()->count_batched(item.bill, false);
    if (!query.rejected.empty()) judge.count_repair();
    worklist_.put(ticket, item);
    return delivery_of(std::move(item), query);
  }
  const bool has_begun = order || item.bill.calls > 0 || query.shown.account->paid.calls > 0;
  if (!starts_cases_ && !has_begun) return Delivery{Unscored{Failure::missing, judges_.budget().refuse()}};
  const bool has_result = order && order->state == Order::State::fetched && desk.courier.terms();
  if ((desk.is_live && !has_result) || desk.courier.is_stopped()) return Live();
  if (item.listed_in_round == round_) return Later();
  if (!order && goes_live(desk.learning[query.request.metric], ticket)) return Live();

  item.listed_in_round = round_;
  worklist_.put(ticket, item);
  list_.pack(Listed{number, ticket, !query.rejected.empty(), query.request});
  ++listed_;
  const double prompt = estimated_tokens(query.request);
  promises_.add(judge, query.request.metric, prompt, desk.courier.terms()->price_share, order.has_value());
  for (const auto& [later, requests] : judges_after(judge, query.request.metric, judges_)) {
    const Desk& its = desks_[desk_of(*later)];
    promises_.foresee(*later, requests, prompt, its.is_live ? 1 : its.courier.terms()->price_share);
  }
  return Later();
}

void Batcher::keep(const Query& query, const Delivery& delivery) {
  Judge& judge = query.question.judge;
  Learning& learning = desks_[desk_of(judge)].learning[query.request.metric];
  const Ticket ticket = ticket_of(query.key, query.rejected);
  if (learning.out == ticket) learning.out.clear();

  WorkItem item = worklist_.find(ticket).value_or(item_for(query));
  item.bill.add(delivery.bill);
  if (const auto* reply = std::get_if<RawReply>(&delivery.result)) {
    learning.has_reply = true;
    item.outcome = WorkItem::Reply{reply->text, reply->served_model, reply->adaptation};
    promises_.count_reply(judge, query.request.metric, estimated_tokens(query.request));
    const Secrets& secrets = judge.lane()->secrets();
    if (options_.submits && !judge.identity().files_changed()) {
      ledger_.add_live_reply(ticket,
                             json::dump(json::Object{{"text", secrets.redact(reply->text)},
                                                     {"served_model", secrets.redact(reply->served_model)},
                                                     {"adaptation", secrets.redact(reply->adaptation)},
                                                     {"usage", to_json(item.bill.usage)}}));
    }
  } else if (delivery.bill.calls > 0) {
    item.outcome = std::get<Unscored>(delivery.result);
  } else {
    return;  // the lane turned it down, so what the ledger has for it was not used
  }
  worklist_.put(ticket, item);
}

}  // namespace assize
