#pragma once

#include <assize/http.hpp>
#include <mutex>

namespace assize::http {

// The program that prints a short-lived key. Any thread may use it, and one run of it serves them all.
class KeyCommand {
 public:
  explicit KeyCommand(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {}

  // The key in use, fetched if there is none; or the call's answer when that fails.
  std::variant<std::string, plugin::Answer> key(const plugin::Call& call);

  // Whether it is worth asking again after the server refused `key`. If so, `key()` will give another.
  bool refused(const std::string& key);
  void accepted() { fetched_in_vain_ = 0; }

 private:
  std::variant<std::string, plugin::Answer> fetch(const plugin::Call& call);

  const std::vector<std::string> arguments_;
  std::atomic<std::size_t> fetched_in_vain_ = 0;  // keys, since the server last took one
  std::mutex mutex_;                              // for all below
  std::string key_;                               // empty when one must be fetched
  bool fetching_ = false;
  std::size_t runs_ = 0;
  std::size_t failures_in_a_row_ = 0;
  bool has_worked_ = false;
  plugin::Answer failure_;  // of the latest run
};

}  // namespace assize::http
