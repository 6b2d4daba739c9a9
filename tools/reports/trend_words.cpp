#include "reports/trend_words.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <functional>

#include "console/figures.hpp"
#include "reports/advice_slices.hpp"
#include "reports/run_summary.hpp"
#include "reports/run_view.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string run_in_words(const Trend& trend, std::size_t position) {
  const MergedRun& run = trend.history.runs.at(position);
  return fmt::format("run {} ({}, {})", with_commas(position + 1), run_name(run),
                     day_of(run.facts().started_at));
}

// The one that a reader must see first: of a whole metric before one of a slice, lasting before past, and
// large.
struct LeadingFall {
  std::string subject;
  const TrendFall* fall = nullptr;
  std::tuple<bool, bool, double> urgency;
  std::size_t count = 0;

  void offer(const std::string& name, const TrendSeries& series, const MetricTrend& metric) {
    const bool is_whole = &series == &metric.whole;
    for (const TrendFall& one : series.falls) {
      // A slice that falls with the whole metric is no news of its own.
      const auto is_with = [&](const TrendFall& other) {
        return one.from < other.began && other.began < one.until;
      };
      if (!is_whole && std::ranges::any_of(metric.whole.falls, is_with)) continue;
      const std::tuple its_urgency(!one.rose_again, is_whole, one.before - one.after);
      if (count++ == 0 || its_urgency > urgency) *this = {name, &one, its_urgency, count};
    }
  }
};

// The latest run that lacks many scores, for each metric that has one.
std::string unscored_runs_lead(const Trend& trend) {
  std::vector<std::string> counts;
  for (const MetricTrend& metric : trend.metrics) {
    std::vector<TrendPoint> lacking;
    std::ranges::copy_if(metric.whole.points, std::back_inserter(lacking), &TrendPoint::lacks_many_scores);
    if (lacking.empty()) continue;
    const TrendPoint& last = lacking.back();
    counts.push_back(fmt::format(
        "{} of {} for {} in {}{}", with_commas(last.scored), counted(last.cases, "case"), metric.name,
        run_in_words(trend, last.run),
        lacking.size() > 1 ? ", and too few in " + counted(lacking.size() - 1, "earlier run") : ""));
  }
  return counts.empty() ? "" : fmt::format("Scored only {}. ", first_few(counts));
}

}  // namespace

bool may_hide_a_fall(const Trend& trend) {
  const auto is_open = [](const TrendPoint& point) {
    return many_unscored(point.scored, point.cases - point.withheld);
  };
  return std::ranges::any_of(trend.metrics, [&](const MetricTrend& metric) {
    return std::ranges::any_of(metric.whole.points, is_open);
  });
}

bool has_fall(const MetricTrend& metric) {
  return !metric.whole.falls.empty() ||
         std::ranges::any_of(metric.slices, [](const auto& slice) { return !slice.second.falls.empty(); });
}

std::string trend_headline(const Trend& trend) {
  LeadingFall leading;
  for (const MetricTrend& metric : trend.metrics) {
    leading.offer(metric.name, metric.whole, metric);
    for (const auto& [name, slice] : metric.slices) {
      if (!slice.falls.empty())
        leading.offer(fmt::format("For {}, {}", name_of_slice(name.slice()), metric.name), slice, metric);
    }
  }
  const std::string lead = unscored_runs_lead(trend);
  if (leading.fall) {
    return fmt::format(
        "{}{} {}{}", lead, leading.subject, fall_words(trend, *leading.fall),
        leading.count > 1 ? fmt::format(" It is one of {}.", counted(leading.count, "fall")) : "");
  }
  if (std::ranges::none_of(trend.metrics, &MetricTrend::tested))
    return lead + "A fall cannot be looked for yet: that takes two full runs with the same judge.";
  if (may_hide_a_fall(trend))
    return lead + "The scored cases show no clear fall, but the others could hide one.";
  return fmt::format("{}No fall beyond chance in {}.", lead, counted(trend.history.runs.size(), "run"));
}

