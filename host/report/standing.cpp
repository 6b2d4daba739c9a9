#include "report/standing.hpp"

#include <fmt/core.h>

#include "report/figures.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string describe_terms(const Terms& terms) {
  std::vector<std::string> demands;
  if (terms.threshold)
    demands.push_back(fmt::format("people would pass at least {} of cases", percent(*terms.threshold)));
  if (terms.max_drop)
    demands.push_back(fmt::format("the mean falls at most {:g} from the baseline", *terms.max_drop));
  return fmt::format("{}, with {} confidence", join(demands, " and "), percent(terms.confidence));
}

std::string describe_changes(const Changes& changes) {
  std::vector<std::string> changed = changes.parts;
  if (changes.studied_pass_score) changed.emplace_back("pass_score");
  return join(changed, ", ");
}

std::string why_not_a_gate(const Authority& authority, const std::string& name) {
  const std::string calibrate = fmt::format("`assize calibrate {} --labels FILE`", name);
  const std::string approve =
      fmt::format("`assize approve {} --approver NAME --rationale WHY --threshold T`", name);
  if (authority.state == Calibration::uncalibrated) {
    return fmt::format(
        "its judge has not been measured against people's labels. Draw cases with `assize sample --size "
        "200 --out labels.html`, label them, and run {}.",
        calibrate);
  }
  if (authority.state == Calibration::retired) return fmt::format("it was retired. {} revives it.", approve);
  if (authority.changes.outdate_the_study()) {
    return fmt::format("these have changed since its study: {}. Undo that, or run {} and approve again.",
                       describe_changes(authority.changes), calibrate);
  }
  if (!authority.admitted) {
    return fmt::format("its judge does not agree with people well enough. {} says what would help.",
                       calibrate);
  }
  if (authority.state == Calibration::calibrated)
    return "its judge's plugin is absent or broken. See `assize plugin list`.";
  return fmt::format("its latest study awaits approval: {}.", approve);
}

}  // namespace

std::string describe_standing(const MetricFacts& metric, bool required, const Record* record) {
  const Authority authority = authority_of(record, metric, {});
  if (authority.gate) {
    return fmt::format(
        "A gate, approved by {}: it passes when {}.{}", record->approval->signature.approver,
        describe_terms(authority.gate->terms()),
        metric.synthetic ? " Its judge is synthetic, so it blocks without --allow-synthetic." : "");
  }
  const bool was_a_gate = record && record->is_gate();
  const char* effect = was_a_gate ? "A gate that blocks every run"
                       : required ? "Required, so it blocks every run"
                                  : "Informational";
  return fmt::format("{}, because {}", effect, why_not_a_gate(authority, metric.name));
}

}  // namespace assize
