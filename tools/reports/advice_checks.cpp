#include "reports/advice_checks.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>

#include "analysis/planning.hpp"
#include "console/figures.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A forecast is rough, so it is rounded up to two digits.
std::string about(std::size_t count) {
  std::size_t unit = 1;
  while (count > 100 * unit) unit *= 10;
  return "about " + with_commas((count + unit - 1) / unit * unit);
}

std::string share_found(const MetricVerdict& metric) {
  const ThresholdCheck& check = *metric.threshold;
  if (check.mode == GateMode::exact) {
    return fmt::format("The check passes {} of {} ({})", with_commas(metric.tally.count(Standing::passed)),
                       counted(metric.tally.cases(), "case"), pass_share(check.bounds.lower, metric));
  }
  return fmt::format("People would pass about {} of these cases (between {} and {})",
                     pass_share(check.bounds.estimate, metric), pass_share(check.bounds.lower, metric),
                     pass_share(check.bounds.upper, metric));
}

std::string change_found(const BaselineCheck& check) {
  return fmt::format("Over {} in both runs, the mean value changed by {} (between {} and {})",
                     counted(check.pairs, "case"), signed_beside(check.bounds.estimate, -check.max_drop),
                     signed_beside(check.bounds.lower, -check.max_drop),
                     signed_beside(check.bounds.upper, -check.max_drop));
}

std::string on_cases_in_doubt(std::size_t cases, OpenCheck open) {
  return fmt::format(
      "Clearing up the {} in doubt (unscored, removed, truncated, clamped, partly checked or judged by a "
      "fallback) could settle it{}.",
      counted(cases, "case"), open.could_fail ? ", and could show a failure" : "");
}

std::string_view likely_end(const Remedy& remedy) { return remedy.leans_to_pass ? "a pass" : "a failure"; }

std::string what_would_help(const MetricVerdict& metric, const Remedy& remedy) {
  const ThresholdCheck& check = *metric.threshold;
  if (!remedy.cases && !remedy.labels)
    return "It is so near the limit that a larger dataset or study is unlikely to settle it.";
  const std::string cases =
      fmt::format("{} cases (now {})", about(remedy.cases.value_or(0)), with_commas(metric.tally.cases()));
  const std::string labels =
      fmt::format("{} labels in the {} (now {})", about(remedy.labels.value_or(0)),
                  check.mode == GateMode::audited ? "audit" : "study", with_commas(check.labels.total()));
  const auto settle = [&](std::string_view means) {
    return fmt::format("At these rates, {} would show {}", means, likely_end(remedy));
  };
  if (!remedy.labels) return settle(cases) + "; more labels alone would not.";
  if (!remedy.cases) return settle(labels) + "; more cases alone would not.";
  return settle(cases + (remedy.needs_both ? " together with " : " or ") + labels) + ".";
}

// A sample is drawn from the whole dataset, of which the metric may have only a part.
std::string audit_draw(std::size_t labels, const MetricVerdict& metric, const RunFacts& run) {
  return fmt::format("`assize sample --size {} --out audit.xlsx`",
                     metric.facts->subset ? labels * run.dataset.cases / metric.survey.cases : labels);
}

std::string gather_more(const MetricVerdict& metric, const Remedy& remedy, const RunFacts& run) {
  if (!remedy.leans_to_pass || (!remedy.cases && !remedy.labels)) return raise_the_pass_rate(metric);
  const std::string grow = fmt::format("Increase the dataset to {} cases", about(remedy.cases.value_or(0)));
  if (remedy.cases && !remedy.needs_both) return grow + ", then repeat `assize run`.";
  const std::string opening = remedy.needs_both ? grow + ", and label" : "Label";
  if (metric.threshold->mode == GateMode::audited) {
    return fmt::format("{} a larger audit, drawn with {}.", opening, audit_draw(*remedy.labels, metric, run));
  }
  return fmt::format(
      "{} {} more for the study; then repeat `assize calibrate {} --labels FILE` and approve it.", opening,
      about(*remedy.labels - metric.threshold->labels.total()), metric.name);
}

