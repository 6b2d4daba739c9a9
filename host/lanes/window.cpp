#include "lanes/window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assize {
namespace {

// The first case may just be a slow one, so another may start after this long, and at each doubling of it.
constexpr Seconds first_patience = 0.5;
constexpr std::size_t answers_between_probes = 32;

}  // namespace

Window::Window(std::size_t most, Seconds timeout, bool warm_up)
    : most_(most), timeout_(timeout), size_(most), bearable_(most), warming_up_(warm_up) {}

std::size_t Window::doublings(Seconds time) const {
  const Seconds waited = time - first_sent_.value_or(time);
  return waited < first_patience ? 0 : 1 + static_cast<std::size_t>(std::log2(waited / first_patience));
}

bool Window::admits(std::size_t in_flight, Seconds time) const {
  if (!warming_up_ || in_flight == 0) return in_flight < size_ && time >= closed_until_;
  // Or else the server is slow, and takes at least this long for each call in its queue.
  const Seconds each = std::ldexp(first_patience, static_cast<int>(in_flight));
  return in_flight < std::min(most_, 1 + doublings(time)) &&
         each * static_cast<double>(in_flight + 1) <= timeout_;
}

Seconds Window::next_growth(Seconds time) const {
  if (time < closed_until_) return closed_until_;
  if (!warming_up_ || !first_sent_) return never;
  return *first_sent_ + std::ldexp(first_patience, static_cast<int>(doublings(time)));
}

void Window::sent(Seconds time) { first_sent_ = first_sent_.value_or(time); }

void Window::answered(std::size_t load, Seconds sent_at, Seconds time) {
  const Seconds latency = std::max(time - sent_at, 1e-6);
  quickest_ = std::min(quickest_, latency);
  each_call_ = latency / static_cast<double>(load);
  answered_up_to_ = std::max(answered_up_to_, sent_at);

  double bearable = (quickest_ + timeout_) / 2 / each_call_;
  // The first call also connects and fills the provider's caches, so its time holds a margin of its own.
  if (std::exchange(warming_up_, false)) bearable = std::max(bearable, timeout_ * 3 / 4 / each_call_);
  // A server that shows no queue may be slow and yet work in parallel. Only one call more can tell.
  if (answers_until_probe_ > 0) {
    --answers_until_probe_;
  } else if (latency < 1.25 * quickest_) {
    bearable = std::max(bearable, static_cast<double>(load + 1));
  }
  size_ = bearable_ = static_cast<std::size_t>(std::clamp(bearable, 1.0, static_cast<double>(most_)));
}

void Window::timed_out(std::size_t load, Seconds sent_at, Seconds time) {
  warming_up_ = false;
  // Load is not to blame when the call was alone, or when nothing has ever been answered.
  size_ = load == 1 || quickest_ == never ? bearable_ : std::min(size_, load / 2);
  if (sent_at < answered_up_to_) return;
  // No later call overtook it, so it may have stood in a queue, where the server will yet work on it.
  closed_until_ = std::max(closed_until_, time) + each_call_;
  answers_until_probe_ = answers_between_probes;
}

void Window::failed() { warming_up_ = false; }

}  // namespace assize
