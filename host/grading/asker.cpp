#include "grading/asker.hpp"

#include <algorithm>
#include <utility>

#include "grading/prompt.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Enough to see what went wrong; a whole runaway reply would overflow the judge's own context.
constexpr std::size_t longest_rejected_reply = 8000;

constexpr Seconds commit_interval = 0.005;

Digest key_of(const std::string& prefix, const Question& question, const ShownCase& shown) {
  const bool sends_id = question.judge.plugin()->has(ASSIZE_WANTS_CASE);
  return store_key(prefix, shown.reuse, sends_id ? shown.facts : nullptr, *shown.text, shown.swapped,
                   shown.sample);
}

std::span<const std::string> reusable_models(const ShownCase& shown) {
  return shown.reuse ? std::span(shown.reuse->served_models) : std::span<const std::string>();
}

// Only after a reply has been read, since redacting could change how it is read.
Grade accepted(Grade grade, const Question& question, const Transcript& transcript) {
  for (Score* score :
       {std::get_if<Score>(&grade.evidence.outcome), grade.second ? &*grade.second : nullptr}) {
    if (!score) continue;
    score->rationale = question.judge.lane()->secrets().redact(std::move(score->rationale));
    for (ScorePart& part : score->parts) {
      for (std::string* text : {&part.text, &part.rationale})
        *text = question.judge.lane()->secrets().redact(std::move(*text));
    }
    score->served_model = transcript.served_model;
    score->adaptation = transcript.adaptation;
  }
  return grade;
}

// Counts a call for as long as it is out.
struct CallOut {
  explicit CallOut(Account& owner) : account(owner) { ++account.calls_out; }
  CallOut(const CallOut&) = delete;
  ~CallOut() { --account.calls_out; }

  Account& account;
};

}  // namespace

// Held by the first to ask a question, however that ends. Its waiters go on in the next turn: resuming them
// from a destructor could run a task that is itself about to be dropped.
struct Asker::Claim {
  Asker& asker;
  std::uint64_t key;

  ~Claim() {
    asker.being_asked_.erase(key);
    if (asker.waiting_.contains(key)) asker.released_.push_back(key);
  }
};

// Listed for as long as it lives.
struct Asker::Waiter : std::suspend_always {
  Waiter(Asker& owner, std::uint64_t key) : asker(owner), entry(owner.waiting_.emplace(key, nullptr)) {}
  Waiter(const Waiter&) = delete;
  ~Waiter() { asker.waiting_.erase(entry); }
  void await_suspend(std::coroutine_handle<> task) const { entry->second = task; }

  Asker& asker;
  decltype(Asker::waiting_)::iterator entry;
};

Task<Grade> Asker::ask(const Question& question, ShownCase shown) {
  if (!store_ && !batches_) co_return co_await call(question, shown, {});
  const Digest key = key_of(question.prefixes.current, question, shown);
  // What an earlier round stored is still on this run's bill.
  if (!reuses_ || (batches_ && batches_->has_delivery(key))) co_return co_await call(question, shown, key);

  const bool is_first = !being_asked_.contains(key.prefix());
  if (!is_first) {
    Waiter waiter(*this, key.prefix());
    co_await waiter;
  }
  if (std::optional<Grade> stored = reuse(key, question, shown)) co_return std::move(*stored);
  // When the first got no answer, the others all ask at once. In turn, each might wait out a timeout.
  if (!is_first) co_return co_await call(question, shown, key);

  being_asked_.insert(key.prefix());
  const Claim claim{*this, key.prefix()};
  co_return co_await call(question, shown, key);
}

std::optional<Transcript> Asker::recall(const Question& question, const ShownCase& shown) {
  if (!reuses_) return std::nullopt;
  const auto find = [&](const std::string& prefix) {
    return store_->find(key_of(prefix, question, shown), reusable_models(shown));
  };
  std::optional<Transcript> found = find(question.prefixes.current);
  return found || !question.prefixes.first_version ? found : find(*question.prefixes.first_version);
}

std::optional<Grade> Asker::reuse(const Digest& key, const Question& question, const ShownCase& shown) {
  std::optional<Transcript> found = store_->find(key, reusable_models(shown));
  if (!found && question.prefixes.first_version) {
    found = recall(question, shown);
    if (found) store_->add(key, *found);
  }
  if (!found) return std::nullopt;
  Grade grade = question.read(found->replies.back(), shown);
  if (!grade.evidence.score()) return std::nullopt;
  grade.reused = true;
  if (shown.account)
    shown.account->worth.add(question.judge.at_full_price(found->replies.size(), found->usage));
  return accepted(std::move(grade), question, *found);
}

