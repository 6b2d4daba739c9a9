#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace assize {

struct Scale {
  double lowest = 0;
  double highest = 1;  // above `lowest`
};

struct Anchor {
  double score = 0;
  std::string meaning;
};

struct Criterion {
  std::string name;  // unique in its rubric, ignoring case
  std::string description;
  Scale scale{1, 5};
  double weight = 1;            // above 0
  std::vector<Anchor> anchors;  // rising
};

struct Rubric {
  std::string text;                 // the file's, with LF line endings; empty when the metric names none
  std::string instructions;         // all of a free-text rubric, or a criteria rubric's `instructions`
  std::vector<Criterion> criteria;  // none for free text, which is scored on 0..1
};

// Reads a rubric that must lie inside `project_root`. `named_at` is the line that names it.
Rubric load_rubric(const std::filesystem::path& file, const std::filesystem::path& project_root,
                   const Place& named_at);

}  // namespace assize
