#include "reports/advice_authority.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "analysis/planning.hpp"
#include "console/printable.hpp"
#include "core/agreement.hpp"
#include "reports/advice_controls.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string recalibrate(const MetricVerdict& metric) {
  return fmt::format("Measure the judge again with {}, then approve it.", calibrate_line(metric));
}

// `assize verdict` can be given a run that is older than the approval. Then it is the run that is out of
// date.
std::string unless_outdated(const MetricVerdict& metric, const RunFacts& run, const std::string& step) {
  const bool outdated = metric.approval && metric.approval->of_this_study && !run.started_at.empty() &&
                        run.started_at < metric.approval->signature.at;
  return outdated ? "This run is older than the approval. Judge its cases again with `assize run`." : step;
}

std::string first_labels(const MetricVerdict& metric) {
  constexpr std::size_t advised = 200;
  const bool too_few = metric.survey.cases < admission::least_labels;
  return fmt::format(
      "{0} cases with `assize sample --size {1} --metric {2} --out labels/{2}/first.xlsx`, label them, then "
      "run `assize calibrate {2} --labels labels/{2}`.",
      too_few ? fmt::format("Increase the dataset to at least {} cases. Then draw", admission::least_labels)
              : "Draw",
      too_few ? advised : std::min(metric.survey.cases, advised), metric.name);
}

}  // namespace

std::string some_of(std::span<const std::string> names) {
  constexpr std::size_t most_named = 5;
  if (names.size() <= most_named) return join(names, ", ");
  return fmt::format("{} and {} more", join(names.first(most_named), ", "), names.size() - most_named);
}

std::string calibrate_line(const MetricVerdict& metric) {
  return fmt::format("`assize calibrate {} --labels FILE`", metric.name);
}

Advice on_staleness(const MetricVerdict& metric, const RunFacts& run) {
  if (is_check(metric)) {
    return {fmt::format("The check is not the one that was approved. Changed since: {}.",
                        what_changed(metric.changes)),
            fmt::format("Undo the change, or approve it with {}.",
                        approve_line(metric.name, metric.approval->terms))};
  }
  if (metric.changes.outdate_the_study()) {
    const std::string step = fmt::format(
        "Undo the change, or measure the judge again with {} and approve it.", calibrate_line(metric));
    return {fmt::format("The study no longer describes this judge. Changed since: {}.",
                        what_changed(metric.changes)),
            metric.changes.studied_pass_score ? step : unless_outdated(metric, run, step)};
  }
  if (!metric.admitted) {
    return {"The latest study does not admit the judge, so the earlier approval no longer applies.",
            fmt::format("Improve the rubric, add labels or decide their ties, then repeat {}.",
                        calibrate_line(metric))};
  }
  return {"A new study needs approval.",
          fmt::format("Approve it with {}.", approve_line(metric.name, metric.approval->terms))};
}

Advice on_drift(const MetricVerdict& metric, const RunFacts& run) {
  const Changes& changes = metric.changes;
  if (changes.served_models.empty() && !changes.adaptations.empty()) {
    const std::string step =
        recalibrate(metric) +
        " If the server is as it was again, `assize run --refresh` replaces the stored replies.";
    return {fmt::format(
                "The server needed requests that the study did not measure, and that can change scores: {}.",
                some_of(changes.adaptations)),
            unless_outdated(metric, run, step)};
  }
  if (changes.served_models.empty()) {
    const Advice advice = on_controls(metric).value();
    return {advice.finding, unless_outdated(metric, run, advice.step)};
  }
  return {fmt::format("The provider now serves {}, and in the study it {}.", some_of(changes.served_models),
                      changes.studied_models.empty()
                          ? "named no model"
                          : "served " + some_of(std::vector(changes.studied_models.begin(),
                                                            changes.studied_models.end()))),
          unless_outdated(metric, run, recalibrate(metric))};
}

Advice on_not_gating(const MetricVerdict& metric, const RunFacts& run) {
  const bool has_study = metric.study && metric.admitted && !is_check(metric);
  const std::string approve =
      approve_line(metric.name, has_study ? example_terms(*metric.study) : Terms{.threshold = 1});
  const bool approvable = is_check(metric) || (metric.admitted && !metric.changes.outdate_the_study());
  const std::string step = approvable ? fmt::format("Make it a gate with {}.", approve) : recalibrate(metric);
  if (is_check(metric) && !metric.approval && !metric.retirement)
    return {"Nobody has approved this check, so it informs and does not gate.", step};
  switch (metric.calibration) {
    case Calibration::uncalibrated:
      return {"Its judge has not been measured against people's labels, so it informs and does not gate.",
              first_labels(metric)};
    case Calibration::calibrating:
      if (metric.changes.outdate_the_study()) return {on_staleness(metric, run).finding, step};
      return {metric.admitted ? "Its judge was admitted, but nobody has approved it, so it does not gate."
                              : "Its study did not admit the judge, so it does not gate.",
              metric.admitted ? step : on_staleness(metric, run).step};
    case Calibration::retired:
      return {fmt::format("It was retired by {} (\"{}\"), so it does not gate.", metric.retirement->approver,
                          metric.retirement->rationale),
              step};
    case Calibration::stale: return {on_staleness(metric, run).finding, step};
    case Calibration::drifted: return on_drift(metric, run);
    case Calibration::calibrated: break;
  }
  return {"Its approval has neither --threshold nor --max-drop, so it does not gate.", step};
}

Advice on_removal(const MetricVerdict& metric) {
  return {"The metric was removed from the configuration, but its gate is not retired.",
          fmt::format("Put it back, or end it with `assize retire {} --approver NAME --rationale WHY`.",
                      shell_word(metric.name))};
}

std::string what_changed(const Changes& changes) {
  std::vector<std::string> all = changes.parts;

  if (changes.studied_pass_score)
    all.push_back(fmt::format("pass_score ({} before)", *changes.studied_pass_score));
  return join(all, ", ");
}

Terms example_terms(const Confusion& study) {
  constexpr double steps = 20, usual = 0.8;
  const double quality = *Share(study.people_passed(), study.total()).rate();
  for (auto step = std::lround(steps * std::min(quality, usual)); step > 0; --step) {
    const Terms terms{.threshold = static_cast<double>(step) / steps};
    const GateForecast forecast(study, terms, study.total(), 1);
    if (forecast.chances(quality, rates_in(study)).with_review >= good_chance) return terms;
  }
  return {.threshold = usual};
}

std::string approve_line(std::string_view metric, const Terms& terms) {
  const Terms usual;
  std::string line = fmt::format("`assize approve {}", metric);
  if (terms.threshold) line += fmt::format(" --threshold {}", *terms.threshold);
  if (terms.max_drop) line += fmt::format(" --max-drop {}", *terms.max_drop);
  if (terms.confidence != usual.confidence) line += fmt::format(" --confidence {}", terms.confidence);
  if (terms.max_unscored != usual.max_unscored) line += fmt::format(" --max-unscored {}", terms.max_unscored);
  if (terms.min_cases) line += fmt::format(" --min-cases {}", *terms.min_cases);
  if (terms.allow_inconclusive) line += " --inconclusive allow";
  for (const std::string& model : terms.allowed_models) line += " --allow-model " + shell_word(model);
  for (const std::string& column : terms.each_slice) line += " --each-slice " + shell_word(column);
  return line + " --approver NAME --rationale WHY`";
}

}  // namespace assize
