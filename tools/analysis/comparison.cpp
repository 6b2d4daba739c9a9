#include "analysis/comparison.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <functional>
#include <future>
#include <map>

#include "analysis/judging.hpp"
#include "analysis/lowest.hpp"
#include "analysis/run_history.hpp"
#include "console/log.hpp"
#include "engine/run_index.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

constexpr std::size_t listed_changes = 25;  // of each sign
constexpr std::size_t most_changes = 100'000;

// ---- Each run by itself ----

double one_if_passed(double value, double pass_score) { return passes(value, pass_score) ? 1 : 0; }

struct MetricValues {
  Tally tally;
  std::vector<std::string> columns;
  double pass_score = 0;
  GroupedMean all;
  GroupedMean passed;
  std::map<SliceName, GroupedMean> slices;

  void add(const Row& row) {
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

  MetricValues emptied() const { return {Tally(pass_score), columns, pass_score}; }
};

// As a file without ids gives: "7" for the seventh case, or "7/2" for a turn of the seventh conversation.
bool is_row_number(const CaseFacts& subject) {
  const char* const end = subject.id.data() + subject.id.size();
  std::size_t row = 0;
  const auto [stop, error] = std::from_chars(subject.id.data(), end, row);
  if (error != std::errc()) return false;
  return stop == end ? row == subject.position + 1 : *stop == '/' && row <= subject.position + 1;
}

struct RunValues {
  std::map<std::string, MetricValues, std::less<>> metrics;

  explicit RunValues(const RunFacts& run) {
    for (const MetricFacts& metric : run.metrics)
      metrics[metric.name] = {Tally(metric.pass_score), slice_columns(run.survey_of(metric)),
                              metric.pass_score};
  }

  void add(const Row& row) { metrics.at(row.metric).add(row); }
};

// The run that the others are set against.
class FirstRun {
 public:
  FirstRun(const MergedRun& folder, RowNumbers row_numbers)
      : run_(folder), values_(folder.facts()), by_input_(row_numbers == RowNumbers::need_same_input) {
    auto indexing = std::async(std::launch::async, [&] {
      index_by(
          [](const CaseFacts& subject) -> std::uint64_t { return std::hash<std::string>()(subject.id); });
    });
    folder.each_row([&](const Row& row) {
      values_.add(row);
      by_input_ = by_input_ && is_row_number(row.subject);
      if (row.subject.group) groups_.emplace(row.subject.position, *row.subject.group);
    });
    indexing.get();
    if (by_input_) index_by([](const CaseFacts& subject) { return subject.input_key; });
  }

  const RunFacts& facts() const { return run_.facts(); }
  const MergedRun& run() const { return run_; }
  const RunValues& values() const { return values_; }
  bool pairs_by_input() const { return by_input_; }

  std::optional<std::size_t> metric_index(std::string_view name) const {
    return indexes_.front().metric_index(name);
  }

