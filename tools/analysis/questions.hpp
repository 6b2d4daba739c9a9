// Which outputs answer the same question.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "core/run_facts.hpp"

namespace assize {

inline std::uint64_t question_key(const Measures& of) { return of.input != 0 ? of.input : of.context; }

// For cases that match by id, whatever their inputs.
inline Measures keyed_by(const std::string& id, const Measures& of = {}) {
  return {std::hash<std::string>()(id), 0, of.length, of.length_b};
}

struct Posed {
  std::uint64_t input = 0;  // keys, as in Measures
  std::uint64_t context = 0;
  std::uint32_t source = 0;  // the run or the file
  std::uint16_t candidate = 0;
};

// For each output, the index of the first that answers its question. A question is an input, since each
// candidate may retrieve its own context. But where one candidate of one source had an input with several
// contexts, as an instruction has with several documents, it is the input with the context.
std::vector<std::uint32_t> questions_of(std::span<const Posed> posed);

// Visits each list of the indexes under `count` that have the same key, in the order of the keys.
void each_with_same_key(std::size_t count, const auto& key_of, const auto& visit) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return std::pair(key_of(index), index); });
  for (auto start = order.begin(); start != order.end();) {
    const auto differs = [&](std::uint32_t index) { return key_of(index) != key_of(*start); };
    const auto end = std::find_if(start, order.end(), differs);
    visit(std::span(start, end));
    start = end;
  }
}

}  // namespace assize
