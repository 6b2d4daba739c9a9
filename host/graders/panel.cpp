// Asks several judges, or one several times, and combines their votes. In a cascade, a further judge's answer
// may stand in for theirs. A judge is asked only while its answer could change the result.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/tally.hpp"
#include "graders/table.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using Votes = std::vector<Evidence>;

// A study keeps the served models of all its judges together, each behind its judge's name.
Reuse reuse_of_judge(Reuse reuse, const std::string& prefix) {
  if (reuse.served_models.empty()) return reuse;
  std::erase_if(reuse.served_models, [&](const std::string& model) { return !model.starts_with(prefix); });
  for (std::string& model : reuse.served_models) model.erase(0, prefix.size());
  if (reuse.served_models.empty()) reuse.served_models.emplace_back();
  return reuse;
}

class Panel : public Grader {
 public:
  Panel(GraderSetup setup, const MakeInner& inner)
      : voting_(*setup.metric.voting), pass_score_(setup.metric.pass_score), shape_(setup.shape) {
    for (const std::string& name : voting_.judges) {
      const std::vector<Judge*> judges = setup.started->with_fallbacks(name);
      setup.judges = judges;
      graders_.push_back(wrap(inner(setup), samples_of(graders_.size())));
    }
  }

  Task<Grade> grade(ShownCase shown, Asker& asker) const override {
    Votes votes;
    bool reused = co_await ask(0, always_asked_, shown, asker, votes);
    for (std::size_t next = always_asked_; next < members_ && is_open(votes); ++next)
      reused &= co_await ask(next, next + 1, shown, asker, votes);
    Evidence result = result_of(votes);
    if (escalates(votes)) {
      reused &= co_await ask(members_, members_ + 1, shown, asker, votes);
      const Warnings earlier = std::exchange(result, votes.back()).warnings;
      // Without what put their votes in doubt, the case might not have been escalated.
      if (earlier != earlier.without_doubt()) result.warnings.add(earlier);
      result.escalated_to = voting_.judges.back();
    }
    result.votes = std::move(votes);
    Judge& judge = asker.judges().named(result.judge);
    co_return Grade{.evidence = std::move(result), .judge = &judge, .reused = reused};
  }

  FingerprintInputs fingerprint_inputs() const override {
    const std::string_view when = voting_.escalates ? name_of(*voting_.escalates) : "never";
    return graders_.front()->fingerprint_inputs() +
           FingerprintInputs{plain_input("judges", join(voting_.judges, ", ")),
                             plain_input("samples", std::to_string(voting_.samples)),
                             plain_input("combine", std::string(name_of(voting_.combine))),
                             plain_input("escalate_when", std::string(when)),
                             plain_input("a vote's pass_score", json::dump(pass_score_))};
  }

  void each_question(ShownCase shown, const QuestionVisitor& visit) const override {
    Reuse reuse;
    for (std::size_t judge = 0; judge < graders_.size(); ++judge) {
      shown.if_needed = judge >= always_asked_;
      each_sample(judge, shown, reuse, [&](ShownCase one) { graders_[judge]->each_question(one, visit); });
    }
  }

 private:
  enum class Trust { certain, scored };  // which votes count

  static bool counts(const Evidence& vote, Trust trust) {
    return vote.score() && (trust == Trust::scored || !vote.in_doubt());
  }

  std::size_t samples_of(std::size_t judge) const { return judge < members_ ? voting_.samples : 1; }

  void each_sample(std::size_t judge, ShownCase shown, Reuse& storage, const auto& visit) const {
    if (shown.reuse)
      shown.reuse = &(storage = reuse_of_judge(*shown.reuse, prefix_of(voting_.judges[judge])));
    if (samples_of(judge) == 1) return visit(shown);
    for (shown.sample = 1; shown.sample <= voting_.samples; ++shown.sample) visit(shown);
  }

  // Adds the votes of some judges, who are asked side by side. True when the store had them all.
  Task<bool> ask(std::size_t first, std::size_t end, ShownCase shown, Asker& asker, Votes& votes) const {
    std::vector<Reuse> reuses(end);
    std::vector<Task<Grade>> tasks;
    for (std::size_t i = first; i < end; ++i)
      each_sample(i, shown, reuses[i],
                  [&](ShownCase one) { tasks.push_back(graders_[i]->grade(one, asker)); });
    bool reused = true;
    for (Task<Grade>& task : tasks) {
      Grade vote = co_await task;
      reused &= vote.reused;
      votes.emplace_back(std::move(vote.evidence)).judge = vote.judge->config().name;
    }
    co_return reused;
  }

