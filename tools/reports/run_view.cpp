#include "reports/run_view.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>

#include "console/figures.hpp"
#include "core/doubt.hpp"
#include "core/lookup.hpp"
#include "reports/advice.hpp"
#include "reports/advice_checks.hpp"
#include "reports/run_summary.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string score_text(const ShownRow& shown, double pass_score, bool with_baseline) {
  const Score& score = *shown.row.evidence.score();
  const auto figure = [&](double value) { return decimal_beside(value, pass_score, 2); };
  if (with_baseline) return fmt::format("{} → {}", figure(*shown.baseline_value), figure(score.value));
  if (score.pair) return fmt::format("A {:.2f}, B {:.2f}", score.pair->value_a, score.pair->value_b);
  return figure(score.value);
}

bool is_in_failed_slice(const CaseFacts& subject, const MetricVerdict& metric) {
  bool found = false;
  for (const std::string& column : metric.approval->terms.each_slice) {
    each_value(subject, column, [&](const std::string& value) {
      found = found ||
              metric.threshold->slices.at(slice_index(metric.survey.slices, column, value).value()).below;
    });
  }
  return found;
}

}  // namespace

const Highlights* RunView::highlights_of(const MetricVerdict& metric) const {
  return find_by(highlights, metric.name, &Highlights::metric);
}

std::vector<const MetricVerdict*> RunView::metrics_by_urgency() const {
  std::vector<const MetricVerdict*> metrics;
  metrics.reserve(verdict.metrics.size());
  for (const Outcome outcome : {Outcome::blocked, Outcome::fail, Outcome::pass, Outcome::informational}) {
    for (const MetricVerdict& metric : verdict.metrics) {
      if (metric.outcome == outcome) metrics.push_back(&metric);
    }
  }
  return metrics;
}

std::string shard_name(const RunFacts& run) {
  std::vector<std::string> numbers;
  numbers.reserve(run.shards.size());
  for (const std::size_t shard : run.shards) numbers.push_back(std::to_string(shard));
  return fmt::format("shard{} {} of {}", numbers.size() == 1 ? "" : "s", join(numbers, ", "),
                     run.shard_count);
}

std::string unscored_caveat(const RunView& view) {
  std::vector<std::string> counts;
  for (const MetricVerdict& metric : view.verdict.metrics) {
    if (!lacks_many_scores(metric, view.run)) continue;
    counts.push_back(fmt::format("{} of {} for {}", with_commas(metric.tally.scored()),
                                 counted(metric.tally.cases(), "case"), metric.name));
  }
  return counts.empty() ? "" : fmt::format("The run scored only {}.", first_few(counts));
}

std::vector<std::string> caveats(const RunView& view) {
  std::vector<std::string> lines;
  if (std::string unscored = unscored_caveat(view); !unscored.empty()) lines.push_back(std::move(unscored));
  if (view.verdict.synthetic) {
    std::vector<std::string> names;
    for (const MetricFacts& metric : view.run.metrics) {
      if (metric.synthetic) names.push_back(metric.name);
    }
    const bool some = !names.empty() && names.size() < view.run.metrics.size();
    lines.push_back(
        fmt::format("The evidence{} is synthetic: a fake judge gave it, so it says nothing about quality.",
                    some ? " for " + join(names, ", ") : ""));
  }
  if (!view.run.whole()) {
    lines.push_back(fmt::format("This is only {}, so it decides nothing.", shard_name(view.run)));
  }
  if (std::ranges::any_of(view.run.metrics, &MetricFacts::cut_short)) {
    lines.emplace_back("This is a quick look at the first cases (--limit), which may be unlike the rest.");
  }
  for (const MetricVerdict& metric : view.verdict.metrics) {
    if (!metric.facts || !metric.facts->early_stop) continue;
    lines.push_back(
        fmt::format("{} stopped early, after {} of {}: its mean is partial, and biased by the stop.",
                    metric.name, with_commas(metric.tally.cases()), counted(metric.survey.cases, "case")));
  }
  return lines;
}

std::string scope_line(const RunFacts& run) {
  return fmt::format("{} in {}, {}",
                     counted(run.dataset.cases, run.dataset.shape == Shape::pair ? "pair" : "case"),
                     run.dataset.name, duration(run.seconds));
}

std::string reason_codes(std::span<const Reason> reasons) {
  std::vector<std::string> codes;
  for (const Reason reason : reasons) codes.emplace_back(name_of(reason));
  return join(codes, ", ");
}

std::string outcome_words(Outcome outcome, std::span<const Reason> reasons) {
  return fmt::format("{}{}", name_of(outcome), reasons.empty() ? "" : " (" + reason_codes(reasons) + ")");
}

