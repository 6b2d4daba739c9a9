// The one function that decides.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/authority.hpp"
#include "core/review.hpp"
#include "core/run_facts.hpp"
#include "core/slices.hpp"
#include "core/study.hpp"
#include "core/tally.hpp"

namespace assize {

// In rising rank: a run's outcome is the highest of its metrics'.
enum class Outcome { informational, pass, fail, blocked };
constexpr auto names_of(Outcome) { return std::array{"informational", "pass", "fail", "blocked"}; }

enum class Reason {
  below_threshold,
  regression,
  inconclusive,
  incomplete_evidence,
  no_gate,
  synthetic,
  stale,
  drifted,
  metric_removed,
  audit_required,
  baseline_missing,
  baseline_not_comparable,
  cannot_pass,
  no_evidence,
  dataset_changed,
  must_pass_failed,
  needs_review,
  slice_below_threshold
};
constexpr auto names_of(Reason) {
  return std::array{"below_threshold",
                    "regression",
                    "inconclusive",
                    "incomplete_evidence",
                    "no_gate",
                    "synthetic",
                    "stale",
                    "drifted",
                    "metric_removed",
                    "audit_required",
                    "baseline_missing",
                    "baseline_not_comparable",
                    "cannot_pass",
                    "no_evidence",
                    "dataset_changed",
                    "must_pass_failed",
                    "needs_review",
                    "slice_below_threshold"};
}

// Against a baseline, fewer pairs than this decide nothing.
inline constexpr std::size_t least_pairs = 30;
// A baseline with fewer of its cases paired is not comparable.
inline constexpr std::size_t least_paired_percent = 90;

// ---- What the decision rests on ----

struct BaselineEvidence {
  std::optional<MetricFacts> facts;  // none when the baseline run lacks this metric
  std::set<std::string> served_models, adaptations;
  std::size_t cases = 0;    // of this metric, in the baseline's dataset
  Differences differences;  // a case that this run lacks is in doubt
  std::size_t pairs = 0;    // the cases that both runs have
  double case_weight = 1;
  std::vector<std::string> added_ids;  // the first few cases of either run that found no partner
  std::vector<std::string> removed_ids;
  bool whole = true;  // false when it lacks a shard
};

// What a metric's rows add up to. Its verdict keeps this for the reports.
struct MetricFindings {
  std::string name;
  bool required = false;
  std::optional<MetricFacts> facts;  // none when the run did not judge it
  Survey survey;                     // of all its cases, asked or not
  Tally tally;
  std::vector<Tally> slices;  // one for each of the survey's
  MustPassTally must_pass;
  std::optional<ReviewDraw> review;
  KnownTally known;
};

struct MetricEvidence : MetricFindings {
  const Record* record = nullptr;
  bool configured = true;     // false for a record whose metric has left the configuration
  bool lane_skipped = false;  // its own judge's lane, in any shard
  std::optional<AuditTally> audit;
  std::optional<BaselineEvidence> baseline;
};

struct RunEvidence {
  bool whole = true;  // false when a shard is lacking
  bool allow_synthetic = false;
  std::vector<MetricEvidence> metrics;
};

// ---- The decision ----

enum class GateMode { carried, audited, exact, reviewed };
constexpr auto names_of(GateMode) { return std::array{"carried", "audited", "exact", "reviewed"}; }

// Of a check that is inconclusive.
struct OpenCheck {
  bool doubt_matters = false;  // clearing up the cases in doubt could settle it
  bool could_fail = false;     // and could make it fail
};

// The share of cases that people would pass, against the approved threshold.
struct ThresholdCheck {
  GateMode mode = GateMode::carried;
  double threshold = 0;
  Bounds bounds;
  Confusion labels;  // the study's or the audit's; none for a check
  std::optional<OpenCheck> open;
  bool review_could_pass = false;
  std::vector<SliceCheck> slices;  // one for each of the survey's
};

// The mean change in value from the baseline, against -max_drop.
struct BaselineCheck {
  double max_drop = 0;
  Bounds bounds;
  std::size_t pairs = 0;
  std::size_t added = 0;
  std::size_t removed = 0;
  BaselineEvidence evidence;
  double case_weight = 1;
  bool enough_pairs = false;
  std::optional<OpenCheck> open;
};

// Why evidence is incomplete.
enum class Gap {
  not_judged,
  no_plugin,
  lane_skipped,
  other_study,
  controls,  // too many of them are lost
  shard_lacking,
  stopped_for_other_terms,
  cut_short,
  rows_lacking,
  unscored,
  must_pass_unscored,
  slice_in_doubt,
  passes_in_doubt  // they could hide that the judge passes too many
};

// Why a baseline is not comparable.
enum class Mismatch {
  metric_absent,
  fingerprint,
  served_model,
  other_study,
  stopped_early,
  cut_short,
  shard_lacking,
  few_pairs,
  too_small,  // for the cases that the approval asks of a run
  overrated
};

struct MetricVerdict : MetricFindings {
  Outcome outcome = Outcome::informational;
  std::vector<Reason> reasons;
  Calibration calibration = Calibration::uncalibrated;
  std::optional<Confusion> study;           // when there is a record, of a judge
  std::optional<Approval> approval;         // when it is, or was, approved and is not retired
  std::optional<ThresholdCheck> threshold;  // none after an early stop, whose sample is biased
  std::optional<BaselineCheck> baseline;

  // What the messages need.
  bool admitted = false;  // the judge, by its study
  Changes changes;        // since the study
  std::optional<Signature> retirement;
  bool predates_guards = false;  // its study lacks what some guards need
  AuditCauses audit_causes;
  DatasetChanges dataset_changes;
  std::optional<Gap> gap;
  std::optional<Mismatch> mismatch;
  std::set<std::string> to_review;  // ids; for the caller to fill in, since it has the texts

  bool has(Reason reason) const;
};

struct Verdict {
  Outcome outcome = Outcome::informational;
  bool synthetic = false;
  std::vector<Reason> reasons;  // the run's own; a metric's are with the metric
  std::vector<MetricVerdict> metrics;
};

Verdict decide(const RunEvidence& evidence);

}  // namespace assize
