#include "inputs/selection.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "config/names.hpp"
#include "console/log.hpp"
#include "core/lookup.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_slices.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string other_columns(const FileReading& reading) {
  return reading.unread.empty()
             ? ""
             : fmt::format(" Its other columns are: {}. Write `COLUMN.KEY` for a value inside one.",
                           shortened(join(reading.unread, ", "), 300));
}

// A value that no case has is likely misspelt.
void warn_of_unmatched(const Dataset& dataset, const MetricConfig& metric) {
  constexpr std::size_t most_kept = 100;
  std::set<std::string> present;
  Where unmet = metric.where;
  bool has_cases = false;
  for (std::size_t position = 0; position < dataset.size() && !(has_cases && unmet.empty()); ++position) {
    const CaseFacts subject = dataset.facts_of(position);
    has_cases = has_cases || matches(metric.where, subject);
    for (const Tag& tag : subject.tags) {
      const auto column = unmet.find(tag.name);
      if (column == unmet.end()) continue;
      if (present.size() < most_kept) present.insert(tag.text);
      column->second.erase(where_value(tag.text));
      if (column->second.empty()) unmet.erase(column);
    }
  }
  if (has_cases && unmet.empty()) return;
  log::warn(fmt::format(
      "no case has {}, which `where` of {} names. The file has: {}.",
      conditions_of(unmet.empty() ? metric.where : unmet), metric.name,
      present.empty() ? "only empty cells" : some_of(std::vector(present.begin(), present.end()))));
}

}  // namespace

std::vector<MetricConfig> metrics_named(const Project& project, std::span<const std::string> names) {
  std::set<std::string> chosen;
  for (const std::string& name : names) chosen.insert(metric_named(project, name).name);
  std::vector<MetricConfig> metrics;
  std::ranges::copy_if(project.metrics, std::back_inserter(metrics), [&](const MetricConfig& metric) {
    return chosen.empty() || chosen.contains(metric.name);
  });
  return metrics;
}

void require_selections(const Imported& file, const DatasetConfig& config,
                        std::span<const MetricConfig> metrics) {
  const std::string name = file.dataset.place(0).file;
  for (const MetricConfig& metric : metrics) {
    for (const auto& [column, values] : metric.where) {
      if (!contains(file.reading.absent_tags, column)) continue;
      throw SetupError({name}, fmt::format("there is no column `{}`, which `where` of {} names.{}", column,
                                           metric.name, other_columns(file.reading)));
    }
    warn_of_unmatched(file.dataset, metric);
  }
  for (const std::string& column : file.reading.absent_tags) {
    if (contains(config.slices, column))
      log::warn(fmt::format("{} has no column `{}`, which `slices` names.{}", name, column,
                            other_columns(file.reading)));
  }
}

}  // namespace assize
