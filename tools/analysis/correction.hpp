// A judge's errors shrink a difference. This puts one in people's terms, from the judge's study, on the
// assumption that the judge errs on both sides of the difference as it did there.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/statistics.hpp"
#include "core/study.hpp"
#include "core/tally.hpp"

namespace assize {

struct CorrectedDifference {
  Bounds judge;
  std::optional<Bounds> people;  // none where the study allows no difference as large as the judge's
};

class Correction {
 public:
  // The judge's passes among the cases that people passed, and among those that they failed.
  Correction(Share when_passed, Share when_failed, Shape shape)
      : when_passed_(when_passed), when_failed_(when_failed), shape_(shape) {}

  // Of the share of cases that pass or, for pairs, the share that is won, with a tie as half. None unless the
  // record's study admits this very judge. No approval is needed, since a difference decides nothing.
  static std::optional<Correction> of(const Record& record, const MetricFacts& metric, const Tally& tally);

  Shape shape() const { return shape_; }

  // How much of a difference between people's shares the judge shows.
  double shown() const { return *when_passed_.rate() - *when_failed_.rate(); }

  // The bounds, which are two-sided at 95%, are widened by the study's own.
  CorrectedDifference difference(const Bounds& judge) const;

 private:
  Share when_passed_;
  Share when_failed_;
  Shape shape_;
};

// The metric's record in the `calibration` folder. One that cannot be read is only warned of, since nothing
// that is decided rests on it here.
std::optional<Record> record_for_correction(const std::filesystem::path& calibration,
                                            const std::string& metric);

}  // namespace assize
