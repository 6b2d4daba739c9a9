#include <numeric>
#include <random>

#include "catch.hpp"
#include "core/tally.hpp"
#include "grading.hpp"

using namespace assize;
using namespace assize::scripted;

namespace {

constexpr double fails_to_answer = -1;
constexpr double clamped = 7;  // to 1, which puts it in doubt

Script vote(double value) { return always(value == fails_to_answer ? failure(ASSIZE_FINAL) : score(value)); }

// The judges are "main", "j1", "j2" and so on.
struct Voted : Grading {
  Voted(std::span<const Script> answers, Voting voting) {
    for (const Script& script : answers) {
      voting.judges.push_back(voting.judges.empty() ? "main" : "j" + std::to_string(voting.judges.size()));
      add_judge(voting.judges.back(), script);
    }
    project.metrics.push_back({.name = "quality", .judge = "main", .voting = std::move(voting)});
  }

  Voted(const std::vector<double>& values, Voting voting) : Voted(scripts_of(values), std::move(voting)) {}

  static std::vector<Script> scripts_of(const std::vector<double>& values) {
    std::vector<Script> all(values.size());
    std::ranges::transform(values, all.begin(), vote);
    return all;
  }

  Evidence evidence(const CaseText& shown = one_output) { return grade(shown).evidence; }
};

double plainly_combined(std::vector<double> values, Combine rule) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  if (rule == Combine::all) return values.front();
  if (rule == Combine::any) return values.back();
  if (rule == Combine::majority) return values[(count - 1) / 2];
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(count);
}

// What the manual promises when every judge is asked and answers.
double plain_result(std::vector<double> values, const Voting& voting) {
  const double last = values.back();
  if (voting.escalates) values.pop_back();
  const double value = plainly_combined(values, voting.combine);
  const auto [lowest, highest] = std::ranges::minmax(values);
  const bool escalated = (voting.escalates == Escalate::unsure && lowest < 0.5 && highest >= 0.5) ||
                         (voting.escalates == Escalate::fails && value < 0.5) ||
                         (voting.escalates == Escalate::passes && value >= 0.5);
  return escalated ? last : value;
}

}  // namespace

TEST_CASE("no vote that is lacking or was never asked for could have changed a panel's result") {
  std::mt19937 random(16);
  const auto any_of = [&](const auto& items) { return items[random() % items.size()]; };
  const std::array answers{0.0, 0.25, 0.5, 1.0};
  const std::array<std::optional<Escalate>, 5> cascades{
      {{}, {}, Escalate::unsure, Escalate::fails, Escalate::passes}};
  std::size_t scored_despite_failure = 0;
  for (int round = 0; round < 600; ++round) {
    const Voting voting{.combine = any_of(all_of<Combine>()), .escalates = any_of(cascades)};
    std::vector<double> values(2 + random() % 4);
    for (double& value : values) value = random() % 5 == 0 ? fails_to_answer : any_of(answers);
    const Evidence evidence = Voted(values, voting).evidence();
    const bool some_failed = std::ranges::any_of(evidence.votes, &Evidence::unscored);
    CAPTURE(values, name_of(voting.combine), voting.escalates ? name_of(*voting.escalates) : "");
    if (!evidence.score()) {
      CHECK(some_failed);
      continue;
    }
    scored_despite_failure += some_failed ? 1 : 0;
    for (int guess = 0; guess < 20; ++guess) {
      std::vector<double> whole = values;
      for (double& value : whole) value = value == fails_to_answer ? any_of(answers) : value;
      const double truth = plain_result(whole, voting), value = evidence.score()->value;
      CHECK((truth >= 0.5) == (value >= 0.5));
      if (!Observed::of(evidence).in_doubt) CHECK(std::abs(truth - value) < 1e-12);
    }
  }
  CHECK(scored_despite_failure > 50);
}

