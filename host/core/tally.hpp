// Evidence summed up in constant memory, in a way that the order of cases cannot change.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "core/run_facts.hpp"

namespace assize {

// A case as a gate sees it.
enum class Standing { passed, failed, in_doubt };
Standing standing_of(const Evidence& evidence, double pass_score);

class Tally {
 public:
  explicit Tally(double pass_score = 0.5);

  void add(const CaseFacts& subject, const Evidence& evidence);
  void add_absent(std::size_t cases);  // those of a shard that is not here: unscored, as `blocked`

  std::size_t cases() const;
  std::size_t scored() const;
  std::size_t blocked() const;
  std::size_t errors() const;
  std::size_t count(Standing standing) const;
  std::size_t count(Warning warning) const;
  std::size_t count(Failure failure) const;

  // Over scored cases, in doubt or not; none when there are none.
  std::optional<double> mean() const;
  std::optional<double> judge_pass_rate() const;

  const std::set<std::string>& served_models() const;  // by the metric's own judge, not by a fallback
  const std::set<std::string>& candidate_models() const;
};

// A case's value, and whether it is in doubt.
struct Observed {
  std::optional<double> value;
  bool in_doubt = true;

  static Observed of(const Evidence& evidence);
};

// The differences in value, now less then, of the cases that two runs share.
class Differences {
 public:
  void add(Observed now, Observed then);

  std::size_t pairs() const;
};

// The audited cases, by people's verdict and by standing.
class AuditTally {
 public:
  void add(bool people_passed, const Evidence& evidence, double pass_score);
};

}  // namespace assize