std::string trend_scope(const Trend& trend) {
  const std::vector<MergedRun>& runs = trend.history.runs;
  RunFacts all;
  for (const MergedRun& run : runs)
    all.lanes.insert(all.lanes.end(), run.facts().lanes.begin(), run.facts().lanes.end());
  const std::string first = day_of(runs.front().facts().started_at);
  const std::string last = day_of(runs.back().facts().started_at);
  return fmt::format("{} {}: {}", counted(runs.size(), "run"),
                     first == last ? "on " + first : fmt::format("from {} to {}", first, last),
                     usage_line(all));
}

std::vector<std::string> trend_cautions(const Trend& trend) {
  const RunHistory& history = trend.history;
  std::vector<std::string> found;
  if (!history.unfinished.empty())
    found.push_back(fmt::format("Skipped, with no finished run: {}.", first_few(history.unfinished)));
  if (!history.repeated.empty())
    found.push_back(
        fmt::format("Skipped, as the same evidence is in another folder: {}.", first_few(history.repeated)));
  if (std::ranges::any_of(history.runs, [](const MergedRun& run) { return has_synthetic(run.facts()); }))
    found.emplace_back("Some evidence is synthetic: it says nothing of real quality.");
  return found;
}

std::string fall_words(const Trend& trend, const TrendFall& fall) {
  const std::string figures =
      fall.measure == Measure::pass_rate
          ? fmt::format("{} to {} passing", percent(fall.before), percent(fall.after))
          : fmt::format("a mean of {} to {}", decimal(fall.before), decimal(fall.after));
  const std::string when = fall.ended == fall.began
                               ? "at " + run_in_words(trend, fall.began)
                               : fmt::format("gradually, from about {} to run {}",
                                             run_in_words(trend, fall.began), with_commas(fall.ended + 1));
  return fmt::format(
      "fell from {} {}{}{}.", figures, when,
      fall.rose_again ? ", and rose again at run " + with_commas(fall.until + 1) : "",
      fall.unscored_could_reverse ? ", among the scored cases only: the others could reverse that" : "");
}

std::string judge_change_words(const Trend& trend, const JudgeChange& change) {
  return fmt::format("The scoring changed at {}: {}.", run_in_words(trend, change.run),
                     first_few(change.parts));
}

std::vector<std::string> metric_cautions(const MetricTrend& metric) {
  std::vector<std::string> found;
  const auto note = [&](std::string_view what, const auto& applies) {
    const auto runs = static_cast<std::size_t>(std::ranges::count_if(metric.whole.points, applies));
    if (runs > 0) found.push_back(fmt::format("{}: {}.", what, counted(runs, "run")));
  };
  if (!metric.judge_changes.empty())
    found.emplace_back(
        "Runs are compared only with others that were scored the same way, so a fall at such a change cannot "
        "be seen.");
  note("Not tested, as a quick look or lacking shards",
       [](const TrendPoint& point) { return point.scored > 0 && !point.is_tested(); });
  note("Stopped early, so with partial figures",
       [](const TrendPoint& point) { return point.completeness == Completeness::stopped_early; });
  note("With over a tenth of the cases unscored", std::mem_fn(&TrendPoint::lacks_many_scores));
  if (metric.by_fallback > 0)
    found.push_back(fmt::format("Left out: {} from a fallback judge.", counted(metric.by_fallback, "score")));
  return found;
}

std::string completeness_words(Completeness completeness) {
  return completeness == Completeness::whole ? "" : replace_all(name_of(completeness), "_", " ");
}

std::vector<const std::pair<const SliceName, TrendSeries>*> slices_by_urgency(const MetricTrend& metric) {
  std::vector<const std::pair<const SliceName, TrendSeries>*> slices;
  slices.reserve(metric.slices.size());
  for (const auto& slice : metric.slices) slices.push_back(&slice);
  std::ranges::sort(slices, {}, [](const auto* slice) {
    const TrendPoint& last = slice->second.points.back();
    return std::tuple(slice->second.falls.empty(), last.pass_rate ? last.pass_rate->estimate : 1,
                      slice->first);
  });
  return slices;
}

}  // namespace assize