std::string judges_in_words(const MetricFacts& metric) {
  return metric.voters.empty() ? metric.judge : join(metric.voters, ", ");
}

std::size_t escalated_cases(const Tally& tally) {
  return tally.escalated(Standing::passed) + tally.escalated(Standing::failed) +
         tally.escalated(Standing::in_doubt);
}

std::string judge_line(const RunView& view, const MetricVerdict& metric) {
  const Tally& tally = metric.tally;
  if (!tally.mean()) return metric.facts ? "no case was scored" : "not judged in this run";
  const std::string mean = fmt::format("{}mean {}", metric.facts && metric.facts->partial() ? "partial " : "",
                                       decimal(*tally.mean()));
  const std::size_t escalated = escalated_cases(tally);
  const std::string ending = escalated > 0 ? fmt::format("; {} escalated", with_commas(escalated)) : "";
  const Highlights* highlights = view.highlights_of(metric);
  if (view.run.dataset.shape != Shape::pair || !highlights) {
    return fmt::format("{}, the {} passes {} of {} scored", mean,
                       metric.facts && metric.facts->exact() ? "check" : "judge",
                       pass_share(*tally.judge_pass_rate(), metric), with_commas(tally.scored())) +
           ending;
  }
  const Histogram& values = highlights->values();
  const auto at = [&](std::size_t bin) { return values.passed.at(bin) + values.failed.at(bin); };
  return fmt::format("{}, A wins {}, B wins {}, {}", mean, with_commas(at(Histogram::bins - 1)),
                     with_commas(at(0)), counted(at(Histogram::bins / 2), "tie")) +
         ending;
}

std::vector<CheckWords> checks(const RunView& view, const MetricVerdict& metric) {
  static constexpr std::array side_words{"meets", "under", "the interval includes"};
  std::vector<CheckWords> all;
  const auto add = [&](const char* subject, const auto& check, double line, Reason failure, auto beside) {
    const auto format = [&](double figure) { return beside(figure, line); };
    const Bounds& bounds = check.bounds;
    all.push_back(
        {subject,
         bounds.lower == bounds.upper && is_check(metric)
             ? format(bounds.estimate)
             : fmt::format("{} ({} to {})", format(bounds.estimate), format(bounds.lower),
                           format(bounds.upper)),
         side_words.at(static_cast<std::size_t>(side_of(bounds, line))), format(line),
         metric.reasons.empty() || metric.has(failure) || (metric.has(Reason::inconclusive) && check.open)});
  };
  if (!view.run.whole()) return all;
  if (const auto& check = metric.threshold) {
    const bool unlike_study =
        metric.has(Reason::audit_required) || !metric.dataset_changes.lost_fields.empty();
    const char* carried = unlike_study ? "If the study held here, people would pass" : "People would pass";
    if (check->mode == GateMode::exact) carried = "The check passes";
    if (check->mode == GateMode::reviewed && !unlike_study) carried = "By the review, people would pass";
    add(check->mode == GateMode::audited ? "By the audit, people would pass" : carried, *check,
        check->threshold, Reason::below_threshold, percent_beside);
  }
  if (const auto& check = metric.baseline)
    add("Change from the baseline", *check, -check->max_drop, Reason::regression, signed_beside);
  return all;
}

std::vector<std::string> account(const RunView& view, const MetricVerdict& metric) {
  std::vector<std::string> lines = findings(metric, view.run);
  for (const CheckWords& check : checks(view, metric)) {
    if (!check.in_findings) lines.push_back(check.sentence() + ".");
  }
  return lines;
}

std::string CheckWords::sentence() const {
  return fmt::format("{} {}: {} the limit of {}", subject, figures, side, line);
}

std::string warnings_line(const Tally& tally) {
  std::vector<std::string> parts;
  for (const Warning warning : all_of<Warning>()) {
    const std::size_t count = tally.count(warning);
    if (count > 0) parts.push_back(fmt::format("{} {}", with_commas(count), name_of(warning)));
  }
  return parts.empty() ? "" : "Warnings: " + join(parts, ", ");
}

LaneFacts all_lanes(const RunFacts& run) {
  LaneFacts all;
  for (const LaneFacts& lane : run.lanes) all.add_counts_of(lane);
  return all;
}

std::string usage_line(const RunFacts& run) {
  const LaneFacts all = all_lanes(run);
  const bool unpriced = std::ranges::any_of(
      run.lanes, [](const LaneFacts& lane) { return !lane.cost && lane.usage.input_tokens > 0; });
  std::string line = fmt::format("{}, {} reused", counted(all.calls, "call"), with_commas(all.reused));
  if (const Usage& usage = all.usage; usage.input_tokens + usage.output_tokens > 0) {
    line += fmt::format("; {} in ({} cached), {} out", counted(usage.input_tokens, "token"),
                        with_commas(usage.cached_tokens), with_commas(usage.output_tokens));
  }
  if (all.cost)
    line += fmt::format("; cost {}{}", money(*all.cost), unpriced ? " for the priced judges" : "");
  return line;
}

