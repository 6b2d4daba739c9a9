#include "reports/correction_report.hpp"

#include <fmt/core.h>

#include "console/figures.hpp"
#include "reports/json_parts.hpp"

namespace assize {

json::Value corrected_document(const std::optional<CorrectedDifference>& corrected) {
  if (!corrected) return {};
  return json::Object{{"judge", bounds_document(corrected->judge)},
                      {"people", bounds_document(corrected->people)}};
}

std::string with_bounds(const Bounds& bounds, std::string (*figure)(double)) {
  return fmt::format("{} ({} to {})", figure(bounds.estimate), figure(bounds.lower), figure(bounds.upper));
}

std::string correction_assumption(const Correction& correction) {
  return fmt::format(
      "In its study, the judge saw {} of a difference that people see. A figure in people's terms "
      "corrects for that, but not for a judge that prefers one side.",
      percent(correction.shown()));
}

std::string corrected_change(const CorrectedDifference& change, const Correction& correction) {
  const std::string by_judge =
      fmt::format("The share that {} changed by {}", correction.shape() == Shape::pair ? "A wins" : "passes",
                  with_bounds(change.judge, signed_decimal));
  if (!change.people)
    return fmt::format("{}, with no figure in people's terms. {}", by_judge, contradicted_study);
  return fmt::format("{}, which is {} in people's terms. {}", by_judge,
                     with_bounds(*change.people, signed_decimal), correction_assumption(correction));
}

}  // namespace assize
