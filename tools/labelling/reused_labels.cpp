#include "labelling/reused_labels.hpp"

#include <set>

namespace assize {

ReusedLabels::ReusedLabels(const Project& project, std::span<const fs::path> reviews,
                           const Dataset& dataset) {
  const WholeCases cases(dataset);
  const KnownLabels known(project, reviews);
  known.check_reviews(dataset.facts(), [&](const auto& visit) {
    cases.each([&](const Case& subject) { visit(subject.facts); });
  });
  for (const MetricConfig& metric : project.metrics) {
    if (!metric.check) by_metric_[&metric] = known.labels(metric, cases);
  }
}

void ReusedLabels::fill_in(CaseToLabel& row, std::span<const LabelColumn> columns) const {
  const CaseFacts& subject = row.subject.facts;
  const Shape shape = row.subject.text.value().shape();
  for (const LabelColumn& column : columns) {
    std::set<std::string_view> words;  // an empty one for a metric that has no label
    std::vector<std::string> notes;
    for (const auto& [metric, labels] : by_metric_) {
      if ((column.metric && column.metric != metric) || !matches(metric->where, subject)) continue;
      const auto found = labels.find(subject.text_key);
      const std::optional<double> label = found == labels.end() ? std::nullopt : found->second.label;
      words.insert(label ? label_word(*label, *metric, shape) : "");
      if (label) notes.push_back(reuse_note(*label, *metric, shape));
    }
    if (words.size() != 1 || notes.empty()) continue;
    row.known[column.name] = *words.begin();
    row.reused.insert(row.reused.end(), notes.begin(), notes.end());
  }
}

}  // namespace assize
