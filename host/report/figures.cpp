#include "report/figures.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

namespace assize {

std::string percent(double share) {
  const double exact = share * 100;
  if (std::abs(exact - std::round(exact)) < 1e-9) return fmt::format("{}%", std::lround(exact));
  // Nearly all is not all: near either end there are as many places as it takes to show the gap.
  const double gap = std::min(std::abs(exact), std::abs(100 - exact));
  return fmt::format("{:.{}f}%", exact, std::max(1, static_cast<int>(std::ceil(-std::log10(gap) - 1e-6))));
}

std::string decimal(double value) { return fmt::format("{:.3f}", value); }

std::string signed_decimal(double change) { return change == 0 ? "0.000" : fmt::format("{:+.3f}", change); }

std::string money(double cost) { return fmt::format("{:.{}f}", cost, cost > 0 && cost < 0.1 ? 4 : 2); }

std::string duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace assize
