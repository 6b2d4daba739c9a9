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
  std::vector<std::optional<double>> values;  // one a run; none where it was in doubt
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

  std::size_t runs() const { return cases.empty() ? 0 : cases.front().values.size(); }
};

struct Terms {
  std::optional<double> threshold;
  std::optional<double> max_drop;
  double confidence = 0.95;
  double max_unscored = 0.01;
  bool allow_inconclusive = false;
  std::vector<std::string> allowed_models;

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
