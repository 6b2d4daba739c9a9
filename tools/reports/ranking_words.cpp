#include "reports/ranking_words.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "analysis/unscored.hpp"
#include "console/figures.hpp"
#include "core/lookup.hpp"
#include "reports/correction_report.hpp"
#include "reports/run_summary.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::vector<std::string> names_in(const Leaderboard& board, const auto& is_wanted) {
  std::vector<std::string> names;
  for (const Pool& pool : board.pools) {
    for (const RankedCandidate& one : pool.candidates) {
      if (is_wanted(one)) names.push_back(one.name);
    }
  }
  return names;
}

bool can_rank(const Leaderboard& board) {
  return !board.pools.empty() && board.pools.front().candidates.size() > 1;
}

std::string_view unit_of(const MetricRanking& ranking) {
  return ranking.shape == Shape::pair ? "pair" : "case";
}

std::string lead_in(const Pool& pool) {
  const RankedCandidate& first = pool.candidates.front();
  if (first.placing.worst_rank == 1) return fmt::format("{} is best, beyond chance.", first.name);
  std::vector<std::string> rivals;
  rivals.reserve(first.placing.close_to.size());
  for (const std::size_t place : first.placing.close_to) rivals.push_back(pool.candidates[place].name);
  return fmt::format("{} {} cannot be told apart from {}.", first.name,
                     pool.candidates[1].placing.rank == 1 ? "shares first place, and" : "leads, but",
                     first_few(rivals));
}

std::string length_finding(const Pool& pool) {
  if (!pool.candidates.front().at_equal_length)
    return "No order at equal length: lengths vary too little within a candidate to tell their effect.";
  const auto held_rank = [](const RankedCandidate& one) { return one.at_equal_length->rank; };
  const auto moves = [&](const RankedCandidate& one) { return held_rank(one) != one.placing.rank; };
  const auto moved = static_cast<std::size_t>(std::ranges::count_if(pool.candidates, moves));
  if (moved == 0) return "At equal length the order is the same.";
  return fmt::format("At equal length {} leads, and {} of {} change rank.",
                     std::ranges::min_element(pool.candidates, {}, held_rank)->name, moved,
                     counted(pool.candidates.size(), "candidate"));
}

std::string peoples_finding(const PeoplesOrder& people) {
  const OrderAgreement& agreement = people.agreement;
  std::string text =
      fmt::format("By {}, {}", counted(people.board.cases, "label"), lead_in(people.board.pools.front()));
  if (!agreement.rank_correlation) return text;
  return fmt::format(
      "{} The rank correlation with the judge's order is {}, over {}. Where both tell two candidates apart, "
      "they disagree in {} of {}.",
      text, decimal(*agreement.rank_correlation), counted(agreement.candidates, "candidate"),
      with_commas(agreement.reversed), counted(agreement.both_sure, "comparison"));
}

void add_design_cautions(std::vector<std::string>& found, const MetricRanking& ranking) {
  const Leaderboard& board = ranking.board;
  const bool pairs = ranking.shape == Shape::pair;
  if (ranking.judges > 1) {
    found.push_back(fmt::format(
        "The runs had {} different judges (a rubric, a setting or a served model). {}", ranking.judges,
        pairs ? "Their verdicts are pooled." : "Outputs are compared only where one judge scored both."));
  }
  if (board.pools.size() > 1) {
    found.push_back(fmt::format(
        "The candidates form {} pools that never met, so scores and ranks hold only within a pool. To join "
        "them, {}.",
        board.pools.size(),
        pairs
            ? "add pairs across pools"
            : "have one judge score them on the same inputs, or pass --by-id if ids say which cases match"));
  }
  constexpr std::size_t few_groups = 10;
  if (can_rank(board) && board.groups < few_groups) {
    found.push_back(fmt::format("The {}s form only {}, so the bounds are wide. Add other inputs.",
                                unit_of(ranking), counted(board.groups, "independent group")));
  }
  if (std::ranges::any_of(board.pools, &Pool::one_sided)) {
    std::string text;
    if (const auto names = names_in(board, std::mem_fn(&RankedCandidate::never_lost)); !names.empty())
      text += fmt::format("{} never lost. ", first_few(names));
    if (const auto names = names_in(board, std::mem_fn(&RankedCandidate::never_won)); !names.empty())
      text += fmt::format("{} never won. ", first_few(names));
    found.push_back(
        text +
        "Where all the pairs between two sets of candidates went one way, the gap could be of any "
        "size. One tie is added between them to keep it finite.");
  }
  if (!ranking.in_several_runs.empty() && !pairs) {
    found.push_back(fmt::format("Pooled over several runs: {}. --by-run ranks them apart.",
                                first_few({ranking.in_several_runs.begin(), ranking.in_several_runs.end()})));
  }
}

