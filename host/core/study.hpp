// A judge measured against people's labels, and what a person approved on that ground.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/evidence.hpp"
#include "core/run_facts.hpp"

namespace assize {

// One person's verdict on a case.
struct Opinion {
  std::string labeller;  // may be empty
  double label = 0;
};

struct StudyCase {
  std::string id;
  double label = 0;                           // on 0..1, uncut
  std::vector<std::optional<double>> values;  // one a run; none where it was in doubt
  std::vector<Winner> order_winners;          // of a pair, in the first run
  std::string key;                // a digest of its texts; empty in a study from before keys were kept
  std::vector<Opinion> opinions;  // none when `label` is that of one unnamed person
  std::map<std::string, std::set<std::string>> tags;
  std::size_t cohort = 0;  // from 1 for one of Study::cohorts
  bool no_claims = false;  // by the first run's judge
  bool escalated = false;  // in the first run

  std::vector<double> scored_values() const;
};

// What some scored cases are like.
struct Cohort {
  Profile profile;
  Lengths passed_lengths;  // of those that people passed
  bool overrules = false;  // they are like earlier cases, but the judge erred otherwise on them
};

// As a Cohort, it is those of its first cases that the first run scored.
struct Study : Cohort {
  // Random. Only replies that were asked for under this id may decide the gate, since the model behind a name
  // can be replaced. Empty in a study from before ids were kept.
  std::string id;
  Fingerprint fingerprint;
  double pass_score = 0.5;
  Shape shape = Shape::single;
  bool synthetic = false;
  std::set<std::string> served_models;
  std::set<std::string> adaptations;
  std::vector<StudyCase> cases;
  std::vector<StudyCase> tied;  // left out until a further opinion decides them
  std::vector<Cohort> cohorts;  // of cases that were added later, and are unlike the first
  std::size_t controls = 0;     // how many the metric's labels held when this was recorded
  bool exact = false;  // of a built-in check, which has no error to measure: only the fingerprint is there

  const Cohort& cohort(std::size_t number) const { return number == 0 ? *this : cohorts.at(number - 1); }
  std::size_t runs() const { return cases.empty() ? 0 : cases.front().values.size(); }
};

struct Terms {
  std::optional<double> threshold;
  std::optional<double> max_drop;
  double confidence = 0.95;
  double max_unscored = 0.01;
  bool allow_inconclusive = false;
  std::vector<std::string> allowed_models;
  std::optional<std::size_t> min_cases;
  std::vector<std::string> each_slice;  // the columns whose every value is held to the threshold

  bool gates() const { return threshold || max_drop; }
  bool tolerates_unscored(std::size_t unscored, std::size_t cases) const;

  // What is wrong with the first term that is outside its range, in the words of the command line.
  std::optional<std::string> fault() const;
};

struct Signature {
  std::string approver;
  std::string rationale;
  std::string at;
};

struct Approval {
  Signature signature;
  Terms terms;
  bool of_this_study = true;  // false once a newer study has replaced the approved one
  // Of the metric's cases at the time.
  std::optional<std::size_t> cases;
  std::size_t groups = 0;
  std::set<std::string> models;
  Where where;
  std::set<std::string> must_pass;
  std::vector<Slice> slices;  // those of `each_slice` that a run must have
};

// calibration/METRIC.json.
struct Record {
  std::string metric;
  Study study;
  std::optional<Approval> approval;
  std::optional<Signature> retirement;

  // A gate stays one until it is retired, whether or not it can decide today.
  bool is_gate() const { return approval && approval->terms.gates() && !retirement; }
};

}  // namespace assize
