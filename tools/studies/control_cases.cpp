#include "studies/control_cases.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "inputs/label_files.hpp"
#include "studies/relabelling.hpp"
#include "studies/study_cases.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {

namespace {

using ControlList = std::vector<const LabelledCase*>;

Study filtered_by_escalation(Study study, bool escalated) {
  std::erase_if(study.cases, [&](const StudyCase& subject) { return subject.escalated != escalated; });
  return study;
}

// Up to Controls::most, and the same each time. Each may be sent, and people still fail it.
ControlList controls_among(const StudyLabels& labels, const Study& study) {
  std::set<std::string_view> caught;
  for (const StudyCase& subject : study.cases) {
    if (can_be_control(subject, study.pass_score)) caught.insert(subject.key);
  }
  ControlList controls = decided_cases(labels);
  std::erase_if(controls, [&](const LabelledCase* subject) {
    return !caught.contains(subject->key) || subject->entry.withheld ||
           passes(*subject->label, study.pass_score);
  });
  std::ranges::sort(controls, {}, &LabelledCase::key);
  controls.resize(std::min(controls.size(), Controls::most));
  return controls;
}

// Among all the failures, those that a cascade's last judge decides can be too few to reach the limit. So
// they are a set of their own, if there are enough for its limit.
ControlCases choose_controls(const StudyLabels& labels, Study study) {
  adopt_keys(study, labels);
  const Study last = filtered_by_escalation(study, true);
  ControlList controls = controls_among(labels, last);
  const ControlList others = controls_among(labels, filtered_by_escalation(study, false));
  ControlCases chosen;
  if (!others.empty() && control_limit(last, controls.size(), 1) <= controls.size()) {
    chosen.escalated = controls.size();
    controls.insert(controls.end(), others.begin(), others.end());
  } else {
    controls = controls_among(labels, study);
  }
  if (!controls.empty()) chosen.dataset = dataset_of_labelled(controls);
  return chosen;
}

ControlCases read_controls(const DatasetConfig& config, const MetricConfig& metric, const Study& study) try {
  if (!metric.labels) return {.planned = {.cause = "the metric no longer names the `labels` that hold them"}};
  const std::string path = repaired_utf8(metric.labels->string());
  if (!present(*metric.labels))
    return {.planned = {.cause = fmt::format("`labels` names {}, which is not there", path)}};
  const StudyLabels labels = study_labels_in(read_label_files(metric, config), metric);
  ControlCases found = choose_controls(labels, study);
  const std::size_t count = found.dataset ? found.dataset->size() : 0;
  if (count < std::max<std::size_t>(study.controls, 1)) {
    found.planned.cause = fmt::format("{} has {} that the judge caught in its study and that may be sent",
                                      path, counted(count, "unchanged failure"));
  }
  return found;
} catch (const SetupError& fault) {
  return {.planned = {.cause = repaired_utf8(fault.what())}};
}

}  // namespace

bool can_be_control(const StudyCase& subject, double pass_score) {
  const auto is_caught = [&](std::optional<double> value) { return value && !passes(*value, pass_score); };
  return is_caught(subject.label) && std::ranges::all_of(subject.values, is_caught);
}

ControlCases find_controls(const DatasetConfig& config, const MetricConfig& metric, const Study& study,
                           std::size_t shards) {
  ControlCases cases = read_controls(config, metric, study);
  const std::size_t found = cases.dataset ? cases.dataset->size() : 0;
  Controls& planned = cases.planned;
  planned.count = std::max(found, study.controls);
  planned.lost = planned.count - found;
  if (cases.escalated == 0) {
    planned.limit = control_limit(study, planned.count, shards);
  } else {
    planned.limit =
        control_limit(filtered_by_escalation(study, false), planned.count - cases.escalated, shards);
    planned.escalated_limit = control_limit(filtered_by_escalation(study, true), cases.escalated, shards);
  }
  return cases;
}

}  // namespace assize
