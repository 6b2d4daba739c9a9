// How many values each group has, and their sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

namespace assize {

// A comparison keeps several of these for every slice. A group takes 16 bytes, against 56 in a hash table.
class GroupTotals {
 public:
  struct Total {
    std::uint32_t group = 0;  // the position of its first case
    std::uint32_t count = 0;
    double sum = 0;
  };

  void add(std::size_t group, double value);

  // One for each group.
  const std::deque<Total>& all() const;

 private:
  // The first `merged_` are in order, and each of another group. The rest may repeat any.
  mutable std::deque<Total> totals_;
  mutable std::size_t merged_ = 0;
};

}  // namespace assize
