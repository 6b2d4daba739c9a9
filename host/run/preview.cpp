#include "run/preview.hpp"

#include <algorithm>

#include "calibration/records.hpp"
#include "report/standing.hpp"

namespace assize {

Preview::Preview(const Project& project, std::span<const MetricConfig> metrics, const CommonOptions& common)
    : dataset(project.data_file(common.data), project.dataset),
      records(load_records(project.calibration_folder(), project.metric_names())),
      panel(project, metrics, dataset.facts().shape, {}) {
  const fs::path file = store_file(project, common);
  if (!fs::exists(file)) return;
  replies.emplace(file, StoredReplies::Use::reuse);
  for (Examiner& examiner : panel.examiners()) {
    examiner.remember_in(*replies, reusable_models(record(examiner.metric().name), examiner.facts()));
  }
}

const Record* Preview::record(std::string_view metric) const {
  const auto found = std::ranges::find(records, metric, &Record::metric);
  return found == records.end() ? nullptr : &*found;
}

json::Value Preview::standing(const Examiner& examiner) const {
  const MetricFacts metric = examiner.facts();
  const Authority authority = authority_of(record(metric.name), metric, {});
  return json::Object{
      {"judge", metric.judge},
      {"calibration", name_of(authority.state)},
      {"gates", authority.gate.has_value()},
      {"standing", describe_standing(metric, examiner.metric().required, record(metric.name))},
      {"fingerprint", metric.fingerprint ? json::Value(metric.fingerprint->digest) : json::Value()}};
}

}  // namespace assize
