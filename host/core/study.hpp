// A judge measured against people's labels, and what a person approved on that ground.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/evidence.hpp"
#include "core/run_facts.hpp"

namespace assize {

struct StudyCase {
  std::string id;
  double label = 0;                           // on 0..1, uncut
  std::vector<std::optional<double>> values;  // one a run; none where it was unscored
  std::vector<Winner> order_winners;          // of a pair, in the first run
};

struct Study {
  Fingerprint fingerprint;
  double pass_score = 0.5;
  Shape shape = Shape::single;
  bool synthetic = false;
  std::vector<std::string> served_models;     // sorted
  std::vector<std::string> candidate_models;  // sorted
  std::vector<StudyCase> cases;
};

// People's verdicts against the judge's; "positive" is a pass.
struct Confusion {
  std::size_t tp = 0;
  std::size_t fn = 0;
  std::size_t fp = 0;
  std::size_t tn = 0;
};

struct Terms {
  std::optional<double> threshold;
  std::optional<double> max_drop;
  double confidence = 0.95;
  double max_unscored = 0.01;
  bool allow_inconclusive = false;
  std::vector<std::string> allowed_models;

  bool gates() const { return threshold || max_drop; }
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
};

// calibration/METRIC.json.
struct Record {
  std::string metric;
  Study study;
  std::optional<Approval> approval;
  std::optional<Signature> retirement;
};

}  // namespace assize