std::string after_open_review(const MetricVerdict& metric, const RunFacts& run) {
  const std::optional<std::size_t> size = audit_after_review(metric);
  const ReviewTally read = metric.review->tally();
  const bool any_failed = read.failures.failed + read.passes.failed > 0;
  if (!size) {
    return fmt::format("{} cases, then repeat `assize run`.",
                       any_failed ? "Fix the outputs that people failed, or add" : "Add");
  }
  return fmt::format("{} an audit, drawn with {}, and decide again with `--audit audit.xlsx` too.",
                     any_failed ? "Fix the outputs that people failed. Or label" : "Label",
                     audit_draw(*size, metric, run));
}

Advice on_open_threshold(const MetricVerdict& metric, const RunFacts& run) {
  const ThresholdCheck& check = *metric.threshold;
  const std::string found = fmt::format("{}, which may be on either side of the {} that the gate asks for. ",
                                        share_found(metric), pass_share(check.threshold, metric));
  if (check.open->doubt_matters || is_check(metric))
    return {found + on_cases_in_doubt(metric.tally.count(Standing::in_doubt), *check.open),
            clear_up_doubt(metric)};
  if (check.mode == GateMode::reviewed) return {std::string(trim(found)), after_open_review(metric, run)};
  const Remedy remedy = threshold_remedy(metric, metric.survey.case_weight);
  return {found + what_would_help(metric, remedy), gather_more(metric, remedy, run)};
}

// Of a change that lies at the limit. With no fall on the whole, it is the limit that leaves no room.
std::string narrow_the_change(const MetricVerdict& metric) {
  if (metric.baseline->bounds.estimate < 0) return on_baseline(metric).step;
  return fmt::format(
      "The mean did not fall. Approve a larger --max-drop, with at least {} independent cases in both runs.",
      least_pairs);
}

Advice on_open_baseline(const MetricVerdict& metric) {
  const BaselineCheck& check = *metric.baseline;
  const Remedy remedy = baseline_remedy(metric);
  const std::string grow = fmt::format(
      "Increase the dataset to {} cases, judge the baseline's release on them too, then repeat `assize run`.",
      about(remedy.cases.value_or(0)));
  if (!check.enough_pairs) {
    return {fmt::format("The two runs share {}, and a comparison needs at least {} that are independent; "
                        "more labels would not help.",
                        counted(check.pairs, "case"), least_pairs),
            remedy.cases ? grow : narrow_the_change(metric)};
  }
  const std::string found = fmt::format("{}, so it may have fallen by more than the {} allowed. ",
                                        change_found(check), check.max_drop);
  if (check.open->doubt_matters)
    return {found + on_cases_in_doubt(check.evidence.differences.in_doubt().size(), *check.open),
            clear_up_doubt(metric)};
  if (!remedy.cases)
    return {found + "It is so near the limit that more cases would not settle it.",
            narrow_the_change(metric)};
  return {found + fmt::format("At these rates, {} cases would show {}; more labels would not help.",
                              about(*remedy.cases), likely_end(remedy)),
          remedy.leans_to_pass ? grow : on_baseline(metric).step};
}

}  // namespace

std::string pass_share(double share, const MetricVerdict& metric) {
  return metric.threshold ? percent_beside(share, metric.threshold->threshold) : percent(share);
}

std::string raise_the_pass_rate(const MetricVerdict& metric) {
  const bool any_failed = metric.tally.count(Standing::failed) > 0;
  if (const auto& check = metric.threshold;
      check && check->mode == GateMode::audited && check->labels.fp > 0) {
    return fmt::format(
        "People failed {} that the judge passed. Fix what they found{}, then repeat `assize run` with a new "
        "audit.",
        counted(check->labels.fp, "audited case"),
        any_failed ? ", and the failing cases in report.html" : "");
  }
  if (any_failed)
    return "Read the failing cases and their reasons in report.html, fix them, then repeat `assize run`.";
  if (metric.tally.count(Standing::in_doubt) > 0) return clear_up_doubt(metric);
  return "No case failed: the threshold is higher than this evidence can show. Approve a lower --threshold. "
         "`assize plan` says how many cases and labels a threshold takes.";
}

