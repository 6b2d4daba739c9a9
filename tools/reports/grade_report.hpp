// What `grade` prints.
#pragma once

#include <assize/json.hpp>
#include <string>
#include <vector>

#include "console/terminal.hpp"
#include "core/run_facts.hpp"

namespace assize {

struct GradeReport {
  Row row;
  double pass_score = 0;
  std::vector<LaneFacts> lanes;

  json::Value document() const;
  std::string text(const Terminal& terminal) const;

 private:
  bool is_synthetic() const;
};

}  // namespace assize
