#include "analysis/trend.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/grouped_mean.hpp"
#include "analysis/in_parallel.hpp"
#include "analysis/judging.hpp"
#include "core/distributions.hpp"
#include "core/lookup.hpp"

namespace assize {
namespace {

// ---- One run ----

// What is kept of a run for one metric or slice. Its size does not depend on the cases.
struct PointSummary {
  TrendPoint point;
  Lots lots;
  double effective_count = 0;
  bool graded = false;
};

class PointGathering {
 public:
  void add_unscored(bool withheld) {
    ++summary_.point.cases;
    summary_.point.withheld += withheld ? 1 : 0;
  }

  void add(double value, bool passed, std::optional<std::size_t> group, std::uint64_t group_key) {
    ++summary_.point.cases;
    summary_.graded = summary_.graded || value != (passed ? 1 : 0);
    summary_.lots.add(group_key, value, passed);
    values_.add(value, group);
    passed_ += passed ? 1 : 0;
  }

  PointSummary finish(std::size_t run, Completeness completeness) && {
    TrendPoint& point = summary_.point;
    point.run = run;
    point.completeness = completeness;
    point.scored = values_.count();
    if (point.scored == 0) return std::move(summary_);
    summary_.effective_count = values_.effective_count();
    const double case_weight = summary_.effective_count / static_cast<double>(point.scored);
    point.pass_rate = wilson(Share(passed_, point.scored).weighted(case_weight),
                             normal_quantile((1 + usual_confidence) / 2));
    point.pass_rate->estimate = *Share(passed_, point.scored).rate();
    point.mean = summary_.graded ? values_.bounds_of_values().value_or(Bounds{*values_.mean(), 0, 1})
                                 : point.pass_rate;
    return std::move(summary_);
  }

 private:
  PointSummary summary_;
  GroupedMean values_;
  std::size_t passed_ = 0;
};

struct MetricSummary {
  const MetricFacts* facts = nullptr;
  Tally tally;
  std::size_t by_fallback = 0;
  PointSummary whole;
  std::map<SliceName, PointSummary> slices;
};

class MetricSummariser {
 public:
  MetricSummariser(const MetricFacts& metric, const RunFacts& run)
      : summary_{&metric},
        columns_(slice_columns(run.survey_of(metric))),
        completeness_(!run.whole()        ? Completeness::lacks_shards
                      : metric.cut_short  ? Completeness::quick_look
                      : metric.early_stop ? Completeness::stopped_early
                                          : Completeness::whole) {}

  void add(const Row& row, std::uint64_t group_key) {
    const Score* score = row.evidence.score();
    // A night on the fallback judge would otherwise look like a change in the outputs.
    const bool by_fallback = score && row.evidence.warnings.has(Warning::provider_fallback);
    summary_.by_fallback += by_fallback ? 1 : 0;
    summary_.tally.add(row.subject, row.evidence);
    const auto add_to = [&](PointGathering& point) {
      if (!score || by_fallback) {
        point.add_unscored(row.subject.withheld);
      } else {
        point.add(score->value, passes(score->value, summary_.facts->pass_score), row.subject.group,
                  group_key);
      }
    };
    add_to(whole_);
    each_slice_of(row.subject, columns_, [&](const SliceName& name) { add_to(slices_[name]); });
  }

  MetricSummary finish(std::size_t run) && {
    summary_.whole = std::move(whole_).finish(run, completeness_);
    for (auto& [name, slice] : slices_) summary_.slices[name] = std::move(slice).finish(run, completeness_);
    return std::move(summary_);
  }

 private:
  MetricSummary summary_;
  std::vector<std::string> columns_;
  Completeness completeness_;
  PointGathering whole_;
  std::map<SliceName, PointGathering> slices_;
};

std::vector<MetricSummary> summarise(const MergedRun& run, std::size_t position) {
  std::map<std::string_view, MetricSummariser> metrics;
  for (const MetricFacts& metric : run.facts().metrics) metrics.try_emplace(metric.name, metric, run.facts());
  // A case is known from run to run by its id and input, and a group by its first case.
  std::unordered_map<std::size_t, std::uint64_t> group_keys;
  run.each_row([&](const Row& row) {
    const CaseFacts& subject = row.subject;
    metrics.at(row.metric)
        .add(row, subject.group ? group_keys.try_emplace(*subject.group, subject.input_key).first->second
                                : subject.input_key);
  });
  std::vector<MetricSummary> summaries;
  summaries.reserve(metrics.size());
  for (const MetricFacts& metric : run.facts().metrics)
    summaries.push_back(std::move(metrics.at(metric.name)).finish(position));
  return summaries;
}

// ---- The runs together ----

std::vector<std::string> scoring_differences(const MetricSummary& one, const MetricSummary& other) {
  std::vector<std::string> parts = judge_differences(*one.facts, one.tally, *other.facts, other.tally);
  if (one.facts->pass_score != other.facts->pass_score) parts.emplace_back("pass_score");
  if (one.facts->where != other.facts->where) parts.emplace_back("where");
  return parts;
}

// The runs of one series that were scored in one way. Only these are set against each other, so that a change
// of judge is never a fall.
struct FallSearch {
  std::size_t metric = 0;
  std::optional<SliceName> slice;
  std::vector<SeriesRun> runs;
  std::vector<std::size_t> positions;
  std::vector<TrendFall> found;

