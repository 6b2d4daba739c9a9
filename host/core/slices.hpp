// A metric's evidence, broken down by the columns that `slices` names.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/doubt.hpp"
#include "core/run_facts.hpp"
#include "core/study.hpp"

namespace assize {

std::optional<std::size_t> slice_index(std::span<const Slice> slices, std::string_view column,
                                       std::string_view value);

// Visits the case's values in a column, or else the empty value.
void each_value(const CaseFacts& subject, std::string_view column,
                const std::function<void(const std::string&)>& visit);

// Adds a case to the tally of each slice that it is in. There is a tally for each of `slices`.
void add_to_slices(std::span<Tally> tallies, std::span<const Slice> slices, const CaseFacts& subject,
                   const Evidence& evidence, bool people_failed);

struct SliceCheck {
  Bounds bounds;
  // Of a slice that is held to the threshold, allowing for how many are.
  bool below = false;
  bool could_be_below = false;  // if its cases in doubt were cleared up
};

// One for each tally. The judge is taken to err in each slice as it does in `errors`. A built-in check has
// none.
std::vector<SliceCheck> check_slices(std::span<const Tally> tallies, std::span<const Slice> slices,
                                     const std::optional<Confusion>& errors, const Terms& terms);

}  // namespace assize
