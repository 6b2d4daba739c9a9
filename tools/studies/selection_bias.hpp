// Keeps out of a study the cases that were chosen by the judge's verdict, as a review's are. They make the
// judge look harsher than it is, and so every later release look better.
#pragma once

#include <span>

#include "core/statistics.hpp"
#include "import/merged_labels.hpp"

namespace assize {

// Whether `now` is higher than `before` at a significance level of 0.002.
bool has_risen(Share before, Share now);

// A draw is random only as a whole. Where much of one has no label, this clears its `sample` cells, and keeps
// only the same share of the labels that `sample` filled in, which may be a review's. Gives the number
// dropped.
std::size_t discount_partial_draws(std::span<LabelFile> files, const MetricConfig& metric);

// Throws SetupError if the judge fails far more of the `added` cases than its errors `before` explain.
void refuse_chosen_additions(const Confusion& before, const Confusion& added, const Place& place);

// Throws SetupError for a file whose undrawn cases, of those that the `earlier` study lacked, look like a
// review's. `measured` is a new study of the decided cases among `labels`.
void refuse_unmarked_review(Study earlier, const Study& measured, const StudyLabels& labels);

}  // namespace assize