  std::optional<RunIndex::Entry> partner_of(const CaseFacts& subject) const {
    for (const RunIndex& index : indexes_) {
      if (std::optional<RunIndex::Entry> partner = index.partner_of(subject)) return partner;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> group_at(std::size_t position) const {
    const auto found = groups_.find(position);
    return found == groups_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  void index_by(RunIndex::KeyOf key_of) {
    indexes_.clear();
    for (const RunFolder& shard : run_.parts()) indexes_.emplace_back(shard, key_of);
  }

  const MergedRun& run_;
  RunValues values_;
  bool by_input_;
  std::unordered_map<std::size_t, std::size_t> groups_;  // by position
  std::deque<RunIndex> indexes_;                         // by shard
};

// ---- One metric of two runs ----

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

class ContrastBuilder {
 public:
  ContrastBuilder(const MetricFacts& first_metric, const MetricValues& first, const MetricFacts& metric,
                  const MetricValues& other)
      : first_metric_(first_metric),
        first_(first),
        other_(other),
        only_first_(first.emptied()),
        only_other_(other.emptied()),
        same_where_(first_metric.where == metric.where),
        contrast_{.metric = metric, .scores = {first_metric.pass_score, metric.pass_score}} {}

  void add_pair(const Row& row, const RunIndex::Entry& partner, Observed then,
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
        one_if_passed(score->value, other_.pass_score) - one_if_passed(*then.value, first_.pass_score),
        group);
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

  void add_unshared(const Row& row) { only_other_.add(row); }

  // Then the first run is to be read again, once the later run's rows are all in.
  bool shares_only_some() const { return same_where_ && contrast_.shared > 0 && only_other_.all.count() > 0; }

  void note_row_of_first(const Row& row) {
    if (row.subject.position >= paired_.size() || !paired_[row.subject.position]) only_first_.add(row);
  }

  // Once the later run's values are all in.
  Contrast finish() && {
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

 private:
  template <class Item>
  using InOrder = Lowest<decltype(Change().order()), Item>;

  void measure_whole() {
    const PairedScores& scores = contrast_.scores;
    const bool paired = contrast_.basis == Basis::paired;
    contrast_.difference = paired ? scores.difference() : other_.all.bounds_against(first_.all);
    contrast_.pass_difference = !paired              ? other_.passed.bounds_against(first_.passed)
                                : scores.identical() ? contrast_.difference
                                                     : pass_changes_.bounds_of_differences();
    const Possible possible =
        paired ? scores.possible_change() : other_.all.possible() - first_.all.possible();
    contrast_.direction = direction_of(contrast_.difference, possible);
    contrast_.unscored_could_reverse = possible.has_either_sign();
    if (shares_only_some() && !contrast_.of_judges()) {
      contrast_.rest = paired ? unpaired_means(only_first_.all, only_other_.all, among(2))
                              : paired_means(scores, among(2));
    }
  }

  void add_slices() {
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

  const MetricFacts& first_metric_;
  const MetricValues& first_;
  const MetricValues& other_;
  MetricValues only_first_;  // these two are of the cases that the runs do not share
  MetricValues only_other_;
  std::vector<bool> paired_;  // by position in the first run
  bool same_where_;
  Contrast contrast_;
  GroupedMean pass_changes_;
  std::map<SliceName, PairedScores> slice_pairs_;
  InOrder<Change> changes_{most_changes};
  InOrder<ChangedCase> falls_{listed_changes};
  InOrder<ChangedCase> rises_{listed_changes};
};

// ---- Two runs ----

// Indexed by the matching metric of the first run.
std::map<std::size_t, Contrast> contrasts_with(const FirstRun& first, const MergedRun& folder) {
  RunValues values(folder.facts());
  const std::vector<MetricFacts>& metrics = folder.facts().metrics;
  const bool one_each = metrics.size() == 1 && first.facts().metrics.size() == 1;
  const auto counterpart = [&](std::string_view name) {
    return one_each ? std::optional<std::size_t>(0) : first.metric_index(name);
  };

  std::map<std::size_t, ContrastBuilder> builders;
  for (const MetricFacts& metric : metrics) {
    if (const std::optional<std::size_t> index = counterpart(metric.name)) {
      const MetricFacts& first_metric = first.facts().metrics[*index];
      builders.try_emplace(*index, first_metric, first.values().metrics.at(first_metric.name), metric,
                           values.metrics.at(metric.name));
    } else {
      log::warn(fmt::format("the metric {} of {} is skipped: it is not in the first run.", metric.name,
                            run_name(folder)));
    }
  }
  if (builders.empty()) {
    throw SetupError(
        {run_name(folder)},
        "this run shares no metric with the first. Compare runs whose metrics have the same names.");
  }

  // The runs may group their cases differently, and the coarser groups are the safer.
  const bool first_groups = first.facts().survey.case_weight < folder.facts().survey.case_weight;
  folder.each_row([&](const Row& row) {
    values.add(row);
    const std::optional<std::size_t> index = counterpart(row.metric);
    const std::optional<RunIndex::Entry> partner = index ? first.partner_of(row.subject) : std::nullopt;
    if (const std::optional<Observed> then = partner ? partner->observed(*index) : std::nullopt) {
      builders.at(*index).add_pair(row, *partner, *then,
                                   first_groups ? first.group_at(partner->position) : row.subject.group);
    } else if (index) {
      builders.at(*index).add_unshared(row);
    }
  });
  if (std::ranges::any_of(builders, [](const auto& one) { return one.second.shares_only_some(); })) {
    first.run().each_row([&](const Row& row) {
      const auto builder = builders.find(first.metric_index(row.metric).value());
      if (builder != builders.end()) builder->second.note_row_of_first(row);
    });
  }

  std::map<std::size_t, Contrast> contrasts;
  for (auto& [index, builder] : builders) {
    Contrast& contrast = contrasts[index] = std::move(builder).finish();
    contrast.paired_by_input = first.pairs_by_input();
  }
  return contrasts;
}

// The index keeps no prose, so the first run is read again for the few cases that are shown.
void add_first_views(const MergedRun& first, std::vector<MetricComparison>& metrics) {
  std::multimap<std::pair<std::size_t, std::string_view>, CaseView*> wanted;  // by position and metric
  for (MetricComparison& metric : metrics) {
    for (Contrast& contrast : metric.contrasts) {
      for (ChangedCase& change : contrast.changed) {
        wanted.insert({{change.first.position, metric.metric.name}, &change.first});
      }
    }
  }
  if (wanted.empty()) return;
  first.each_row([&](const Row& row) {
    for (auto [at, end] = wanted.equal_range({row.subject.position, row.metric}); at != end; ++at) {
      at->second->rationale = row.evidence.score()->rationale;
    }
  });
}

}  // namespace

Comparison compare_runs(std::span<const MergedRun> runs, RowNumbers row_numbers) {
  const FirstRun first(runs.front(), row_numbers);
  Comparison comparison;
  for (const MergedRun& run : runs) comparison.runs.push_back({run_name(run), run.facts()});
  for (const MetricFacts& metric : first.facts().metrics) {
    comparison.metrics.push_back({metric, first.values().metrics.at(metric.name).tally});
  }
  for (std::size_t run = 1; run < runs.size(); ++run) {
    for (auto& [index, contrast] : contrasts_with(first, runs[run])) {
      contrast.run = run;
      comparison.metrics[index].contrasts.push_back(std::move(contrast));
    }
  }
  add_first_views(runs.front(), comparison.metrics);
  return comparison;
}

}  // namespace assize