Task<Batches::Delivery> Asker::send(const Batches::Query& query, Account& account) {
  const ShownCase& shown = query.shown;
  Batches* batches = shown.account ? batches_ : nullptr;
  Batches::Route route = batches ? batches->route(query) : Batches::Live();
  if (auto* delivery = std::get_if<Batches::Delivery>(&route)) co_return std::move(*delivery);
  if (std::holds_alternative<Batches::Later>(route)) {
    account.awaits_batch = true;
    co_await std::suspend_always();  // until it is dropped, so no grader takes the wait for an answer
  }

  Judge& judge = query.question.judge;
  const CallOut out(account);
  Lane::Call attempt(*judge.lane(), query.request, shown.rank, shown.has_fallback);
  CallResult result = co_await attempt;
  if (!query.rejected.empty() && std::holds_alternative<RawReply>(result)) judge.count_repair();
  Batches::Delivery delivery{std::move(result), attempt.bill()};
  if (batches) batches->keep(query, delivery);
  co_return delivery;
}

Task<Grade> Asker::call(const Question& question, ShownCase shown, Digest key) {
  if (shown.reuse && shown.reuse->in_place_of_call) {
    Unscored refused = shown.reuse->in_place_of_call();
    co_return Grade{{std::move(refused)}};
  }
  Judge& judge = question.judge;
  const Secrets& secrets = judge.lane()->secrets();
  Request request = question.request(shown);
  request.sample = shown.sample;
  request.case_number = shown.facts->position + 1;
  std::vector<std::string> replies;
  Account unwatched;
  Account& account = shown.account ? *shown.account : unwatched;
  Usage usage;
  for (std::size_t repairs = 0;; ++repairs) {
    const Batches::Query query{question, shown, key, replies, request};
    Task<Batches::Delivery> sending = send(query, account);
    Batches::Delivery delivery = co_await sending;
    if (!delivery.shared) account.paid.add(delivery.bill);
    account.worth.add(judge.at_full_price(delivery.bill.calls, delivery.bill.usage));
    usage.add(delivery.bill.usage);
    CallResult& answer = delivery.result;
    if (Unscored* unscored = std::get_if<Unscored>(&answer)) {
      unscored->replies.insert(unscored->replies.begin(), replies.begin(), replies.end());
      co_return Grade{{std::move(*unscored)}};
    }

    auto& reply = std::get<RawReply>(answer);
    Grade grade = question.read(reply.text, shown);
    reply.text = secrets.redact(std::move(reply.text));
    if (grade.evidence.score()) {
      replies.push_back(std::move(reply.text));
      Transcript kept{secrets.redact(reply.served_model), std::move(replies), usage,
                      secrets.redact(reply.adaptation)};
      // The key would then name a judge that did not give this reply.
      if (store_ && !judge.identity().files_changed()) store_->add(key, kept);
      grade.reused = delivery.shared;
      co_return accepted(std::move(grade), question, kept);
    }

    const std::string reason = secrets.redact(grade.evidence.unscored()->reason);
    replies.push_back(shortened(reply.text, longest_rejected_reply));
    if (repairs == question.most_repairs) {
      Unscored malformed{Failure::malformed, reason, std::move(replies)};
      co_return Grade{{std::move(malformed)}};
    }
    // Providers refuse an empty message.
    request.messages.push_back(
        {ASSIZE_ROLE_ASSISTANT, trim(reply.text).empty() ? "(nothing)" : replies.back()});
    request.messages.push_back({ASSIZE_ROLE_USER, repair_message(reason)});
  }
}

void Asker::turn(Seconds longest) {
  const Seconds until_commit = commit_when_due();
  Lane::turn(judges_.lanes(), released_.empty() ? std::min(longest, until_commit) : 0);
  for (const std::uint64_t key : std::exchange(released_, {})) {
    // A waiter that goes on leaves the list, and may drop others.
    while (waiting_.contains(key) && !being_asked_.contains(key)) waiting_.lower_bound(key)->second.resume();
  }
}

// A reply is committed at once, unless replies come so fast that grouping them pays. A crash then loses those
// of one interval at most. Gives the time until the next commit is due.
Seconds Asker::commit_when_due() {
  if (!store_) return never;
  const Seconds due_in = last_commit_ + commit_interval - now();
  const bool has_news = store_->uncommitted() > 0;
  if (due_in > 0) return has_news ? due_in : never;
  commit();
  if (has_news) last_commit_ = now();
  return never;
}

void Asker::commit() {
  if (store_) store_->commit();
}

}  // namespace assize
