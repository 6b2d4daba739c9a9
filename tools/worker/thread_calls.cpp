#include <atomic>
#include <mutex>
#include <thread>

#include "worker/batch_steps.hpp"
#include "worker/calls.hpp"

namespace assize {
namespace {

// The thread that reads a request also judges it, which spares a hand-over. One thread is always kept free
// to read the next, so there are as many as the calls in flight need.
class Threads {
 public:
  Threads(HostSocket& host, LoadedPlugin& plugin) : host_(host), plugin_(plugin) {}

  void run() {
    serve();
    while (true) {
      std::unique_lock lock(starting_);
      if (threads_.empty()) return;
      std::thread last = std::move(threads_.back());
      threads_.pop_back();
      lock.unlock();
      last.join();
    }
  }

 private:
  void serve() {
    while (const auto request = host_.receive<Request>()) {
      if (host_gone) return;
      if (--free_ == 0) start_another();
      const Answer answer =
          request->batch_step.empty()
              ? plugin_.judge(*request, host_gone)
              : batch_steps_.run(*request, host_gone, [this](const Answer& result) { host_.send(result); });
      ++free_;
      host_.send(answer);
    }
  }

  void start_another() {
    const std::scoped_lock lock(starting_);
    ++free_;
    try {
      threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      --free_;  // at the system's limit, the threads that exist take turns
    }
  }

  HostSocket& host_;
  LoadedPlugin& plugin_;
  BatchSteps batch_steps_{plugin_};
  std::atomic<std::size_t> free_ = 1;
  std::mutex starting_;
  std::vector<std::thread> threads_;
};

}  // namespace

void serve_on_threads(HostSocket& host, LoadedPlugin& plugin) { Threads(host, plugin).run(); }

}  // namespace assize
