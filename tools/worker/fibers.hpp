// Blocking code that shares one thread. Each job has a small stack, and gives way to the others in
// `wait_for`.
#pragma once

#include <poll.h>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "lanes/clock.hpp"
#include "support/files.hpp"

namespace assize {

// As poll(2). In a job of Fibers the others run meanwhile, unless it is handling an exception. A second wait
// for the same descriptor gets POLLNVAL.
int wait_for(std::span<pollfd> watched, Seconds longest);

class Fibers {
 public:
  using Job = std::function<void()>;

  // Throws std::system_error.
  explicit Fibers(std::size_t stack_bytes);
  Fibers(const Fibers&) = delete;
  ~Fibers();

  // Jobs begin in the order of these calls. One that throws ends the process.
  void start(Job job);

  // Until every job has ended. `before_sleep` is called whenever all that are left are waiting.
  void run(const std::function<void()>& before_sleep);

 private:
  friend int wait_for(std::span<pollfd> watched, Seconds longest);
  class Fiber;

  int wait(std::span<pollfd> watched, Seconds longest);
  bool watch(const pollfd& wanted);
  void sleep();
  void wake(Fiber& fiber);

  std::size_t stack_bytes_;
  Descriptor events_;
  std::vector<std::unique_ptr<Fiber>> all_;
  std::vector<Fiber*> idle_;
  std::deque<Fiber*> ready_;
  std::multimap<Seconds, Fiber*> alarms_;  // one for each that waits
  std::vector<Fiber*> watchers_;           // by descriptor
  Fiber* running_ = nullptr;
};

}  // namespace assize
