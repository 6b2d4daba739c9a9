#include "batches/courier.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <ctime>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using Kind = BatchStep::Kind;

constexpr Seconds quick_step_timeout = 120;
constexpr Seconds transfer_timeout = 1800;  // 200 MB at 1 Mbit/s
constexpr Seconds slowest_creation = 60;
constexpr Seconds longest_silence = 3600;
constexpr Seconds longest_rest = 600;
constexpr std::size_t most_adaptations_a_step = 3;
constexpr std::size_t result_bytes_a_commit = std::size_t{2} << 20;

bool is_lasting(const Answer& failure) {
  return failure.hint == ASSIZE_FINAL || failure.hint == ASSIZE_HOPELESS;
}

// A provider may still be taking in a batch whose sender is gone.
Seconds time_to_appear(const BatchName& batch, const JudgeConfig& judge) {
  return std::min(judge.timeout_seconds, slowest_creation) + static_cast<double>(batch.count) / 500;
}

}  // namespace

Courier::Courier(Judge& judge, Ledger& ledger, Observer& observer)
    : judge_(judge), ledger_(ledger), observer_(observer) {
  const StepResult described = provider_step(Kind::describe, {});
  if (!described.worked()) stop("the plugin is broken: " + described.answer.text);
  terms_ = described.reply.terms;
  if (terms_) most_entries_ = terms_->most_entries;
}

StepResult Courier::step(const BatchStep& step, const Request& request, const TakeResult& take) {
  Lane& lane = *judge_.lane();
  const bool is_transfer = step.kind == Kind::submit || step.kind == Kind::fetch;
  StepResult result = run_step(*lane.idle_transport(), observer_, step,
                               is_transfer ? transfer_timeout : quick_step_timeout, request, take);
  Answer& answer = result.answer;
  lane.keep_secrets(answer);
  if (result.worked() && json::is_utf8(answer.text)) return result;
  answer.text = lane.secrets().redact(repaired_utf8(answer.text));
  if (result.worked()) answer.outcome = ASSIZE_FAILED;
  if (answer.text.empty() && answer.outcome == ASSIZE_TIMED_OUT) answer.text = "the provider did not answer";
  return result;
}

// A crash is a failure that may pass, since the ledger has all that a new worker needs.
StepResult Courier::provider_step(Kind kind, const BatchName& batch, const TakeResult& take) try {
  StepResult result = step({kind, batch}, {}, take);
  for (std::size_t again = 0; again < most_adaptations_a_step; ++again) {
    if (result.worked() || result.answer.hint != ASSIZE_ADAPTED || kind == Kind::submit) break;
    result = step({kind, batch}, {}, take);
  }
  return result;
} catch (const PluginError& error) {
  return {{.hint = ASSIZE_TRANSIENT, .text = judge_.lane()->secrets().redact(error.what())}};
}

void Courier::stop(const std::string& reason) {
  judge_.lane()->stop(fmt::format("{}. To call it without batches, at the full price, use --live {}", reason,
                                  judge_.config().name));
  awaited_.clear();
  tickets_.clear();
}

void Courier::start_round() {
  has_submitted_ = false;
  label_ = random_hex(label_bytes);
}

std::optional<Answer> Courier::add(const Ticket& ticket, const Request& request) try {
  const StepResult written = step({Kind::write, {label_}, label_ + ticket}, request);
  if (!written.worked()) return written.answer;
  if (written.reply.full) {
    if (tickets_.empty()) return Answer{.text = "the request is larger than a whole batch may be"};
    submit();
    return has_room() ? add(ticket, request) : std::nullopt;
  }
  tickets_.push_back(ticket);
  if (tickets_.size() >= most_entries_) submit();
  return std::nullopt;
} catch (const PluginError& error) {
  stop(judge_.lane()->secrets().redact(error.what()) + " while it wrote a batch");
  return std::nullopt;
}