std::string clear_up_doubt(const MetricVerdict& metric) {
  const Tally& tally = metric.tally;
  if (metric.baseline && metric.baseline->removed > tally.count(Standing::in_doubt)) {
    return "Restore the removed cases. If they were removed on purpose, judge the baseline's release without "
           "them, "
           "with `assize run --data FILE --out RUN`, and pass that folder to --baseline.";
  }
  if (tally.count(Standing::in_doubt) == 0) {
    return "The cases in doubt are in the baseline: judge that release again with `assize run --data FILE "
           "--out RUN`, "
           "and pass the new folder to --baseline.";
  }
  const std::array<std::pair<std::size_t, std::string>, 5> cures{{
      {tally.unscored() + tally.count(Warning::value_uncertain),
       is_check(metric) ? "results.csv says why each has no result. Give those cases what they lack, "
                          "then repeat `assize run`."
                        : "Repeat `assize run`, which asks only for the answers that are lacking."},
      {tally.count(Warning::provider_fallback),
       "Repeat `assize run` once the gate's own judge answers again: a fallback's scores are always in "
       "doubt."},
      {tally.count(Warning::input_truncated),
       "Shorten the cases that were truncated, or raise max_input_chars and calibrate again."},
      {tally.count(Warning::unchecked_text),
       fmt::format(
           "See what the judge's quotes left out with `assize explain {} ID`. Use a stronger judge, or "
           "a rubric for long outputs that claim nothing.",
           metric.name)},
      {tally.count(Warning::score_out_of_range),
       fmt::format("See why the judge scores outside its scale with `assize explain {} ID`, then `assize run "
                   "--refresh`.",
                   metric.name)},
  }};
  return std::ranges::max_element(cures, {}, &std::pair<std::size_t, std::string>::first)->second;
}

Advice on_threshold(const MetricVerdict& metric) {
  const ThresholdCheck& check = *metric.threshold;
  return {fmt::format("{}, which {} the {} that the gate asks for.", share_found(metric),
                      metric.has(Reason::below_threshold) ? "is under" : "meets",
                      pass_share(check.threshold, metric)),
          raise_the_pass_rate(metric)};
}

Advice on_baseline(const MetricVerdict& metric) {
  const BaselineCheck& check = *metric.baseline;
  return {
      fmt::format("{}, so it fell by {} than the {} allowed.", change_found(check),
                  metric.has(Reason::regression) ? "more" : "no more", check.max_drop),
      "See which cases got worse with `assize compare BASELINE RUN`, fix them, then repeat `assize run`."};
}

Advice on_inconclusive(const MetricVerdict& metric, const RunFacts& run) {
  const bool threshold_open = metric.threshold && metric.threshold->open;
  Advice advice = threshold_open ? on_open_threshold(metric, run) : on_open_baseline(metric);
  if (threshold_open && metric.baseline && metric.baseline->open) {
    const Advice second = on_open_baseline(metric);
    advice.finding += " " + second.finding;
    if (metric.baseline->open->could_fail) advice.step = second.step;
  }
  if (const double least_weight = 0.5; metric.survey.case_weight < least_weight && !is_check(metric)) {
    advice.step +=
        " New inputs add evidence, and repeats do not. If the cases of a group are in fact independent, give "
        "each its own `group`.";
    if (const auto groups = static_cast<double>(metric.survey.groups);
        groups > 2 * metric.survey.case_weight * static_cast<double>(metric.survey.cases)) {
      advice.step = fmt::format(
          "A few large groups hold much of the dataset; `group` in evidence.jsonl shows which. Keep one case "
          "of each group and approve again, and it counts as {} cases. Or: {}",
          with_commas(metric.survey.groups), advice.step);
    }
  }
  if (metric.outcome == Outcome::informational)
    advice.finding += " The approval lets an inconclusive run through.";
  return advice;
}

}  // namespace assize
