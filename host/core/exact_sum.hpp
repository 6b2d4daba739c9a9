#pragma once

#include <cstddef>

namespace assize {

// A sum of small numbers in fixed point. Whole numbers add up alike in any order, which doubles do not, so
// shards that are merged give the very figures of one run.
class ExactSum {
 public:
  void add(double term) { units_ += static_cast<Units>(term * units_in_one); }

  double total() const { return static_cast<double>(units_) / units_in_one; }

  double mean(std::size_t count) const {
    const Units share = units_ / static_cast<Units>(count);
    return static_cast<double>(share) / units_in_one;
  }

 private:
  __extension__ using Units = __int128;
  static constexpr double units_in_one = 0x1p80;

  Units units_ = 0;
};

}  // namespace assize
