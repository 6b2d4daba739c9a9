#include "reports/advice_controls.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace assize {
namespace {

const Controls* controls_of(const MetricVerdict& metric) {
  return metric.facts && metric.facts->controls ? &*metric.facts->controls : nullptr;
}

std::string cause_of(const Controls& controls) {
  const std::string cause = shortened(controls.cause, 400);
  return cause.ends_with('.') ? cause : cause + '.';
}

std::string losses_of(const Controls& controls) {
  return fmt::format("There is no answer for {} of {}: {}", controls.lost, counted(controls.count, "control"),
                     cause_of(controls));
}

}  // namespace

std::optional<Advice> on_controls(const Controls& controls, std::string_view metric,
                                  std::string_view command) {
  if (controls.state() == Controls::State::steady) return std::nullopt;
  if (controls.state() == Controls::State::drifted) {
    const bool is_last =
        controls.escalated_limit > 0 && controls.escalated_passed >= controls.escalated_limit;
    const std::string passed =
        is_last
            ? fmt::format("The cascade passed {} of its last judge's controls", controls.escalated_passed)
            : fmt::format("The judge passed {} of {}", controls.passed, counted(controls.count, "control"));
    return Advice{fmt::format("{}, which are failures that it caught in its study. An unchanged "
                              "judge would pass under {}, so the model behind its name has probably changed.",
                              passed, is_last ? controls.escalated_limit : controls.limit),
                  fmt::format("Go back to the model that was studied and repeat {}, or measure today's with "
                              "`assize calibrate {}` and approve it.",
                              command, metric)};
  }
  return Advice{
      "The controls cannot show that the judge is unchanged. " + losses_of(controls),
      fmt::format("Fix that and repeat {}. If the labels were changed on purpose, run `assize "
                  "calibrate {}` and approve it. To do without controls, take `labels` off the metric first.",
                  command, metric)};
}

std::optional<Advice> on_controls(const MetricVerdict& metric) {
  const Controls* controls = controls_of(metric);
  return controls ? on_controls(*controls, metric.name, "`assize run`") : std::nullopt;
}

std::optional<std::string> note_on_controls(const MetricVerdict& metric) {
  const Controls* controls = controls_of(metric);
  if (!controls) return std::nullopt;
  if (controls->count == 0) {
    return fmt::format(
        "No controls were asked, so a model that changed under the same name would go "
        "unnoticed: {} Put the study's labels there.",
        cause_of(*controls));
  }
  // A gate, or drift, says so among its reasons.
  const bool said = metric.gap == Gap::controls || metric.calibration == Calibration::drifted;
  if (const std::optional<Advice> advice = on_controls(metric))
    return said ? std::nullopt : std::optional(advice->finding);
  return controls->lost > 0 ? std::optional(losses_of(*controls)) : std::nullopt;
}

}  // namespace assize