void add_evidence_cautions(std::vector<std::string>& found, const MetricRanking& ranking) {
  if (ranking.unscored_cases > 0) {
    const auto most =
        std::ranges::max_element(ranking.unscored, {}, [](const auto& one) { return one.second; });
    found.push_back(fmt::format(
        "Skipped {} with no score, of which {} has the most ({}). If those were the hard ones, its score is "
        "too "
        "high.",
        counted(ranking.unscored_cases, unit_of(ranking)), most->first, with_commas(most->second)));
  }
  if (!ranking.unranked.empty())
    found.push_back(fmt::format("Not ranked, with no score at all: {}.", first_few(ranking.unranked)));
  if (ranking.against_itself > 0)
    found.push_back(
        fmt::format("Skipped {} of a candidate against itself.", counted(ranking.against_itself, "pair")));
  if (ranking.in_doubt > 0) {
    found.push_back(
        fmt::format("Counted, though truncated, clamped, partly checked or judged by a fallback: {}.",
                    counted(ranking.in_doubt, unit_of(ranking))));
  }
  if (!ranking.partial_runs.empty())
    found.push_back(fmt::format("Only some cases were judged in {}.", first_few(ranking.partial_runs)));
  if (!ranking.unmeasured_runs.empty()) {
    found.push_back(fmt::format(
        "The outputs' lengths are not known for {}, as for any run of an earlier Assize. So there is no "
        "order at equal length, and cases match only by a recorded group, or by id and input together: "
        "repeats of an input may count as independent, with bounds that are too narrow. Repeat `assize run`; "
        "it reuses stored replies.",
        first_few(ranking.unmeasured_runs)));
  }
  const auto contradicts = [](const RankedCandidate& one) { return one.corrected && !one.corrected->people; };
  if (const auto names = names_in(ranking.board, contradicts); !names.empty())
    found.push_back(
        fmt::format("No figure is in people's terms for {}. {}", first_few(names), contradicted_study));
  if (ranking.has_other_study) {
    found.emplace_back(
        "No figure is in people's terms: the metric's study is of another judge, or does not admit this "
        "one.");
  }
}

std::string unscored_lead(const MetricRanking& ranking) {
  std::vector<std::string> counts;
  for (const auto& [name, unscored] : ranking.unscored) {
    std::size_t scored = 0;
    for (const Pool& pool : ranking.board.pools) {
      if (const RankedCandidate* one = find_by(pool.candidates, name, &RankedCandidate::name))
        scored = one->cases;
    }
    if (!many_unscored(scored, scored + unscored)) continue;
    counts.push_back(fmt::format("{} of {} for {}", with_commas(scored),
                                 counted(scored + unscored, unit_of(ranking)), name));
  }
  return counts.empty() ? "" : fmt::format("Scored only {}. ", first_few(counts));
}

std::string order_in_words(const MetricRanking& ranking) {
  const std::vector<Pool>& pools = ranking.board.pools;
  if (pools.empty()) return "Nothing to rank: no case has a score.";
  if (can_rank(ranking.board)) {
    const char* which = ranking.unranked.empty() ? "" : "Of those with scores, ";
    return (pools.size() > 1 ? "In the largest pool, " : which) + lead_in(pools.front());
  }
  if (pools.size() > 1) return "Nothing to rank: no two candidates met.";
  return "Nothing to rank: there is one candidate. Name each output's `model`, or give several runs.";
}

}  // namespace

std::string ranking_headline(const MetricRanking& ranking) {
  return (ranking.board.pools.empty() ? "" : unscored_lead(ranking)) + order_in_words(ranking);
}

std::vector<std::string> ranking_findings(const MetricRanking& ranking) {
  std::vector<std::string> found;
  if (can_rank(ranking.board) && ranking.unmeasured_runs.empty())
    found.push_back(length_finding(ranking.board.pools.front()));
  if (ranking.people) found.push_back(peoples_finding(*ranking.people));
  if (can_rank(ranking.board) && ranking.correction)
    found.push_back(correction_assumption(*ranking.correction));
  return found;
}

std::vector<std::string> ranking_cautions(const MetricRanking& ranking) {
  std::vector<std::string> found;
  add_design_cautions(found, ranking);
  add_evidence_cautions(found, ranking);
  return found;
}

}  // namespace assize