std::vector<Remark> unscored_remarks(const RunView& view, const MetricVerdict& metric, std::size_t most) {
  const Highlights* highlights = view.highlights_of(metric);
  if (!highlights) return {};
  std::vector<Remark> remarks;
  std::size_t left = highlights->rows_seen() - highlights->values().count;
  for (const UnscoredReason& common : highlights->commonest_reasons(most)) {
    remarks.push_back(
        {fmt::format("{} unscored ({})", with_commas(common.count), name_of(common.status)), common.reason});
    left -= common.count;
  }
  if (left > 0) remarks.push_back({fmt::format("{} more unscored", with_commas(left)), "see results.csv"});
  return remarks;
}

namespace {

std::string adaptations_line(const Adaptations& adaptations) {
  constexpr std::size_t most_named = 3;
  std::map<std::string, std::vector<std::string>> changes_by_extent;
  for (const auto& [change, metrics] : adaptations) {
    std::vector<std::string> names;
    names.reserve(metrics.size());
    std::size_t total = 0;
    for (const auto& [metric, replies] : metrics) {
      names.push_back(metric);
      total += replies;
    }
    const std::string whose = names.size() > most_named ? counted(names.size(), "metric") : join(names, ", ");
    changes_by_extent[fmt::format("{} for {}", counted(total, "call"), whose)].push_back(change);
  }
  std::vector<std::string> parts;
  parts.reserve(changes_by_extent.size());
  for (const auto& [extent, changes] : changes_by_extent)
    parts.push_back(fmt::format("{} ({})", join(changes, ", "), extent));
  return join(parts, "; ");
}

// Ids often differ only at their end, as those of a parametrized test do.
std::string short_id(std::string_view id) {
  constexpr std::size_t head = 12;
  constexpr std::size_t tail = 28;
  const std::size_t length = count_characters(id);
  if (length <= head + tail) return std::string(id);
  return shortened(id, head).append(id.substr(first_characters(id, length - tail).size()));
}

}  // namespace

std::vector<Remark> lane_remarks(const RunFacts& run) {
  std::vector<Remark> remarks;
  for (const LaneFacts& lane : run.lanes) {
    if (!lane.adaptations.empty())
      remarks.push_back(
          {fmt::format("Judge {} adapted", lane.name), shortened(adaptations_line(lane.adaptations), 600)});
    if (lane.status == LaneStatus::ran) continue;
    remarks.push_back(
        {fmt::format("Judge {} was {}", lane.name, name_of(lane.status)), shortened(lane.reason, 600)});
  }
  return remarks;
}

WorstCases worst_cases(const RunView& view, const MetricVerdict& metric, std::size_t most) {
  const Highlights* highlights = view.highlights_of(metric);
  if (!highlights) return {};
  const std::vector<const ShownRow*> drops = highlights->largest_drops();
  const bool may_have_fallen =
      metric.baseline && metric.baseline->open && metric.baseline->bounds.estimate < 0;
  const bool regressed = (metric.has(Reason::regression) || may_have_fallen) && !drops.empty();
  // A gate can fail while the judge passes every case. Its lowest are then still the place to look.
  const bool only_failing =
      !regressed && (metric.outcome != Outcome::fail || metric.tally.judge_pass_rate() < 1);
  WorstCases worst{regressed ? "Largest drops from the baseline" : "Worst cases"};
  std::vector<const ShownRow*> rows = regressed ? drops : highlights->lowest();
  if (metric.has(Reason::slice_below_threshold) && !metric.has(Reason::must_pass_failed)) {
    const auto is_elsewhere = [&](const ShownRow* shown) {
      return !is_in_failed_slice(shown->row.subject, metric);
    };
    if (!std::ranges::all_of(rows, is_elsewhere)) std::erase_if(rows, is_elsewhere);
  }
  for (const ShownRow* shown : rows) {
    const Score& score = *shown->row.evidence.score();
    if (worst.entries.size() == most || (only_failing && passes(score.value, highlights->pass_score())))
      continue;
    worst.entries.push_back({short_id(shown->row.subject.id),
                             score_text(*shown, highlights->pass_score(), regressed),
                             score.rationale.empty() ? "(no rationale)" : shortened(score.rationale, 300)});
  }
  return worst;
}

}  // namespace assize