void Courier::submit() {
  if (tickets_.empty()) return;
  NotedBatch batch{{std::exchange(label_, random_hex(label_bytes)), "", tickets_.size(), std::time(nullptr)},
                   judge_.config().name};
  // Noted first, so that whoever comes after a kill knows to look for it.
  ledger_.open(batch, std::exchange(tickets_, {}));
  has_submitted_ = true;
  const StepResult submitted = provider_step(Kind::submit, batch);
  if (submitted.reply.state == ASSIZE_BATCH_REJECTED) {
    drop(batch);
    return note_rejection(batch, submitted.answer);
  }
  Watch& watch = awaited_[batch.label] = {.is_ours = true, .count = batch.count};
  if (!submitted.worked()) {
    watch.submit_failure = submitted.answer.text;
    return;
  }
  batch.id = submitted.answer.text;
  ledger_.set_id(batch);
  observer_.notice(Observer::Level::info,
                   fmt::format("{}: submitted the batch {}, of {}", batch.judge,
                               judge_.lane()->secrets().redact(batch.id), counted(batch.count, "request")));
}

void Courier::note_rejection(const NotedBatch& batch, const Answer& answer) {
  const bool smaller_may_fit = answer.hint == ASSIZE_RATE_LIMITED && batch.count > 1;
  if (smaller_may_fit) {
    is_crowded_ = true;
    most_entries_ = std::min(most_entries_, (batch.count + 1) / 2);
  } else if (is_lasting(answer) || rejections_++ >= judge_.config().max_retries) {
    return stop("its batch was not accepted: " + answer.text);
  }
  const Seconds backoff = std::ldexp(0.25, static_cast<int>(rejections_));
  rests_until_ =
      now() + std::min(answer.wait_seconds > backoff ? answer.wait_seconds : backoff, longest_rest);
  observer_.notice(
      Observer::Level::warning,
      fmt::format("{}: a batch of {} was not accepted, and is tried again{}: {}", batch.judge,
                  counted(batch.count, "request"), smaller_may_fit ? " in smaller parts" : "", answer.text));
}

void Courier::note_trouble(const Answer& answer) {
  failure_ = answer.text;
  failing_since_ = std::min(failing_since_, now());
  if (answer.wait_seconds > 0) rests_until_ = now() + std::min(answer.wait_seconds, longest_rest);
  if (is_lasting(answer) || judge_.config().max_retries == 0 || now() - failing_since_ > longest_silence)
    stop("its batches cannot be collected: " + failure_);
}

// Notes the id, if that is new.
StepResult Courier::look_at(NotedBatch& batch) {
  StepResult polled = provider_step(Kind::poll, batch);
  if (polled.worked() && batch.id.empty() && !polled.answer.text.empty()) {
    batch.id = polled.answer.text;
    ledger_.set_id(batch);
  }
  return polled;
}

void Courier::tidy(NotedBatch batch) {
  if (!terms_) return;
  if (batch.closed) return discard(batch);
  // It may seem absent only because the judge now names another server.
  const std::uint32_t state = look_at(batch).reply.state;
  if (state == ASSIZE_BATCH_ENDED) collect(batch);
  if (state == ASSIZE_BATCH_REJECTED) drop(batch);
}

bool Courier::adopt(NotedBatch batch) {
  if (!terms_) return false;
  const std::uint32_t state = look_at(batch).reply.state;
  if (state == ASSIZE_BATCH_UNKNOWN || state == ASSIZE_BATCH_ABSENT) return false;
  tidy(std::move(batch));
  return true;
}

void Courier::poll() {
  if (now() < rests_until_) return;
  failure_.clear();
  for (auto& [label, watch] : std::exchange(awaited_, {})) {
    if (!is_stopped() && !is_over(label, watch)) awaited_.emplace(label, std::move(watch));
  }
  if (is_stopped()) awaited_.clear();
  if (failure_.empty()) failing_since_ = never;
}

bool Courier::is_over(const std::string& label, Watch& watch) {
  std::optional<NotedBatch> batch = ledger_.batch(label);
  if (!batch || batch->closed) {  // by another command
    ledger_.close(label, Ledger::Unanswered::were_never_asked);
    return true;
  }
  watch.count = batch->count;
  StepResult result = look_at(*batch);
  if (result.reply.state == ASSIZE_BATCH_REJECTED) {
    drop(*batch);
    note_rejection(*batch, result.answer);
    return true;
  }
  if (result.worked() && result.reply.state == ASSIZE_BATCH_ABSENT) return is_lost(*batch, watch);
  if (result.worked() && result.reply.state == ASSIZE_BATCH_ENDED) {
    result = collect(*batch, watch.is_ours);
    if (result.worked()) return true;
  }
  if (!result.worked()) note_trouble(result.answer);
  watch.done = std::clamp(result.reply.done, watch.done, std::max(watch.count, watch.done));
  return false;
}

