// A review's `sample` cell: its draw, and a digest of each question that people were asked.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "project/config.hpp"
#include "project/draw.hpp"
#include "support/error.hpp"

namespace assize {

struct ReviewMark {
  Draw draw;
  std::string questions;

  // With today's questions, and no size.
  static ReviewMark of(const Project& project, const DatasetFacts& dataset, std::uint64_t seed);
  // Throws SetupError for a cell that Assize did not write.
  static ReviewMark read(std::string_view cell, const Place& place);

  std::uint64_t seed() const;
  std::string cell(std::size_t size) const;
};

// The same until the metric asks people something else, and part of the cell of each review that asks it.
std::string question_of(const MetricConfig& metric);

}  // namespace assize
