#include "reports/comparison_words.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "console/figures.hpp"
#include "core/lookup.hpp"
#include "reports/advice_slices.hpp"
#include "reports/correction_report.hpp"
#include "reports/run_summary.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

bool has_many_unscored(const Tally& tally) { return many_unscored(tally.scored(), tally.cases()); }

// Whether the unscored cases matter so much that even "no clear difference" would claim too much.
bool is_left_open(const MetricComparison& first, const Contrast& contrast) {
  if (!contrast.unscored_could_reverse) return false;
  const std::optional<Bounds>& change = contrast.difference;
  return has_many_unscored(first.tally) || has_many_unscored(contrast.tally) ||
         (change && (change->upper < 0 || change->lower > 0));
}

std::string cases_of(const MeansContrast& rest) {
  return rest.basis == Basis::paired ? "the cases that both runs have"
                                     : "the cases that the runs do not share";
}

// One run's metrics and slices, by what became of them.
struct Movements {
  std::vector<std::string> fell;
  std::vector<std::string> rose;
  std::vector<std::string> fallen_slices;  // of metrics that did not fall as a whole
  std::vector<std::string> other_judge;
  std::size_t measured = 0;
  bool left_open = false;

  void note(const std::string& metric, const Bounds& change, const std::string& where) {
    const bool down = change.estimate < 0;
    (down ? fell : rose)
        .push_back(fmt::format("{} {} by {}{}", metric, down ? "fell" : "rose",
                               decimal_beside(std::abs(change.estimate), 0), where));
  }

  void add(const MetricComparison& first, const Contrast& contrast) {
    const std::string& name = contrast.metric.name;
    if (!contrast.same_judge) {
      other_judge.push_back(name);
      return;
    }
    left_open = left_open || is_left_open(first, contrast);
    if (contrast.rest && contrast.rest->direction != Direction::unclear &&
        contrast.rest->direction != contrast.direction) {
      note(name, *contrast.rest->difference, " on " + cases_of(*contrast.rest));
    }
    if (!contrast.difference) return;
    ++measured;
    if (contrast.direction != Direction::unclear) note(name, *contrast.difference, "");
    if (contrast.direction == Direction::lower) return;
    for (const SliceContrast& slice : contrast.slices) {
      if (slice.direction != Direction::lower) break;
      fallen_slices.push_back(fmt::format("{} fell by {} for {}", name,
                                          decimal_beside(slice.first_mean - slice.other_mean, 0),
                                          shortened(name_of_slice(slice.name.slice()), 60)));
    }
  }
};

Headline overall_headline(const Movements& moved, const std::string& first, const std::string& later) {
  if (!moved.fell.empty() && !moved.rose.empty()) {
    return {RunStanding::mixed,
            fmt::format("{} is worse than {} in some ways ({}) and better in others ({}).", later, first,
                        first_few(moved.fell), first_few(moved.rose))};
  }
  if (!moved.fell.empty())
    return {RunStanding::worse, fmt::format("{} is worse than {}: {}.", later, first, first_few(moved.fell))};
  if (!moved.rose.empty()) {
    return {moved.fallen_slices.empty() ? RunStanding::better : RunStanding::mixed,
            fmt::format("{} is better than {}: {}.", later, first, first_few(moved.rose))};
  }
  if (moved.measured == 0 || moved.left_open)
    return {moved.fallen_slices.empty() ? RunStanding::unclear : RunStanding::worse,
            fmt::format("These scores cannot say whether {} is worse than {}.", later, first)};
  return {moved.fallen_slices.empty() ? RunStanding::unclear : RunStanding::worse,
          fmt::format("Overall, {} is not clearly worse or better than {}.", later, first)};
}

std::string agreement_finding(const PairedScores& scores) {
  const Confusion& table = scores.verdicts();
  return fmt::format(
      "Two ways of scoring the same outputs: they agree on pass or fail for {} of {}. {} pass with the first "
      "alone, and {} with this one alone. Only people's labels can say which is right.",
      percent(scores.same_verdict_rate().value()), counted(scores.pairs(), "case"), with_commas(table.fn),
      with_commas(table.fp));
}

