#include "analysis/contrast_builder.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "analysis/judging.hpp"

namespace assize {
namespace {

double one_if_passed(double value, double pass_score) { return passes(value, pass_score) ? 1 : 0; }

// Pairs are more exact, but a few of them would leave most of the evidence unused.
Basis basis_for(std::size_t pairs, const GroupedMean& first, const GroupedMean& other) {
  return 2 * pairs >= std::min(first.count(), other.count()) ? Basis::paired : Basis::unpaired;
}

Direction direction_of(const std::optional<Bounds>& change, const Possible& possible) {
  if (!change || possible.has_either_sign()) return Direction::unclear;
  return change->upper < 0 ? Direction::lower : change->lower > 0 ? Direction::higher : Direction::unclear;
}

// The confidence that each of so many tests needs.
double among(std::size_t tests) { return 1 - (1 - usual_confidence) / static_cast<double>(tests); }

std::optional<MeansContrast> unpaired_means(const GroupedMean& first, const GroupedMean& other,
                                            double strict) {
  if (!first.mean() || !other.mean()) return std::nullopt;
  return MeansContrast{
      Basis::unpaired,
      first.count(),
      other.count(),
      *first.mean(),
      *other.mean(),
      other.bounds_against(first),
      direction_of(other.bounds_against(first, strict), other.possible() - first.possible())};
}

std::optional<MeansContrast> paired_means(const PairedScores& scores, double strict) {
  if (scores.pairs() == 0) return std::nullopt;
  return MeansContrast{Basis::paired,
                       scores.pairs(),
                       scores.pairs(),
                       scores.first_mean(),
                       scores.second_mean(),
                       scores.difference(),
                       direction_of(scores.difference(strict), scores.possible_change())};
}

const GroupedMean& slice_of(const MetricValues& values, const SliceName& name) {
  static const GroupedMean absent;
  const auto found = values.slices.find(name);
  return found == values.slices.end() ? absent : found->second;
}

}  // namespace

void MetricValues::add(const Row& row) {
  const CaseFacts& subject = row.subject;
  tally.add(subject, row.evidence);
  if (subject.withheld && !row.evidence.score()) return;
  const Score* score = row.evidence.score();
  const auto add_to = [&](GroupedMean& mean) {
    score ? mean.add(score->value, subject.group) : mean.add_unscored();
  };
  add_to(all);
  each_slice_of(subject, columns, [&](const SliceName& name) { add_to(slices[name]); });
  if (score) passed.add(one_if_passed(score->value, pass_score), subject.group);
}

ContrastBuilder::ContrastBuilder(const MetricFacts& first_metric, const MetricValues& first,
                                 const MetricFacts& metric, const MetricValues& other)
    : first_metric_(first_metric),
      first_(first),
      other_(other),
      only_first_(first.emptied()),
      only_other_(other.emptied()),
      same_where_(first_metric.where == metric.where),
      contrast_{.metric = metric, .scores = {first_metric.pass_score, metric.pass_score}} {}

void ContrastBuilder::add_pair(const Row& row, const RunIndex::Entry& partner, Observed then,
                               std::optional<std::size_t> group) {
  ++contrast_.shared;
  paired_.resize(std::max(paired_.size(), partner.position + 1));
  paired_[partner.position] = true;
  const bool same_text = row.subject.text_key == partner.text_key;
  if (!same_text) ++contrast_.other_text;
  if (row.subject.withheld && !row.evidence.score()) return;
  const Score* score = row.evidence.score();
  const std::optional<double> now = score ? std::optional(score->value) : std::nullopt;
  contrast_.scores.add(then.value, now, group, same_text);
  each_slice_of(row.subject, other_.columns,
                [&](const SliceName& name) { slice_pairs_[name].add(then.value, now, group, same_text); });
  if (!score || !then.value) return;
  if (row.evidence.in_doubt() || then.in_doubt) ++contrast_.in_doubt;
  pass_changes_.add(
      one_if_passed(score->value, other_.pass_score) - one_if_passed(*then.value, first_.pass_score), group);
  if (!PairedScores::differ(*then.value, score->value)) return;
  const Change change{score->value - *then.value,
                      {partner.position, partner.text_key},
                      {row.subject.position, row.subject.text_key}};
  changes_.offer(change.order(), [&] { return change; });
  (change.by < 0 ? falls_ : rises_).offer(change.order(), [&] {
    return ChangedCase{
        row.subject.id, {change.first, *then.value}, {change.other, score->value, score->rationale}};
  });
}

void ContrastBuilder::note_row_of_first(const Row& row) {
  if (row.subject.position >= paired_.size() || !paired_[row.subject.position]) only_first_.add(row);
}

Contrast ContrastBuilder::finish() && {
  contrast_.tally = other_.tally;
  contrast_.same_judge =
      first_.tally.scored() == 0 || other_.tally.scored() == 0 ||
      judge_differences(first_metric_, first_.tally, contrast_.metric, other_.tally).empty();
  // Under another `where`, only the shared cases are alike.
  if (same_where_) contrast_.basis = basis_for(contrast_.scores.pairs(), first_.all, other_.all);
  measure_whole();
  if (!contrast_.of_judges()) add_slices();
  contrast_.changes = changes_.items();
  contrast_.changed = falls_.items();
  std::ranges::move(rises_.items(), std::back_inserter(contrast_.changed));
  return std::move(contrast_);
}

void ContrastBuilder::measure_whole() {
  const PairedScores& scores = contrast_.scores;
  const bool paired = contrast_.basis == Basis::paired;
  contrast_.difference = paired ? scores.difference() : other_.all.bounds_against(first_.all);
  contrast_.pass_difference = !paired              ? other_.passed.bounds_against(first_.passed)
                              : scores.identical() ? contrast_.difference
                                                   : pass_changes_.bounds_of_differences();
  const Possible possible = paired ? scores.possible_change() : other_.all.possible() - first_.all.possible();
  contrast_.direction = direction_of(contrast_.difference, possible);
  contrast_.unscored_could_reverse = possible.has_either_sign();
  if (shares_only_some() && !contrast_.of_judges()) {
    contrast_.rest =
        paired ? unpaired_means(only_first_.all, only_other_.all, among(2)) : paired_means(scores, among(2));
  }
}

void ContrastBuilder::add_slices() {
  const double strict = among(other_.slices.size() * (shares_only_some() ? 2 : 1));
  for (const auto& [name, now] : other_.slices) {
    const PairedScores& pairs = slice_pairs_[name];
    const GroupedMean& then = slice_of(first_, name);
    std::optional<MeansContrast> shown = paired_means(pairs, strict);
    std::optional<MeansContrast> rest =
        unpaired_means(slice_of(only_first_, name), slice_of(only_other_, name), strict);
    if (same_where_ && basis_for(pairs.pairs(), then, now) == Basis::unpaired)
      rest = std::exchange(shown, unpaired_means(then, now, strict));
    if (!shown) continue;
    if (rest && rest->direction == Direction::lower && shown->direction != Direction::lower) shown = rest;
    contrast_.slices.push_back({*shown, name});
  }
  std::ranges::sort(contrast_.slices, {}, [](const SliceContrast& slice) {
    return std::tuple(slice.direction, slice.other_mean - slice.first_mean, slice.name);
  });
}

}  // namespace assize
