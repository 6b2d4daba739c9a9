#include "analysis/comparison.hpp"

namespace assize {

void correct_differences(Comparison& comparison, const std::filesystem::path& calibration) {
  for (MetricComparison& first : comparison.metrics) {
    const std::optional<Record> record = record_for_correction(calibration, first.metric.name);
    if (!record || !Correction::of(*record, first.metric, first.tally)) continue;
    for (Contrast& contrast : first.contrasts) {
      const auto correction = Correction::of(*record, contrast.metric, contrast.tally);
      // The mean of pairs is the share that is won.
      const std::optional<Bounds>& raw =
          record->study.shape == Shape::pair ? contrast.difference : contrast.pass_difference;
      // Bounds of no width say that nothing changed.
      if (!correction || !contrast.same_judge || !raw || raw->lower == raw->upper) continue;
      contrast.corrected = correction->difference(*raw);
      first.correction = correction;
    }
  }
}

}  // namespace assize
