// Looking ahead: what a gate will ask for, and what more evidence would do. Forecasts suppose that the rates
// seen so far hold. They feed advice; only `pass_counts` has a part in any verdict.
#pragma once

#include <cstddef>
#include <optional>

#include "core/study.hpp"
#include "core/tally.hpp"

namespace assize {

// How many cases the judge must pass for a carried gate. One more than there are cases means that none will
// do.
struct PassCounts {
  std::size_t to_pass = 0;
  std::size_t not_to_fail = 0;
};
PassCounts pass_counts(const Confusion& study, double threshold, double confidence, std::size_t cases);

// The chance that the judge passes `needed` cases of a release of which people would pass the share
// `quality`.
double chance_of_passing(const Confusion& study, double quality, std::size_t needed, std::size_t cases);

// What would settle an inconclusive check. Sizes are totals, and absent when no size within reason would.
struct Remedy {
  bool leans_to_pass = false;  // the estimate is on the good side of the line
  bool doubt_matters = false;  // clearing up the cases in doubt could settle it
  bool could_fail = false;     // and could make it fail
  std::optional<std::size_t> cases;
  std::optional<std::size_t> labels;  // in the study, or in the audit
  bool needs_both = false;            // neither `cases` nor `labels` would do alone
};

// These take the evidence as it stands, and leave the two flags about doubt to the caller.
Remedy carried_remedy(const Confusion& study, const Tally& tally, const Terms& terms);
Remedy audited_remedy(const Confusion& audit, const Tally& tally, const Terms& terms);
Remedy baseline_remedy(const Differences& differences, const Terms& terms, std::size_t least_pairs);

// Further labels, by people's verdict.
struct LabelsWanted {
  std::size_t passes = 0;
  std::size_t fails = 0;
};

// About the fewest that would admit the judge; none when it errs too often for labels to help.
std::optional<LabelsWanted> labels_to_admit(const Confusion& study);

// The cut, in steps of 0.05, at which the judge agrees best with people. The study's own wins a tie.
double best_pass_score(const Study& study);

}  // namespace assize
