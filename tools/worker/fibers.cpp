#include "worker/fibers.hpp"

#include <sys/epoll.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <exception>
#include <system_error>
#include <utility>

#include "worker/stack.hpp"

namespace assize {
namespace {

thread_local Fibers* running_fibers = nullptr;

int whole_milliseconds(Seconds seconds) {
  constexpr Seconds day = 86400;
  return seconds > 0 ? static_cast<int>(std::ceil(std::min(seconds, day) * 1000)) : 0;
}

int count_ready(std::span<const pollfd> watched) {
  return static_cast<int>(std::ranges::count_if(watched, [](const pollfd& one) { return one.revents != 0; }));
}

}  // namespace

class Fibers::Fiber {
 public:
  explicit Fiber(Fibers& owner)
      : stack(owner.stack_bytes_, [this, &owner] {
          for (;; stack.leave()) {
            std::exchange(job, nullptr)();
            owner.idle_.push_back(this);
          }
        }) {}

  Stack stack;
  Job job;
  std::span<pollfd> watched;
  decltype(alarms_)::iterator alarm;
};

int wait_for(std::span<pollfd> watched, Seconds longest) {
  // The thread has one record of the exceptions that are being handled, which another job would corrupt.
  const bool in_handler = std::uncaught_exceptions() > 0 || std::current_exception();
  if (running_fibers && running_fibers->running_ && !in_handler)
    return running_fibers->wait(watched, longest);
  return ::poll(watched.data(), watched.size(), whole_milliseconds(longest));
}

Fibers::Fibers(std::size_t stack_bytes) : stack_bytes_(stack_bytes), events_(::epoll_create1(EPOLL_CLOEXEC)) {
  if (!events_) throw std::system_error(errno, std::generic_category(), "cannot watch descriptors");
}

Fibers::~Fibers() = default;

void Fibers::start(Job job) {
  if (idle_.empty()) idle_.push_back(all_.emplace_back(std::make_unique<Fiber>(*this)).get());
  idle_.back()->job = std::move(job);
  ready_.push_back(idle_.back());
  idle_.pop_back();
}

void Fibers::run(const std::function<void()>& before_sleep) {
  running_fibers = this;
  for (;; sleep()) {
    for (; !ready_.empty(); ready_.pop_front()) (running_ = ready_.front())->stack.enter();
    running_ = nullptr;
    before_sleep();
    if (alarms_.empty()) break;
  }
  running_fibers = nullptr;
}

int Fibers::wait(std::span<pollfd> watched, Seconds longest) {
  Fiber& fiber = *running_;
  for (pollfd& wanted : watched) {
    wanted.revents = 0;
    // epoll refuses a plain file, which is always ready, and a descriptor that is closed.
    if (wanted.fd >= 0 && !watch(wanted)) wanted.revents = errno == EPERM ? wanted.events : short{POLLNVAL};
  }
  fiber.watched = watched;
  fiber.alarm = alarms_.emplace(count_ready(watched) == 0 && longest > 0 ? now() + longest : 0, &fiber);
  fiber.stack.leave();
  return count_ready(watched);
}

// Each watch fires once, so none has to be taken back. Closing a descriptor removes it from the set.
bool Fibers::watch(const pollfd& wanted) {
  const auto descriptor = static_cast<std::size_t>(wanted.fd);
  if (descriptor < watchers_.size() && watchers_[descriptor]) {
    errno = EEXIST;
    return false;
  }
  epoll_event event{.events = static_cast<std::uint16_t>(wanted.events) | EPOLLONESHOT,
                    .data = {.fd = wanted.fd}};
  if (::epoll_ctl(events_.get(), EPOLL_CTL_MOD, wanted.fd, &event) != 0 &&
      ::epoll_ctl(events_.get(), EPOLL_CTL_ADD, wanted.fd, &event) != 0)
    return false;
  if (descriptor >= watchers_.size()) watchers_.resize(descriptor + 1);
  watchers_[descriptor] = running_;
  return true;
}

void Fibers::sleep() {
  std::array<epoll_event, 256> events;
  const int timeout = whole_milliseconds(alarms_.begin()->first - now());
  const int count = ::epoll_wait(events_.get(), events.data(), events.size(), timeout);
  for (const epoll_event& event : std::span(events.data(), std::max(count, 0))) {
    const int descriptor = event.data.fd;
    Fiber* fiber = watchers_[static_cast<std::size_t>(descriptor)];
    if (!fiber) continue;
    std::ranges::find(fiber->watched, descriptor, &pollfd::fd)->revents = static_cast<short>(event.events);
    wake(*fiber);
  }
  if (count == std::ssize(events)) return;  // others may be ready too, and must not be told of a timeout
  for (const Seconds time = now(); !alarms_.empty() && alarms_.begin()->first <= time;)
    wake(*alarms_.begin()->second);
}

void Fibers::wake(Fiber& fiber) {
  for (const pollfd& wanted : fiber.watched) {
    const auto descriptor = static_cast<std::size_t>(wanted.fd);
    if (descriptor < watchers_.size() && watchers_[descriptor] == &fiber) watchers_[descriptor] = nullptr;
  }
  alarms_.erase(fiber.alarm);
  ready_.push_back(&fiber);
}

}  // namespace assize
