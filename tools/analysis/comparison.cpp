#include "analysis/comparison.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <charconv>
#include <deque>
#include <functional>
#include <future>
#include <map>

#include "analysis/contrast_builder.hpp"
#include "analysis/run_history.hpp"
#include "console/log.hpp"
#include "engine/run_index.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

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
      if (!row.subject.group) return;
      groups_.resize(std::max(groups_.size(), row.subject.position + 1));
      groups_[row.subject.position] = static_cast<std::uint32_t>(*row.subject.group);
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
    return position < groups_.size() ? groups_[position] : std::nullopt;
  }

 private:
  void index_by(RunIndex::KeyOf key_of) {
    indexes_.clear();
    for (const RunFolder& shard : run_.parts()) indexes_.emplace_back(shard, key_of);
  }

  const MergedRun& run_;
  RunValues values_;
  bool by_input_;
  std::deque<std::optional<std::uint32_t>> groups_;  // by position
  std::deque<RunIndex> indexes_;                     // by shard
};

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
