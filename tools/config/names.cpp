#include "config/names.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "config/suggestion.hpp"
#include "core/lookup.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::vector<std::string> names_in(const auto& all) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), [](const auto& one) { return one.name; });
  return names;
}

template <class Named>
const Named& find_named(const std::vector<Named>& all, std::string_view name, std::string_view kind,
                        const Place& place) {
  if (const Named* found = find_by(all, name, &Named::name)) return *found;
  throw SetupError(place, fmt::format("there is no {} named `{}`. {}", kind, shortened(name, 80),
                                      suggestion(name, names_in(all))));
}

}  // namespace

std::string folded_name(std::string_view name) {
  std::string folded = lower_ascii(trim(name));
  std::ranges::replace_if(folded, [](char c) { return c == ' ' || c == '-' || c == '\n'; }, '_');
  return folded;
}

const JudgeConfig& judge_named(const Project& project, std::string_view name, const Place& named_at) {
  return find_named(project.judges, name, "judge", named_at);
}

const MetricConfig& metric_named(const Project& project, std::string_view name) {
  return find_named(project.metrics, name, "metric", {project.file.string()});
}

std::vector<std::string> own_columns() {
  std::vector<std::string> names{"id",    "output_a",    "model", "model_a",  "model_b",
                                 "group", "data_policy", "label", "must_pass"};
  for (const FieldName name : all_of<FieldName>()) {
    if (name != FieldName::criteria) names.emplace_back(name_of(name));
  }
  return names;
}

std::vector<std::string> host_judge_keys() {
  return {"adapter",           "timeout_seconds", "max_retries",
          "concurrency",       "fallbacks",       "requests_per_minute",
          "tokens_per_minute", "prices",          "plugin_sha256"};
}

void refuse_gate_term(const std::string& key, const Place& place) {
  constexpr std::string_view terms =
      " threshold thresholds pass_threshold gate_threshold min_score min_pass_rate fail_under max_drop"
      " max_unscored confidence inconclusive allow_model calibrated is_calibrated calibration"
      " calibration_status approved approval approver  each_slice min_cases admitted gate gates gating "
      "blocking ";
  if (!is_among(folded_name(key), terms)) return;
  throw SetupError(place,
                   "`" + key +
                       "` cannot be set in the configuration. Measure the judge with `assize "
                       "calibrate`, then give the gate its terms with `assize approve`. The score at which "
                       "one case passes is the metric's `pass_score`.");
}

}  // namespace assize
