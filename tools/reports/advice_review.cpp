#include "reports/advice_review.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "analysis/review_request.hpp"
#include "core/lookup.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string how_to_review(const Verdict& verdict) {
  const auto has_baseline = [](const MetricVerdict& metric) { return metric.baseline.has_value(); };
  const auto is_audited = [](const MetricVerdict& metric) {
    return metric.threshold && metric.threshold->mode == GateMode::audited;
  };
  const auto is_begun = [](const MetricVerdict& metric) {
    return !metric.to_review.empty() && metric.known.drawn.cases() > 0;
  };
  const bool begun = std::ranges::any_of(verdict.metrics, is_begun);
  return fmt::format(
      "Review {}: open review.html in the run folder, label them, then run `assize verdict RUN --review "
      "FILE{}{}{}`.{} For a spreadsheet, use `assize review RUN --out review.xlsx`.",
      counted(count_to_review(verdict), "case"),
      std::ranges::any_of(verdict.metrics, has_baseline) ? " --baseline BASELINE" : "",
      std::ranges::any_of(verdict.metrics, is_audited) ? " --audit AUDIT" : "",
      verdict.synthetic ? " --allow-synthetic" : "",
      begun ? " If an earlier review is not in the metric's `labels`, add `--review EARLIER`." : "");
}

}  // namespace

std::size_t count_to_review(const Verdict& verdict) {
  std::set<std::string_view> ids;
  for (const MetricVerdict& metric : verdict.metrics)
    ids.insert(metric.to_review.begin(), metric.to_review.end());
  return ids.size();
}

std::vector<std::string> review_findings(const MetricVerdict& metric) {
  std::vector<std::string> all;
  if (!metric.review) return all;
  const ReviewTally::Part failures = metric.review->tally().failures;
  const std::size_t read = failures.passed + failures.failed;
  const bool asks = !metric.to_review.empty();
  if (read > 0 && metric.threshold &&
      (metric.threshold->mode == GateMode::reviewed || (asks && metric.threshold->open))) {
    all.push_back(fmt::format("People read {} of the judge's {}, and failed {}.", with_commas(read),
                              counted(metric.tally.count(Standing::failed), "failure"),
                              with_commas(failures.failed)));
  }
  if (asks) {
    all.push_back(fmt::format("A review of {} could settle it.",
                              counted(metric.to_review.size(), read > 0 ? "more case" : "case")));
    if (read > 0 && metric.threshold && metric.threshold->open && metric.threshold->mode == GateMode::carried)
      all.back() +=
          " The bounds above do not use the review yet, since some of its cases have no label or a tie.";
  }
  const std::size_t cases = metric.tally.cases();
  if (metric.threshold && metric.known.failed() > 0 &&
      reaches(metric.threshold->bounds.estimate + *Share(metric.known.failed(), cases).rate(), 1)) {
    all.push_back(fmt::format("People have failed {} of these {}, so no more than the rest can pass.",
                              with_commas(metric.known.failed()), counted(cases, "output")));
  }
  return all;
}

std::string on_missed_failures(const MetricVerdict& metric) {
  const Confusion& read = metric.known.all.certain;
  const std::size_t in_doubt =
      std::max(metric.known.all.fails_in_doubt, metric.review->tally().passes.in_doubt);
  return fmt::format(
      "People failed {} of {} that the judge passed, and {} of {} that it failed{}. That is more than its "
      "study "
      "explains of a release at the threshold.",
      with_commas(read.fp), counted(read.judge_passed(), "output"), with_commas(read.tn),
      with_commas(read.judge_failed()),
      in_doubt > 0 ? fmt::format("; {} more may be bad, being in doubt", in_doubt) : "");
}

std::string audit_at_hand(Reason reason, const MetricVerdict& metric) {
  const AuditTally& drawn = metric.known.drawn;
  // A review has few of the judge's passes, so more than that are from a sample.
  const bool has_sample = drawn.cases() >= least_audited_cases &&
                          drawn.certain.judge_passed() > passes_mixed_into(most_reviewed_failures);
  if (reason != Reason::inconclusive || !has_sample || !metric.threshold || !metric.threshold->open ||
      metric.threshold->mode == GateMode::audited)
    return "";
  return "If people have labelled a whole sample of this very dataset, such as the study's, first give it to "
         "`--audit`. Otherwise: ";
}

std::string led_by_review(const std::string& step, Reason reason, const MetricVerdict& metric,
                          const Verdict& verdict) {
  if ((reason != Reason::inconclusive && reason != Reason::needs_review) || cases_to_review(metric).empty())
    return step;
  if (const MetricVerdict* failed = find_by(verdict.metrics, Outcome::fail, &MetricVerdict::outcome))
    return fmt::format("Fix what fails the gate {} first: no review of these outputs can pass the release.",
                       failed->name);
  std::string review = metric.to_review.empty()
                           ? "A review could settle it, but the run folder lacks the texts. Repeat "
                             "`assize run`, which asks only for what is missing."
                           : how_to_review(verdict);
  if (reason == Reason::needs_review) return review;
  // Asking the judge again costs nobody's time.
  const bool lost_calls = metric.tally.unanswered() > metric.tally.withheld() + metric.tally.no_output();
  return lost_calls && metric.threshold->open->doubt_matters ? step + " Or: " + review
                                                             : review + " Or: " + step;
}

}  // namespace assize
