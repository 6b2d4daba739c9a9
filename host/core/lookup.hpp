// Finding things in short lists.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>

namespace assize {

// The first item whose `key_of` is `key`, or null.
template <class Items, class Key, class KeyOf = std::identity>
auto* find_by(Items& items, const Key& key, KeyOf key_of = {}) {
  const auto found = std::ranges::find(items, key, key_of);
  return found == std::end(items) ? nullptr : &*found;
}

bool contains(const auto& items, const auto& item) { return find_by(items, item) != nullptr; }

}  // namespace assize
