// Turns labelled cases into a rubric's [[examples]].
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/replay.hpp"
#include "import/merged_labels.hpp"

namespace assize {

struct ProposedExamples {
  std::vector<std::string> ids;
  std::string toml;              // to follow the rubric's text, or to take its place
  bool is_whole_rubric = false;  // since free text cannot hold examples
  Rubric rubric;                 // as it reads once that is pasted
};

struct Mistake {
  TrialCase subject;
  const LabelledCase* labelled;
  double distance;  // of the judge's value from the label
};

// Up to `most`, taking turns between people's passes and their fails, and one of a group. Those that people
// wrote a note on come first, then the worst. `rubric` must be from a file.
ProposedExamples propose_examples(std::vector<Mistake> mistakes, const Rubric& rubric, std::size_t most);

}  // namespace assize
