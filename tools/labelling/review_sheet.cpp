#include "labelling/review_sheet.hpp"

#include <algorithm>

#include "analysis/review_request.hpp"
#include "import/label_file.hpp"
#include "reports/labelling_file.hpp"

namespace assize {

const std::string& ReviewSheet::ask(const Case& subject, const std::string& metric) {
  Asked& asked = asked_.try_emplace(study_key(subject.text.value()), Asked{subject}).first->second;
  asked.metrics.insert(metric);
  return asked.subject.facts.id;
}

LabellingSheet ReviewSheet::sheet() const {
  std::vector<const Asked*> rows;
  std::set<std::string> names;

  rows.reserve(asked_.size());
  for (const auto& [key, asked] : asked_) {
    rows.push_back(&asked);
    names.insert(asked.metrics.begin(), asked.metrics.end());
  }
  std::vector<const MetricConfig*> metrics;
  for (const MetricConfig& metric : project_.metrics) {
    if (names.contains(metric.name)) metrics.push_back(&metric);
  }
  const auto case_at = [rows, names](std::size_t index) {
    CaseToLabel row{rows[index]->subject, {}};
    std::ranges::set_difference(names, rows[index]->metrics, std::back_inserter(row.skip_for));
    return row;
  };
  return {.mark = mark_.cell(rows.size()),
          .labels = label_columns_for(project_, metrics),
          .size = rows.size(),
          .case_at = case_at,
          .next_step =
              "`assize verdict RUN --review FILE`, with the run's other flags and a --review for each "
              "earlier file of this review, decides the release."};
}

ReviewSheet request_review(Verdict& verdict, const Project& project, const DatasetFacts& dataset,
                           const WholeCases& cases) {
  std::uint64_t seed = 0;  // the same for every metric
  for (const MetricVerdict& metric : verdict.metrics) {
    if (metric.review) seed = metric.review->seed();
  }
  ReviewSheet review(project, ReviewMark::of(project, dataset, seed));
  for (MetricVerdict& metric : verdict.metrics) {
    const std::vector<DrawnCase> wanted = cases_to_review(metric);
    if (!std::ranges::all_of(wanted, [&](const DrawnCase& drawn) { return cases.find(drawn).has_value(); }))
      continue;
    for (const DrawnCase& drawn : wanted)
      metric.to_review.insert(review.ask(cases.find(drawn).value(), metric.name));
  }
  return review;
}

void write_review_files(const fs::path& folder, const ReviewSheet& review, const Verdict& verdict,
                        const WholeCases& cases) {
  if (review.size() > 0) write_for_labelling(folder / review_page_file, review.sheet());

  std::map<std::size_t, DrawnCase> by_position;
  for (const MetricVerdict& metric : verdict.metrics) {
    if (!metric.review) continue;
    for (const DrawnCase& drawn : reviewable_cases(*metric.review))
      by_position.emplace(drawn.position, drawn);
  }
  std::vector<DrawnCase> kept;
  for (const auto& [position, drawn] : by_position) {
    if (cases.find(drawn)) kept.push_back(drawn);
  }
  if (kept.empty()) return;
  write_for_labelling(
      folder / reviewable_file,
      {.mark = review.mark().cell(kept.size()), .size = kept.size(), .case_at = [&](std::size_t index) {
         return CaseToLabel{cases.find(kept[index]).value(), {}};
       }});
}

}  // namespace assize
