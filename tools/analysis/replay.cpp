#include "analysis/replay.hpp"

#include <algorithm>
#include <limits>

#include "analysis/useful_votes.hpp"
#include "core/lookup.hpp"
#include "graders/table.hpp"

namespace assize {
namespace {

// Stands where the graders that ask a judge would.
class RecordedGrader : public Grader {
 public:
  RecordedGrader(const Answers& answers, bool& cost_known) : answers_(answers), cost_known_(cost_known) {}

  Task<Grade> grade(ShownCase shown, Asker& /*asker*/) const override {
    const Bill bill = answers_.bill(shown.facts->position);
    shown.account->worth.add(bill);
    cost_known_ = cost_known_ && bill.cost;
    Grade grade{.evidence = answers_.evidence(shown.facts->position), .judge = &answers_.judge()};
    co_return grade;
  }

  FingerprintInputs fingerprint_inputs() const override { return {}; }

 private:
  const Answers& answers_;
  bool& cost_known_;
};

using Lineup = std::vector<const Answers*>;

// Every choice of one to three, each cheapest first, since a panel's later members are asked less often.
std::vector<Lineup> lineups_among(std::span<const Answers> answers) {
  constexpr std::size_t largest = 3;
  Lineup by_cost;
  for (const Answers& one : answers) {
    const auto is_twin = [&](const Answers* other) { return is_same_judge(one.judge(), other->judge()); };
    if (std::ranges::none_of(by_cost, is_twin)) by_cost.push_back(&one);
  }
  std::ranges::sort(by_cost, {}, [](const Answers* one) {
    return std::pair(one->mean_cost().value_or(std::numeric_limits<double>::max()), one);
  });
  std::vector<Lineup> lineups{{}};
  for (const Answers* next : by_cost) {
    for (std::size_t i = 0, known = lineups.size(); i < known; ++i) {
      if (lineups[i].size() < largest) lineups.emplace_back(Lineup(lineups[i])).push_back(next);
    }
  }
  return lineups;
}

// The lineup with each of its dearest judges as the one that is escalated to, and then as a panel.
std::vector<Voting> votings_of(const Lineup& lineup, bool has_two_orders) {
  using enum Combine;
  std::vector<std::string> names(lineup.size());
  std::ranges::transform(lineup, names.begin(),
                         [](const Answers* one) { return one->judge().config().name; });
  std::vector<Voting> votings;
  for (std::size_t last = 0; last < lineup.size(); ++last) {
    const auto is_dearer = [&](const Answers* one) { return one->mean_cost() > lineup[last]->mean_cost(); };
    if (lineup[last]->mean_cost() && std::ranges::any_of(lineup, is_dearer)) continue;
    std::vector<std::string> judges = names;
    std::erase(judges, names[last]);
    judges.push_back(names[last]);
    for (const Escalate when : all_of<Escalate>()) {
      const bool can_be_unsure = lineup.size() > 2 || has_two_orders;
      if (when == Escalate::unsure ? can_be_unsure : lineup.size() == 2)
        votings.push_back({.judges = judges, .escalates = when});
    }
  }
  // A majority of two is `all`, or for pairs `mean`.
  for (const Combine rule : {majority, mean, all, any}) {
    if (rule != majority || lineup.size() > 2) votings.push_back({.judges = names, .combine = rule});
  }
  return votings;
}

}  // namespace

void Answers::add(const Row& row) {
  Evidence& kept = evidence_.at(row.subject.position) = row.evidence;
  // Assigning to the score would keep the memory of its texts.
  if (const Score* score = row.evidence.score())
    kept.outcome.emplace<Score>(Score{.value = score->value, .pair = score->pair});
  bills_.at(row.subject.position) = row.worth;
  if (row.worth.usage.input_tokens == 0 || !row.worth.cost) return;
  counted_cost_ += *row.worth.cost;
  ++counted_;
}

std::optional<double> Answers::mean_cost() const {
  if (counted_ > 0) return counted_cost_ / static_cast<double>(counted_);
  const std::optional<Prices>& prices = judge_->config().prices;
  return prices && prices->input == 0 && prices->output == 0 ? std::optional(0.0) : std::nullopt;
}

// A failed call, and a reply that an older version stored, have no tokens. They must not look free.
Bill Answers::bill(std::size_t position) const {
  Bill bill = bills_[position];
  if (bill.usage.input_tokens == 0) bill.cost = mean_cost();
  return bill;
}

bool Contender::is_same_as(const Contender& other) const {
  const auto keys = [](const Contender& one) {
    const Voting all = one.voting.value_or(Voting{{one.judge}});
    return std::tuple(one.rubric, all.judges, all.samples, all.combine, all.escalates);
  };
  return keys(*this) == keys(other);
}

std::vector<Contender> contenders_among(std::span<const Answers> answers, const std::string& rubric,
                                        bool has_two_orders) {
  std::vector<Contender> contenders;
  contenders.reserve(answers.size());
  for (const Answers& one : answers) contenders.push_back({answers, rubric, one.judge().config().name});
  for (const Lineup& lineup : lineups_among(answers)) {
    if (lineup.size() < 2) continue;
    for (const Voting& voting : votings_of(lineup, has_two_orders))
      contenders.push_back({answers, rubric, voting.judges.front(), voting});
  }
  return contenders;
}

bool Replay::is_right(const Evidence& evidence, const TrialCase& subject) const {
  if (evidence.in_doubt()) return false;
  const Score& score = *evidence.score();
  if (score.pair) return score.pair->winner == winner_by(subject.label);
  return passes(score.value, pass_score_) == subject.people_passed;
}

Performance Replay::perform(const Contender& contender, std::span<const TrialCase> cases) const {
  Judges& judges = asker_.judges();
  const MetricConfig metric{.judge = contender.judge, .pass_score = pass_score_, .voting = contender.voting};
  bool cost_known = true;
  const std::vector<Judge*> first{&judges.named(contender.judge)};
  const std::unique_ptr<Grader> grader =
      as_panel({metric, judges.project().judging, shape_, first, &judges}, [&](const GraderSetup& setup) {
        const Answers* answers =
            find_by(contender.answers, setup.judges.front(), [](const Answers& one) { return &one.judge(); });
        return std::make_unique<RecordedGrader>(*answers, cost_known);
      });

  Performance performance{.right = Marks(cases.back().position + 1), .cases = cases.size()};
  Account account;
  for (const TrialCase& subject : cases) {
    const CaseFacts facts{.position = subject.position};
    const Evidence evidence = grader->grade({.facts = &facts, .account = &account}, asker_).take().evidence;
    performance.right[subject.position] = is_right(evidence, subject);
    performance.right_cases += performance.right[subject.position] ? 1 : 0;
    performance.escalated += evidence.escalated_to.empty() ? 0 : 1;
  }
  const auto count = static_cast<double>(cases.size());
  performance.agreement = balanced_agreement(cases, performance.right);
  performance.calls = static_cast<double>(account.worth.calls) / count;
  if (cost_known) performance.cost = account.worth.cost.value_or(0) / count;
  return performance;
}

}  // namespace assize