TEST_CASE("a judge is asked only while its answer could change the result") {
  const auto [values, voting, asked] = GENERATE(table<std::vector<double>, Voting, std::size_t>({
      {{1, 1, 0}, {}, 2},
      {{1, 0, 0}, {}, 3},
      {{1, 0.75, 0}, {}, 3},
      {{fails_to_answer, fails_to_answer, 1}, {}, 2},
      {{0, 1, 1}, {.combine = Combine::all}, 1},
      {{0, 1, 1}, {.combine = Combine::any}, 2},
      {{1, 1, 1}, {.combine = Combine::mean}, 3},
      {{1, 1, 1, 0}, {.escalates = Escalate::unsure}, 3},
      {{1, 0, 1, 0}, {.escalates = Escalate::unsure}, 3},
      {{0, 0.25, 1, 0}, {.escalates = Escalate::fails}, 3},
      {{1, 0}, {.escalates = Escalate::fails}, 1},
      {{fails_to_answer, 1}, {.escalates = Escalate::fails}, 1},
  }));
  Voted test(values, voting);
  CAPTURE(values);
  CHECK(test.evidence().votes.size() == asked);
  std::size_t calls = 0;
  for (const LaneFacts& lane : test.judges->lane_facts()) calls += lane.calls;
  CHECK(calls == asked);
}

TEST_CASE("a value that a lacking vote could change is the lowest, and in doubt against a baseline alone") {
  const Evidence evidence = Voted({0.75, fails_to_answer, 1}, {}).evidence();
  CHECK(evidence.score()->value == 0.75);
  CHECK(standing_of(evidence, 0.5) == Standing::passed);
  CHECK(Observed::of(evidence).in_doubt);
  CHECK_FALSE(Observed::of(Voted({1, fails_to_answer, 1}, {}).evidence()).in_doubt);
}

TEST_CASE("a vote in doubt puts the case in doubt, unless the others settle it") {
  CHECK_FALSE(Voted({clamped, 1, 1}, {}).evidence().in_doubt());
  CHECK(Voted({clamped, 1, 0}, {}).evidence().in_doubt());
  CHECK(Voted({clamped, 1, 1, 0}, {.escalates = Escalate::unsure}).evidence().in_doubt());
  CHECK(Voted({clamped, 0}, {.escalates = Escalate::passes}).evidence().in_doubt());
  CHECK(Voted({0, clamped}, {.escalates = Escalate::fails}).evidence().in_doubt());
}

TEST_CASE("a member's fallback votes in doubt, and its model is not the member's") {
  Cue spare = score(1), second = score(1);
  spare.answer.served_model = "spare-1";
  second.answer.served_model = "second-1";
  Voted test(std::vector<Script>{vote(fails_to_answer), always(second)}, {.combine = Combine::all});
  test.project.judges.front().fallbacks = {"spare"};
  test.add_judge("spare", always(spare));
  const Evidence evidence = test.evidence();
  CHECK(evidence.warnings.list() == std::vector{Warning::provider_fallback});
  CHECK(evidence.votes.front().judge == "spare");
  std::set<std::string> models;
  note_served(models, evidence);
  CHECK(models == std::set<std::string>{"j1: second-1"});
}

TEST_CASE("a pair is escalated when its two orders disagree") {
  const Script steady = by_order(scores(1, 0), scores(0, 1)), for_b = by_order(scores(0, 1), scores(1, 0));
  CHECK(Voted(std::vector<Script>{steady, for_b}, {.escalates = Escalate::unsure})
            .evidence(two_outputs)
            .votes.size() == 1);

  const Evidence evidence =
      Voted(std::vector<Script>{always(scores(1, 0)), for_b}, {.escalates = Escalate::unsure})
          .evidence(two_outputs);
  CHECK(evidence.escalated_to == "j1");
  CHECK(evidence.score()->pair->winner == Winner::b);
  CHECK(evidence.warnings.empty());
  CHECK(Voted(std::vector<Script>{steady, for_b}, {}).evidence(two_outputs).score()->pair->winner ==
        Winner::tie);
}

TEST_CASE("each member is sampled, and the judge that is escalated to is asked once") {
  Voted test(std::vector<Script>{[](const Request& request) { return score(request.sample == 2 ? 0 : 1); },
                                 vote(0.25)},
             {.samples = 3, .escalates = Escalate::unsure});
  CHECK(test.evidence().score()->value == 0.25);
  CHECK(test.asked().size() == 3);
  CHECK(test.asked("j1").at(0).sample == 0);
  CHECK(test.metric->grader->most_calls() == 8);  // with one repair each
}

TEST_CASE("a panel's grading may be dropped at any point") {
  for (int turns = 0; turns < 8; ++turns) {
    Voted test({1, 0, 0, 1}, {.samples = 2, .escalates = Escalate::fails});
    test.prepare(one_output);
    {
      const Task<Grade> dropped = test.begin();
      for (int turn = 0; turn < turns; ++turn) test.asker->turn(0.05);
    }
    CHECK(finish(test.begin(), test.judges->lanes()).evidence.score()->value == 1);
  }
}
