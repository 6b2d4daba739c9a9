#include "engine/collect.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>

namespace assize {
namespace {

// Cases that wait for a retry or a fallback leave room in their lane; this bounds how many may pile up.
constexpr std::size_t open_cases_a_slot = 4;

// A stop rule takes results in order. Beyond this many past a slow case, calls might well be wasted.
constexpr std::size_t look_ahead_a_slot = 8;

// Stored cases finish at once; after this many the lanes get their turn.
constexpr std::size_t longest_burst = 256;

constexpr Seconds longest_turn = 0.1;

// An assignment under way.
struct Feed {
  Assignment& work;
  std::size_t number;
  std::deque<std::size_t> again;  // started before the last round of batches, so they go first
  std::deque<std::size_t> awaiting_batch;
  std::size_t started = 0;
  std::size_t open = 0;
  std::size_t observed = 0;                 // by the stop rule
  std::map<std::size_t, Evidence> waiting;  // for their turn with it

  const Grader& grader() const { return *work.metric.grader; }
  std::size_t next() const { return again.empty() ? started : again.front(); }
  bool exhausted() const { return work.stopped || next() == work.positions.size(); }

  bool can_start() const {
    const Lane* lane = grader().leading_lane();
    if (!lane) return true;
    const std::size_t slots = lane->concurrency();
    return lane->has_room() && open < open_cases_a_slot * slots &&
           (!work.stop_rule || started - observed < look_ahead_a_slot * slots);
  }

  void observe(std::size_t index, const Evidence& evidence) {
    if (!work.stop_rule || work.stopped) return;
    waiting.emplace(index, evidence);
    while (!work.stopped && !waiting.empty() && waiting.begin()->first == observed) {
      work.stopped = work.stop_rule->observe(waiting.extract(observed++).mapped());
    }
  }
};

class Collection {
 public:
  Collection(Asker& asker, const Dataset& dataset, std::span<Assignment> assignments,
             const Heuristics& heuristics, const RowHandler& on_row)
      : asker_(asker), judges_(asker.judges()), dataset_(dataset), heuristics_(heuristics), on_row_(on_row) {
    for (Assignment& work : assignments) {
      feeds_.push_back({work, feeds_.size()});
      progress_.total += work.positions.size();
    }
    for (Feed& feed : feeds_) enqueue(feed);
  }

  void run() {
    Observer& observer = judges_.observer();
    observer.judging_started();
    if (asker_.batches()) asker_.batches()->start_collection();
    while (!observer.wants_to_stop()) {
      bool more_at_once = false;
      for (auto& [lane, queue] : queues_) more_at_once |= start_cases(lane, queue);
      std::erase_if(queues_, [](const auto& entry) { return entry.second.empty(); });
      if (open_.empty() && (queues_.empty() || !affords(0))) {
        if (run_round()) continue;
        break;
      }
      asker_.turn(more_at_once ? 0 : longest_turn);
      std::erase_if(open_, [&](OpenCase& open) { return deliver_if_done(open); });
      observer.progress(progress());
    }
    asker_.commit();
    const bool stopped = observer.wants_to_stop();
    observer.judging_ended();
    if (stopped) throw Interrupted();
  }

 private:
  using Queue = std::map<std::size_t, Feed*>;  // by the rank of each one's next case

  struct OpenCase {
    Feed* feed;
    std::size_t index;
    std::unique_ptr<Account> account;
    Task<Row> task;
  };

  Progress progress() const {
    Progress so_far = progress_;
    for (const Lane* lane : judges_.lanes()) {
      if (lane->counts().cost) so_far.cost = so_far.cost.value_or(0) + *lane->counts().cost;
      if (std::optional<LaneWait> wait = lane->wait()) so_far.waits.push_back(std::move(*wait));
    }
    return so_far;
  }

  // Queues the cases that awaited it. False when no case is left.
  bool run_round() {
    queues_.clear();
    for (Feed& feed : feeds_) {
      for (const std::size_t index : std::exchange(feed.awaiting_batch, {})) feed.again.push_back(index);
      std::ranges::sort(feed.again);
      enqueue(feed);
    }
    asker_.commit();
    if (!queues_.empty()) asker_.batches()->run_round();
    return !queues_.empty();
  }

  // A spent budget keeps no case waiting, since its calls are refused.
  bool affords(std::size_t more) const {
    if (!has_budget() || judges_.budget().spent()) return true;
    double calls = static_cast<double>(more), cost = 0;
    for (Lane* lane : judges_.lanes()) cost = std::max(cost, calls * lane->meter().dearest_call());
    return asker_.batches() ? asker_.batches()->affords(calls, cost) : judges_.budget().exceeds(calls, cost);
  }

  bool has_budget() const { return judges_.budget().left() || judges_.budget().cost_left(); }

