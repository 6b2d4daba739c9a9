// Sorts added labels into new cases for a study, and new opinions of the cases that it has.
#pragma once

#include <vector>

#include "import/merged_labels.hpp"
#include "reports/study_report.hpp"

namespace assize {

// A study from before keys were kept knows its cases by id. Each takes the key of the one labelled case that
// has its id and its label. True when every case then has a key.
bool adopt_keys(Study& study, const StudyLabels& labels);

struct Relabelling {
  std::vector<LabelledCase> unjudged;  // decided, with all their opinions, and not yet in the study
  Additions counts;
};

// A person's new opinion replaces their earlier one, and unnamed opinions replace unnamed ones.
Relabelling relabel(Study& study, const StudyLabels& labels);

}  // namespace assize