  // The combined value, were each vote that does not count `unknown`, and each that is yet to come `unasked`.
  double value_if(const Votes& votes, Trust trust, double unknown, double unasked) const {
    const std::size_t count = members_ * voting_.samples;
    std::vector<double> values(count, unasked);
    for (std::size_t i = 0; i < votes.size(); ++i)
      values[i] = counts(votes[i], trust) ? votes[i].score()->value : unknown;
    std::ranges::sort(values);
    if (voting_.combine == Combine::all) return values.front();
    if (voting_.combine == Combine::any) return values.back();
    // Half the votes are no majority for a pass. For a pair they make a tie, which favours neither side.
    if (voting_.combine == Combine::majority)
      return std::midpoint(values[(count - 1) / 2], values[(shape_ == Shape::pair ? count : count - 1) / 2]);
    return std::reduce(values.begin(), values.end()) / static_cast<double>(count);
  }

  // Whether the case passes, if the votes that count settle that.
  std::optional<bool> verdict_of(const Votes& votes, Trust trust) const {
    const bool passed = passes(value_if(votes, trust, 0, 0), pass_score_);
    return passed == passes(value_if(votes, trust, 1, 1), pass_score_) ? std::optional(passed) : std::nullopt;
  }

  // A failed call alone does not escalate, or an outage would send every case to the dearer judge.
  bool escalates(const Votes& votes, Trust trust = Trust::scored) const {
    if (voting_.escalates != Escalate::unsure)
      return voting_.escalates && verdict_of(votes, trust) == (voting_.escalates == Escalate::passes);
    std::optional<double> agreed;
    return std::ranges::any_of(votes, [&](const Evidence& vote) {
      if (!vote.score()) return false;
      const double value = vote.score()->value;
      const double said = vote.score()->pair ? value : passes(value, pass_score_);
      return std::exchange(agreed, said).value_or(said) != said ||
             vote.warnings.has(Warning::position_inconsistent);
    });
  }

  // Whether another member's vote could change the result.
  bool is_open(const Votes& votes) const {
    if (escalates(votes, Trust::certain)) return false;
    const bool is_lost = !passes(value_if(votes, Trust::scored, 0, 1), pass_score_) &&
                         passes(value_if(votes, Trust::scored, 1, 0), pass_score_);
    return voting_.escalates == Escalate::unsure ||
           (!is_lost && value_if(votes, Trust::certain, 0, 0) != value_if(votes, Trust::certain, 1, 1));
  }

  // The lowest value that the votes allow, with the reasons of the vote that is nearest to it.
  Evidence result_of(const Votes& votes) const {
    const bool needs_all =
        voting_.escalates == Escalate::unsure;  // any one vote could have escalated the case
    const Trust trust =
        !needs_all && verdict_of(votes, Trust::certain).has_value() ? Trust::certain : Trust::scored;
    const double value = value_if(votes, trust, 0, 0);
    const auto failed = std::ranges::find_if(votes, &Evidence::unscored);
    const bool is_lost = failed != votes.end() && (needs_all || !verdict_of(votes, trust).has_value());
    Evidence result = is_lost ? *failed : *std::ranges::min_element(votes, {}, [&](const Evidence& vote) {
      return counts(vote, trust) ? std::abs(vote.score()->value - value) : 2;
    });
    for (const Evidence& vote : votes)
      result.warnings.add(trust == Trust::scored ? vote.warnings : Warnings());
    if (Score* score = std::get_if<Score>(&result.outcome)) {
      score->value = value;
      if (score->pair) score->pair->winner = winner_by(value);
      if (value != value_if(votes, trust, 1, 1)) result.warnings.add(Warning::value_uncertain);
    }
    return result;
  }

  const Voting& voting_;
  double pass_score_;
  Shape shape_;
  std::size_t members_ = voting_.members();
  std::size_t always_asked_ = voting_.always_asked();
  std::vector<std::unique_ptr<Grader>> graders_;  // one for each judge
};

}  // namespace

std::unique_ptr<Grader> as_panel(const GraderSetup& setup, const MakeInner& inner) {
  return setup.metric.voting ? std::make_unique<Panel>(setup, inner) : inner(setup);
}

}  // namespace assize