  std::size_t next_rank(const Feed& feed) const { return feed.next() * feeds_.size() + feed.number; }

  // Feeds queue by lane, so that a full lane holds all of its own back in one step. A budget has one queue.
  void enqueue(Feed& feed) {
    if (feed.exhausted()) return;
    const Lane* lane = has_budget() ? nullptr : feed.grader().leading_lane();
    queues_[lane].emplace(next_rank(feed), &feed);
  }

  // The feed that is furthest behind, of those that can start a case.
  Queue::iterator next_in(Queue& queue) const {
    const auto is_ready = [](const Queue::value_type& entry) { return entry.second->can_start(); };
    if (!has_budget() || queue.empty()) return std::ranges::find_if(queue, is_ready);
    // A budget goes to cases in their order, so none starts on calls that an earlier one may yet need.
    const std::size_t calls = open_.empty() ? 0 : reserved_ + queue.begin()->second->grader().most_calls();
    return is_ready(*queue.begin()) && affords(calls) ? queue.begin() : queue.end();
  }

  // True when more could start at once.
  bool start_cases(const Lane* lane, Queue& queue) {
    for (std::size_t burst = 0; burst < longest_burst; ++burst) {
      const auto next = lane && !lane->has_room() ? queue.end() : next_in(queue);
      if (next == queue.end()) return false;
      const auto [rank, feed] = *next;
      queue.erase(next);
      const std::size_t index = feed->again.empty() ? feed->started++ : feed->again.front();
      if (!feed->again.empty()) feed->again.pop_front();
      ++feed->open;
      reserved_ += feed->grader().most_calls();
      auto account = std::make_unique<Account>();
      const auto reader = feed->work.metric.facts.exact() ? Dataset::Reader::check : Dataset::Reader::anyone;
      Task<Row> task = grade(feed->work, dataset_.at(feed->work.positions[index], reader), rank, *account);
      OpenCase open{feed, index, std::move(account), std::move(task)};
      if (!deliver_if_done(open)) open_.push_back(std::move(open));
      enqueue(*feed);
    }
    return true;
  }

  Task<Row> grade(const Assignment& work, Case subject, std::size_t rank, Account& account) {
    Row row{std::move(subject.facts), work.metric.facts.name};
    if (!subject.text) {
      row.evidence.outcome =
          Unscored{Failure::missing, row.subject.no_output ? "the file records no output for it"
                                                           : "its data_policy withholds it from every judge"};
      row.evidence.judge = work.metric.facts.judge;
      co_return row;
    }
    const ShownCase shown{&row.subject, &*subject.text, &work.reuse, rank, &account};
    Grade grade = co_await work.metric.grader->grade(shown, asker_);
    row.evidence = std::move(grade.evidence);
    if (grade.judge) row.evidence.judge = grade.judge->config().name;
    if (grade.judge && grade.reused) {
      grade.judge->count_reuse();
      ++progress_.reused;
    }
    if (heuristics_ && !work.metric.facts.exact())
      row.evidence.warnings.add(heuristics_(*subject.text, row).without_doubt());
    co_return row;
  }

  bool deliver_if_done(OpenCase& open) {
    const Account& account = *open.account;
    // A live call is paid for, so its case stays until the answer has been kept.
    if (!open.task.done() && (!account.awaits_batch || account.calls_out > 0)) return false;
    --open.feed->open;
    reserved_ -= open.feed->grader().most_calls();
    if (!open.task.done()) {
      open.feed->awaiting_batch.push_back(open.index);
      if (!open.feed->work.stopped) open.feed->work.stop_rule.reset();  // it needs the results in order
      return true;
    }
    Row row = open.task.take();
    row.paid = account.paid;
    row.worth = account.worth;
    open.feed->observe(open.index, row.evidence);
    if (open.feed->work.stopped) {
      for (auto& [lane, queue] : queues_) queue.erase(next_rank(*open.feed));
    }
    on_row_(open.feed->number, row);
    progress_.unscored += row.evidence.score() ? 0 : 1;
    ++progress_.done;
    return true;
  }

  Asker& asker_;
  const Judges& judges_;
  const Dataset& dataset_;
  const Heuristics& heuristics_;
  const RowHandler& on_row_;
  Progress progress_;
  std::vector<Feed> feeds_;
  std::map<const Lane*, Queue> queues_;
  std::vector<OpenCase> open_;
  std::size_t reserved_ = 0;  // the calls that the open cases may need
};

}  // namespace

void collect(Asker& asker, const Dataset& dataset, std::span<Assignment> assignments,
             const Heuristics& heuristics, const RowHandler& on_row) {
  Collection(asker, dataset, assignments, heuristics, on_row).run();
}

}  // namespace assize