std::string raw_finding(const MetricComparison& first, const Contrast& contrast) {
  static constexpr std::array readings{"Lower than the first, beyond chance",
                                       "No clear difference from the first",
                                       "Higher than the first, beyond chance"};
  const PairedScores& scores = contrast.scores;
  const bool open = is_left_open(first, contrast);
  const char* reading = open ? "The unscored cases could make it lower or higher than the first"
                        : contrast.difference ? readings.at(static_cast<std::size_t>(contrast.direction))
                                              : "Too few independent cases to tell";
  const bool all_alike = scores.higher() + scores.lower() == 0 && !open;
  if (contrast.basis == Basis::unpaired) {
    return fmt::format(
        "{}. The runs share {}, so this compares all {} with the first run's {}.", reading,
        scores.pairs() == 0 ? "no scored case" : "only " + counted(scores.pairs(), "scored case"),
        counted(contrast.tally.scored(), "score"), with_commas(first.tally.scored()));
  }
  if (scores.pairs() == 0) return "No case has a score in both runs.";
  if (contrast.of_judges()) return agreement_finding(scores);
  return fmt::format(
      "{}{}: of {}, {} fell and {} rose.", all_alike ? "The same scores as the first" : reading,
      contrast.rest ? ", on the cases that both runs have" : "", counted(scores.pairs(), "paired case"),
      with_commas(scores.lower()), with_commas(scores.higher()));
}

}  // namespace

Headline headline_of(const Comparison& comparison, std::size_t run) {
  Movements moved;
  std::vector<std::string> unscored;
  for (const MetricComparison& metric : comparison.metrics) {
    const Contrast* contrast = find_by(metric.contrasts, run, &Contrast::run);
    if (!contrast) continue;
    moved.add(metric, *contrast);
    for (const auto& [number, tally] : {std::pair(std::size_t{0}, &metric.tally), {run, &contrast->tally}}) {
      if (!has_many_unscored(*tally)) continue;
      unscored.push_back(fmt::format("{} of {} for {} in {}", with_commas(tally->scored()),
                                     counted(tally->cases(), "case"), contrast->metric.name,
                                     comparison.runs[number].name));
    }
  }
  Headline headline = overall_headline(moved, comparison.runs.front().name, comparison.runs[run].name);
  if (!unscored.empty()) headline.words.insert(0, fmt::format("Scored only {}. ", first_few(unscored)));
  if (!moved.fallen_slices.empty())
    headline.words += fmt::format(" By slice, {}.", first_few(moved.fallen_slices));
  if (!moved.other_judge.empty()) {
    headline.words += fmt::format(" Left out, because the judge differs: {}.", first_few(moved.other_judge));
  }
  return headline;
}

std::string finding(const MetricComparison& first, const Contrast& contrast) {
  std::string text = raw_finding(first, contrast);
  if (const std::optional<MeansContrast>& rest = contrast.rest; rest && rest->difference) {
    text += fmt::format(" On {} ({} and {} scored), the mean changed by {}.", cases_of(*rest),
                        with_commas(rest->first_scored), with_commas(rest->other_scored),
                        with_bounds(*rest->difference, signed_decimal));
  }
  if (contrast.corrected) text += " " + corrected_change(*contrast.corrected, first.correction.value());
  return text;
}

std::vector<std::string> cautions(const MetricComparison& first, const Contrast& contrast) {
  std::vector<std::string> found;
  const auto note = [&](std::size_t cases, std::string_view what) {
    if (cases > 0) found.push_back(fmt::format("{}: {}.", what, counted(cases, "case")));
  };
  if (!contrast.same_judge && !contrast.of_judges()) {
    found.emplace_back(
        "The judge or check (a rubric, a setting or a served model) differs as well as the cases' text, so a "
        "difference may come from that.");
  }
  if (first.metric.where != contrast.metric.where) {
    found.emplace_back("The metric's `where` differs, so only the cases that both runs have are compared.");
  }
  if (first.metric.early_stop || contrast.metric.early_stop) {
    found.emplace_back("A run stopped early, so its figures are partial.");
  }
  if (first.metric.cut_short || contrast.metric.cut_short) {
    found.emplace_back("A run is a quick look at the first cases (--limit), which may be unlike the rest.");
  }
  if (contrast.paired_by_input && contrast.shared < std::min(first.tally.cases(), contrast.tally.cases())) {
    found.emplace_back(
        "The ids are row numbers, so cases pair only where their inputs match too. If each row is the same "
        "case "
        "under a new prompt, pass `--same-cases`.");
  }
  if (contrast.basis == Basis::unpaired || contrast.rest)
    found.emplace_back("The cases differ, so a difference may come from harder or easier inputs.");
  if (contrast.basis == Basis::unpaired) {
    note(first.tally.unscored() + contrast.tally.unscored(), "Skipped: no score");
    return found;
  }
  if (!contrast.rest) {
    note(first.tally.cases() - contrast.shared, "Skipped: only in the first run");
    note(contrast.tally.cases() - contrast.shared, "Skipped: only in this run");
  }
  note(contrast.shared - contrast.scores.pairs(), "Skipped: no score in one or both runs");
  note(contrast.in_doubt, "Counted, though truncated, clamped, partly checked or judged by a fallback");
  return found;
}

}  // namespace assize