  void run(double false_alarm) {
    const std::vector<Fall> falls = find_falls(runs, false_alarm);
    found.reserve(falls.size());
    for (const Fall& fall : falls) {
      const bool rose_again = fall.until < runs.size() && !find_by(falls, fall.until, &Fall::began);
      found.push_back(
          {{fall.measure, positions[fall.from], positions[fall.began], positions[fall.ended],
            fall.until < runs.size() ? positions[fall.until] : positions.back() + 1, fall.before, fall.after},
           rose_again});
    }
  }
};

// For the level of the tested runs at the positions from `from` up to `until`.
Possible possible_level(const TrendSeries& series, std::size_t from, std::size_t until, double level) {
  std::size_t scored = 0;
  std::size_t unscored = 0;
  for (const TrendPoint& point : series.points) {
    if (point.run < from || point.run >= until || !point.is_tested()) continue;
    scored += point.scored;
    unscored += point.cases - point.scored - point.withheld;
  }
  return Possible::mean(level, scored, unscored);
}

class TrendBuilder {
 public:
  // In the order of the runs. The summary must outlive the builder.
  void add(const MetricSummary& summary) {
    if (!find_by(metrics_, summary.facts->name, &MetricTrend::name))
      metrics_.push_back({summary.facts->name});
    MetricTrend& metric = *find_by(metrics_, summary.facts->name, &MetricTrend::name);
    const auto index = static_cast<std::size_t>(&metric - metrics_.data());
    const std::size_t way = summary.whole.point.scored > 0 ? note_way_of_scoring(metric, summary) : 0;
    metric.by_fallback += summary.by_fallback;
    const auto add_point = [&](TrendSeries& series, const std::optional<SliceName>& slice,
                               const PointSummary& one) {
      series.points.push_back(one.point);
      series.graded = series.graded || one.graded;
      if (!one.point.is_tested()) return;
      FallSearch& search = searches_.try_emplace({index, way, slice}, FallSearch{index, slice}).first->second;
      search.runs.push_back({&one.lots, one.effective_count});
      search.positions.push_back(one.point.run);
    };
    add_point(metric.whole, std::nullopt, summary.whole);
    for (const auto& [name, slice] : summary.slices) add_point(metric.slices[name], name, slice);
  }

  std::vector<MetricTrend> finish() && {
    std::vector<FallSearch*> searches;
    AlarmShares shares;
    for (auto& [key, search] : searches_) {
      if (search.runs.size() < 2) continue;
      searches.push_back(&search);
      (search.slice ? shares.slice_runs : shares.metric_runs) += search.runs.size();
    }
    in_parallel(searches.size(), [&](std::size_t i) {
      searches[i]->run(shares.of(searches[i]->runs.size(), searches[i]->slice.has_value()));
    });
    for (const FallSearch* search : searches) {
      MetricTrend& metric = metrics_[search->metric];
      metric.tested = true;
      TrendSeries& series = search->slice ? metric.slices.at(*search->slice) : metric.whole;
      for (TrendFall fall : search->found) {
        const Possible change = possible_level(series, fall.ended, fall.until, fall.after) -
                                possible_level(series, fall.from, fall.began, fall.before);
        fall.unscored_could_reverse = change.has_either_sign();
        series.falls.push_back(fall);
      }
      std::ranges::sort(series.falls, {}, &Fall::began);
    }
    return std::move(metrics_);
  }

 private:
  struct Scoring {
    std::vector<const MetricSummary*> ways;  // the last run of each
    const MetricSummary* latest = nullptr;
  };

  // Gives the way's number. A judge that comes back has its old one.
  std::size_t note_way_of_scoring(MetricTrend& metric, const MetricSummary& summary) {
    Scoring& scoring = scorings_[metric.name];
    if (scoring.latest) {
      if (std::vector<std::string> parts = scoring_differences(*scoring.latest, summary); !parts.empty())
        metric.judge_changes.push_back({summary.whole.point.run, std::move(parts)});
    }
    scoring.latest = &summary;
    for (std::size_t way = scoring.ways.size(); way-- > 0;) {
      if (!scoring_differences(*scoring.ways[way], summary).empty()) continue;
      scoring.ways[way] = &summary;
      return way;
    }
    scoring.ways.push_back(&summary);
    return scoring.ways.size() - 1;
  }

  std::vector<MetricTrend> metrics_;
  std::map<std::string, Scoring> scorings_;
  std::map<std::tuple<std::size_t, std::size_t, std::optional<SliceName>>, FallSearch> searches_;
};

}  // namespace

Trend trend_of(RunHistory history) {
  std::vector<std::vector<MetricSummary>> runs(history.runs.size());
  in_parallel(runs.size(), [&](std::size_t run) { runs[run] = summarise(history.runs[run], run); });
  TrendBuilder builder;
  for (const std::vector<MetricSummary>& run : runs) {
    for (const MetricSummary& summary : run) builder.add(summary);
  }
  std::vector<MetricTrend> metrics = std::move(builder).finish();
  return {std::move(history), std::move(metrics)};
}

}  // namespace assize