bool Courier::is_lost(const NotedBatch& batch, Watch& watch) {
  watch.missed_since = std::min(watch.missed_since, now());
  if (now() - watch.missed_since < time_to_appear(batch, judge_.config())) return false;
  // It was accepted, so it is paid for, and another key or address may well show it.
  if (!batch.id.empty()) {
    stop(
        fmt::format("the provider does not know the batch {0}, which it accepted. Check that the key and "
                    "base_url are those that submitted it. If it is gone, use --forget-batch {0}",
                    judge_.lane()->secrets().redact(batch.id)));
    return true;
  }
  drop(batch);
  if (watch.is_ours) {
    note_rejection(batch, {.hint = ASSIZE_TRANSIENT, .text = watch.submit_failure});
  } else {
    observer_.notice(
        Observer::Level::warning,
        fmt::format("{}: the provider does not have an earlier batch of {}, so they are asked again",
                    batch.judge, counted(batch.count, "request")));
  }
  return true;
}

StepResult Courier::collect(const NotedBatch& batch, bool is_ours) {
  std::vector<std::pair<Ticket, std::string>> results;
  std::size_t bytes = 0;
  StepResult fetched = provider_step(Kind::fetch, batch, [&](std::string_view name, std::string result) {
    if (!name.starts_with(batch.label)) return;
    bytes += result.size();
    results.emplace_back(name.substr(batch.label.size()), judge_.lane()->secrets().redact(std::move(result)));
    if (bytes < result_bytes_a_commit) return;
    ledger_.add_results(batch.label, std::exchange(results, {}));
    bytes = 0;
  });
  ledger_.add_results(batch.label, results);
  if (!fetched.worked()) return fetched;
  const bool has_gaps = fetched.reply.state == ASSIZE_BATCH_ABSENT;
  // Nobody has had time to delete them, so the results of another batch would be lost too.
  if (has_gaps && is_ours)
    return {{.text = "the provider does not have the results of a batch that has just ended"}};
  if (has_gaps) {
    observer_.notice(
        Observer::Level::warning,
        fmt::format("{}: results of the batch {} are no longer at the provider, so those requests "
                    "count as unanswered",
                    batch.judge, judge_.lane()->secrets().redact(batch.id)));
  }
  ledger_.close(batch.label,
                has_gaps ? Ledger::Unanswered::were_never_asked : Ledger::Unanswered::have_failed);
  collected_.push_back(batch);
  discard(batch);
  rejections_ = 0;
  most_entries_ = std::min(terms_->most_entries, most_entries_ + most_entries_ / 4 + 1);
  return fetched;
}

void Courier::drop(const NotedBatch& batch) {
  ledger_.close(batch.label, Ledger::Unanswered::were_never_asked);
  discard(batch);
}

void Courier::discard(const NotedBatch& batch) {
  const StepResult discarded = provider_step(Kind::discard, batch);
  const bool is_done = discarded.worked() || is_lasting(discarded.answer);
  if (is_done) ledger_.remove(batch.label);
  if (discarded.worked()) return;
  observer_.notice(
      batch.id.empty() ? Observer::Level::detail : Observer::Level::warning,
      fmt::format("{}: the provider still has the batch {} or its files: {}. {}", batch.judge,
                  judge_.lane()->secrets().redact(batch.id), discarded.answer.text,
                  is_done ? "Delete them in its console." : "The next command tries again to delete them."));
}

Courier::Waiting Courier::waiting() const {
  Waiting all{.batches = awaited_.size(), .failure = failure_};
  for (const auto& [label, watch] : awaited_) {
    all.requests += watch.count;
    all.done += watch.done;
  }
  return all;
}

std::optional<Answer> Courier::read(const Request& request, std::string result) try {
  if (result.empty())
    return Answer{.hint = ASSIZE_TRANSIENT, .text = "its batch ended without a result for it"};
  return step({Kind::read, {}, std::move(result)}, request).answer;
} catch (const PluginError& error) {
  stop(judge_.lane()->secrets().redact(error.what()) + " while it read a batch's result");
  return std::nullopt;
}

}  // namespace assize
