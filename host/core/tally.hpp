// Evidence summed up in next to no memory, in a way that the order of cases cannot change.
#pragma once

#include <array>
#include <cstddef>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/exact_sum.hpp"
#include "core/run_facts.hpp"
#include "core/statistics.hpp"

namespace assize {

// A case as a gate sees it.
enum class Standing { passed, failed, in_doubt };
Standing standing_of(const Evidence& evidence, double pass_score);

// What stands before a judge's models and settings where a metric has several judges.
inline std::string prefix_of(const std::string& judge) { return judge + ": "; }

// Adds the served models, or the adaptations, of the metric's own judges, and not of a fallback.
void note_served(std::set<std::string>& found, const Evidence& evidence,
                 std::string Score::* what = &Score::served_model, const std::string& prefix = "");

class Tally {
 public:
  Tally() = default;
  explicit Tally(double pass_score) : pass_score_(pass_score) {}

  void add(const CaseFacts& subject, const Evidence& evidence, bool people_failed = false);
  void add_absent(std::size_t cases);  // those of a shard that is not here: unscored, as `blocked`

  std::size_t cases() const { return scored() + unscored(); }
  std::size_t scored() const { return scored_; }
  std::size_t unscored() const { return std::reduce(failures_.begin(), failures_.end()); }
  std::size_t unanswered() const { return unscored() - errors(); }
  std::size_t errors() const { return count(Failure::malformed); }
  std::size_t withheld() const { return withheld_; }  // and unscored for that
  std::size_t people_failed() const { return people_failed_; }
  std::size_t no_output() const { return no_output_; }
  std::size_t escalated(Standing standing) const { return escalated_.at(static_cast<std::size_t>(standing)); }
  std::size_t count(Standing standing) const { return standings_.at(static_cast<std::size_t>(standing)); }
  std::size_t count(Warning warning) const { return warnings_.at(static_cast<std::size_t>(warning)); }
  std::size_t count(Failure failure) const { return failures_.at(static_cast<std::size_t>(failure)); }

  // Over scored cases, in doubt or not; none when there are none.
  std::optional<double> mean() const;
  std::optional<double> judge_pass_rate() const { return judge_passes().rate(); }
  Share judge_passes() const { return {judge_passed_, scored_}; }

  // Over the cases that are not in doubt.
  Share certain_passes() const { return {count(Standing::passed), cases() - count(Standing::in_doubt)}; }

  // By the metric's own judge, not by a fallback.
  const std::set<std::string>& served_models() const { return served_models_; }
  std::set<std::string> adaptations() const;  // but for those of one odd case, or of up to 1 in 100
  const std::set<std::string>& candidate_models() const { return candidate_models_; }

 private:
  double pass_score_ = 0.5;
  std::size_t scored_ = 0;
  std::size_t judge_passed_ = 0;
  std::size_t withheld_ = 0;
  std::size_t people_failed_ = 0;
  std::size_t no_output_ = 0;
  ExactSum values_;
  std::array<std::size_t, 3> standings_{};
  std::array<std::size_t, 3> escalated_{};
  std::array<std::size_t, all_of<Warning>().size()> warnings_{};
  std::array<std::size_t, all_of<Failure>().size()> failures_{};
  std::set<std::string> served_models_;
  std::map<std::string, std::size_t> adapted_cases_;
  std::set<std::string> candidate_models_;
};

// The must_pass cases that keep a release back.
struct MustPassTally {
  struct Cases {
    std::size_t count = 0;
    std::vector<std::string> ids;  // the first few
  };
  Cases failed;  // by a check or a person
  Cases open;    // failed by a judge alone, or in doubt

  // A person's verdict overrules a judge's.
  void add(const std::string& id, Standing standing, bool exact, std::optional<bool> people_passed);
};

// A case's value, and whether it is in doubt.
struct Observed {
  std::optional<double> value;
  bool in_doubt = true;

  static Observed of(const Evidence& evidence);
};

// The differences in value, now less then, of a baseline's cases.
class Differences {
 public:
  // All that a difference in doubt could be.
  struct Range {
    double worst;
    double best;
  };

  void add(Observed now, Observed then, bool same_text = false);

  std::size_t pairs() const { return certain_ + in_doubt_.size(); }
  bool all_same_text() const { return all_same_text_; }
  const std::vector<Range>& in_doubt() const { return in_doubt_; }

  // Over the pairs that have both values, in doubt or not; none when there are none.
  std::optional<double> mean() const;

  // These are over the pairs that are not in doubt.
  const ExactSum& certain_sum() const { return certain_sum_; }
  double squared_deviations_from(double centre) const;
  double certain_spread() const;  // the squared deviations from their own mean

 private:
  std::size_t scored_ = 0;
  ExactSum scored_sum_;
  std::size_t certain_ = 0;
  ExactSum certain_sum_;
  ExactSum certain_squares_;
  std::vector<Range> in_doubt_;
  bool all_same_text_ = true;
};

inline constexpr std::size_t least_audited_cases = 50;

// The audited cases, by people's verdict and by standing.
struct AuditTally {
  Confusion certain;
  Confusion scored;  // in doubt or not
  // By people's verdict.
  std::size_t passes_in_doubt = 0;
  std::size_t fails_in_doubt = 0;

  void add(bool people_passed, const Evidence& evidence, double pass_score);
  std::size_t cases() const { return certain.total() + passes_in_doubt + fails_in_doubt; }
};

}  // namespace assize
