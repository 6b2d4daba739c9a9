#include "labelling/review_seed.hpp"

#include <algorithm>

#include "core/review.hpp"
#include "labelling/review_mark.hpp"
#include "project/case_keys.hpp"

namespace assize {

void EarlierDraws::add(std::span<const LabelFile> files, const MetricConfig& metric) {
  const std::string question = question_of(metric);
  for (const LabelFile& file : files) {
    for (const LabelRow& row : file.rows) {
      const std::optional<double> label = file.label(row, metric.name);
      if (!label || row.entry.sample.find(question) == std::string::npos) continue;
      const ReviewMark mark = ReviewMark::read(row.entry.sample, row.entry.place());
      const std::uint64_t key = row.entry.keys.text;
      Reviewed& reviewed = by_seed_[mark.seed()];
      reviewed.largest_sheet = std::max(reviewed.largest_sheet, mark.draw.size);
      reviewed.outputs.insert(key);
      if (!passes(*label, metric.pass_score)) reviewed.failed.insert(key);
    }
  }
}

std::uint64_t EarlierDraws::seed_for(const DatasetFacts& dataset,
                                     const std::unordered_set<std::uint64_t>& outputs) const {
  const auto in_run = [&](std::uint64_t key) { return outputs.contains(key); };
  std::uint64_t chosen = sha256(dataset.digest).prefix();
  std::ptrdiff_t most = 0;
  for (const auto& [seed, reviewed] : by_seed_) {
    // Once the bad outputs of a sample are fixed, what is left of it is better than the failures that nobody
    // read.
    const bool sampled = std::max(reviewed.largest_sheet, reviewed.outputs.size()) >= most_reviewed_failures;
    if (sampled && !std::ranges::all_of(reviewed.failed, in_run)) continue;
    if (const std::ptrdiff_t kept = std::ranges::count_if(reviewed.outputs, in_run); kept > most) {
      most = kept;
      chosen = seed;
    }
  }
  return chosen;
}

}  // namespace assize
