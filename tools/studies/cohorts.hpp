// Adds cases to a recorded study, in cohorts: sets of similar outputs that each have their own error rates.
// The study keeps its id, so stored replies and baselines stay valid.
#pragma once

#include "engine/calibrate.hpp"

namespace assize {

// Appends the cases that were `measured` on `labelled`. Those that were drawn together, or that one model
// wrote, join the cohort that describes outputs like them, unless they contradict its error rates. Otherwise
// they begin one. Throws SetupError for cases that look chosen by the judge's verdict. Those that were among
// the `earlier_ties` are hard cases of labels that the study already has, so they contradict nothing.
void extend_study(Record& record, const Study& measured, const LabelledCases& labelled,
                  std::span<const StudyCase> earlier_ties);

}  // namespace assize
