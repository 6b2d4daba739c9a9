#include "lanes/window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace assize {
namespace {

// The first case may just be a slow one, so another may start after this long, and at each doubling of it.
constexpr Seconds first_patience = 0.5;

}  // namespace

Window::Window(std::size_t most, Seconds timeout, bool warm_up)
    : most_(most), timeout_(timeout), size_(most), warming_up_(warm_up) {}

std::size_t Window::doublings(Seconds time) const {
  const Seconds waited = time - first_sent_.value_or(time);
  return waited < first_patience ? 0 : 1 + static_cast<std::size_t>(std::log2(waited / first_patience));
}

bool Window::admits(std::size_t in_flight, Seconds time) const {
  return in_flight < (warming_up_ ? std::min(most_, 1 + doublings(time)) : size_);
}

Seconds Window::next_growth(Seconds time) const {
  if (!warming_up_ || !first_sent_) return never;
  return *first_sent_ + std::ldexp(first_patience, static_cast<int>(doublings(time)));
}

void Window::sent(Seconds time) { first_sent_ = first_sent_.value_or(time); }

void Window::answered(std::size_t load, Seconds latency) {
  quickest_ = std::min(quickest_, latency);
  const double calls_a_second = static_cast<double>(load) / std::max(latency, 1e-6);
  double bearable = std::ceil(calls_a_second * (quickest_ + timeout_) / 2);
  // The first call also connects and fills the provider's caches, so its time holds a margin of its own.
  if (std::exchange(warming_up_, false)) bearable = std::max(bearable, calls_a_second * timeout_ * 3 / 4);
  size_ = static_cast<std::size_t>(std::clamp(bearable, 1.0, static_cast<double>(most_)));
}

void Window::timed_out(std::size_t load) {
  warming_up_ = false;
  // Load is not to blame when the call was alone, or when nothing has ever been answered.
  size_ = load == 1 || quickest_ == never ? most_ : std::min(size_, load / 2);
}

void Window::failed() { warming_up_ = false; }

}  // namespace assize
