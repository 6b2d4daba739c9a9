#include "analysis/group_totals.hpp"

#include <algorithm>

namespace assize {

void GroupTotals::add(std::size_t group, double value) {
  if (totals_.empty() || totals_.back().group != group) {
    if (totals_.size() > 2 * merged_) all();
    totals_.push_back({static_cast<std::uint32_t>(group)});
  }
  ++totals_.back().count;
  totals_.back().sum += value;
}

const std::deque<GroupTotals::Total>& GroupTotals::all() const {
  if (merged_ == totals_.size()) return totals_;
  std::ranges::sort(totals_, {}, &Total::group);
  auto last = totals_.begin();
  for (auto next = last + 1; next != totals_.end(); ++next) {
    if (next->group != last->group) {
      *++last = *next;
    } else {
      last->count += next->count;
      last->sum += next->sum;
    }
  }
  totals_.erase(last + 1, totals_.end());
  merged_ = totals_.size();
  return totals_;
}

}  // namespace assize
