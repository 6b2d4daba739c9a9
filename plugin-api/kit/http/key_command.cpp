#include "key_command.hpp"

#include <algorithm>
#include <utility>

#include "../process/child.hpp"

namespace assize::http {
namespace {

constexpr double longest_fetch_seconds = 60;
constexpr double glance_seconds = 0.01;
constexpr std::size_t longest_key = 32768;
constexpr std::size_t most_keys_in_vain = 2;  // the first may come from the program's own stale cache
constexpr std::size_t most_failed_fetches = 3;

std::string_view stripped(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// Throws std::runtime_error with the rest of a sentence about the command.
std::string run_for_key(const std::vector<std::string>& arguments, const plugin::Call& call) {
  process::Child child(arguments);
  child.close_input();
  const double give_up_at = std::max(call.seconds_left() - longest_fetch_seconds, 0.0);
  while (!child.ending() && child.output.size() <= longest_key && !call.cancelled() &&
         call.seconds_left() > give_up_at) {
    call.sleep(glance_seconds);
    child.pump(0);
  }
  const std::string key(stripped(child.output));
  if (key.size() > longest_key)
    throw std::runtime_error("it printed over 32 KB, and must print only the key");
  call.keep_secret(key);
  if (!child.ending() || !child.ending()->clean) {
    const std::string how = child.ending() ? child.ending()->how : "did not end in 60 s, or timeout_seconds";
    // Under `set -x` or --debug, standard error holds tokens that nothing here can recognise.
    throw std::runtime_error("it " + how +
                             ". Its standard error could hold a key, so it is not shown: run the command "
                             "yourself, in the project's folder, to see it");
  }
  const auto is_foreign = [](unsigned char c) { return c < ' ' || c >= 0x7F || c == '"'; };
  if (key.empty()) throw std::runtime_error("it printed nothing");
  if (std::ranges::any_of(key, is_foreign))
    throw std::runtime_error("it must print only the key, on one line");
  return key;
}

}  // namespace

std::variant<std::string, plugin::Answer> KeyCommand::key(const plugin::Call& call) {
  std::unique_lock lock(mutex_);
  const std::size_t runs_before = runs_;
  while (fetching_) {
    if (call.cancelled() || call.seconds_left() <= 0) return plugin::Answer::timed_out(ASSIZE_UNREACHABLE);
    lock.unlock();
    call.sleep(glance_seconds);
    lock.lock();
  }
  if (!key_.empty()) return key_;
  if (failures_in_a_row_ > 0 && (runs_ != runs_before || failure_.hint == ASSIZE_HOPELESS)) return failure_;
  fetching_ = true;
  lock.unlock();
  return fetch(call);
}

std::variant<std::string, plugin::Answer> KeyCommand::fetch(const plugin::Call& call) try {
  std::string key = run_for_key(arguments_, call);
  const std::lock_guard lock(mutex_);
  fetching_ = false;
  ++runs_;
  ++fetched_in_vain_;
  failures_in_a_row_ = 0;
  has_worked_ = true;
  return key_ = std::move(key);
} catch (const std::exception& error) {
  const std::lock_guard lock(mutex_);
  fetching_ = false;
  ++runs_;
  // A program that has worked may have met a passing fault of its own.
  const bool may_pass = ++failures_in_a_row_ < most_failed_fetches && has_worked_;
  return failure_ = plugin::Answer::failed(std::string("api_key_command gave no key: ") + error.what(),
                                           may_pass ? ASSIZE_UNREACHABLE : ASSIZE_HOPELESS);
}

bool KeyCommand::refused(const std::string& key) {
  const std::lock_guard lock(mutex_);
  if (key != key_) return true;  // another call has met the same refusal
  if (fetched_in_vain_ >= most_keys_in_vain) return false;
  key_.clear();
  return true;
}

}  // namespace assize::http
