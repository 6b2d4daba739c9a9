#include "analysis/correction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/grouped_mean.hpp"
#include "console/log.hpp"
#include "core/authority.hpp"
#include "core/distributions.hpp"
#include "records/records.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

// Where people see a tie, the judge is taken to favour neither candidate.
std::optional<Correction> correction_of_wins(const Study& study) {
  Share when_a_wins(0, 0);
  Share when_b_wins(0, 0);
  for (const StudyCase& pair : study.cases) {
    if (!pair.values.front() || (pair.label != 0 && pair.label != 1)) continue;
    Share& side = pair.label == 1 ? when_a_wins : when_b_wins;
    side.part += *pair.values.front();
    ++side.whole;
  }
  if (!when_b_wins.rate() || when_a_wins.rate() <= when_b_wins.rate()) return std::nullopt;
  return Correction(when_a_wins, when_b_wins, Shape::pair);
}

// The lowest d for which judge - d * shown could be 0, with the bounds of both combined as the root of their
// squares (Donner and Zou's limit for a ratio).
double lowest_ratio(const Bounds& judge, const Bounds& shown) {
  const auto is_too_low = [&](double d) {
    const double shown_margin = d > 0 ? shown.upper - shown.estimate : shown.estimate - shown.lower;
    return judge.estimate - d * shown.estimate > std::hypot(judge.estimate - judge.lower, d * shown_margin);
  };
  double low = -1;
  double high = std::clamp(judge.estimate / shown.estimate, -1.0, 1.0);
  for (int halvings = 0; halvings < 50; ++halvings) {
    const double middle = std::midpoint(low, high);
    (is_too_low(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace

std::optional<Correction> Correction::of(const Record& record, const MetricFacts& metric,
                                         const Tally& tally) {
  const Authority authority =
      authority_of(&record, metric, tally.served_models(), nullptr, tally.adaptations());
  const Changes& changes = authority.changes;
  const bool same_judge = metric.fingerprint && !changes.outdate_the_study() && !changes.show_drift();
  if (!authority.study || !authority.admitted || !same_judge) return std::nullopt;
  if (record.study.shape == Shape::pair) return correction_of_wins(record.study);
  const Confusion& table = *authority.study;
  return Correction({table.tp, table.people_passed()}, {table.fp, table.people_failed()}, Shape::single);
}

CorrectedDifference Correction::difference(const Bounds& judge) const {
  const double z = normal_quantile((1 + usual_confidence) / 2);
  const Bounds hits = wilson(when_passed_, z);
  const Bounds misses = wilson(when_failed_, z);
  const Bounds part{shown(), shown() - std::hypot(hits.estimate - hits.lower, misses.upper - misses.estimate),
                    shown() + std::hypot(hits.upper - hits.estimate, misses.estimate - misses.lower)};
  const Bounds mirrored{-judge.estimate, -judge.upper, -judge.lower};
  const Bounds people{std::clamp(judge.estimate / shown(), -1.0, 1.0), lowest_ratio(judge, part),
                      -lowest_ratio(mirrored, part)};
  // Both bounds are then at one end of the scale.
  constexpr double no_width = 1e-9;
  return {judge, people.upper - people.lower < no_width ? std::nullopt : std::optional(people)};
}

std::optional<Record> record_for_correction(const std::filesystem::path& calibration,
                                            const std::string& metric) try {
  return load_record(calibration, metric);
} catch (const SetupError& fault) {
  log::warn(std::string("no figure is corrected by this record: ") + fault.what());
  return std::nullopt;
}

}  // namespace assize
