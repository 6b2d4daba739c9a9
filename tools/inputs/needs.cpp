#include "inputs/needs.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <algorithm>

#include "checks/checks.hpp"
#include "console/log.hpp"
#include "core/lookup.hpp"
#include "import/exports.hpp"
#include "import/turns.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Whether the metric is given turns that can have no reference or criteria.
bool meets_earlier_turns(const FileReading& reading, const MetricConfig& metric) {
  return reading.has_earlier_turns && !metric.where.contains(turn_tag);
}

std::string keep_to_last_turns(const MetricConfig& metric) {
  return fmt::format(
      R"(With turns = "each", only a conversation's last turn has its reference and criteria. )"
      R"(Set where = {{ turn = "last" }} under [metrics.{}].)",
      metric.name);
}

std::string advice_for(const MissingField& missing, const FileReading& reading, const MetricConfig& metric) {
  const GraderName grader = metric.grader;
  const std::string_view field = name_of(missing.field);
  if (missing.field == FieldName::output_b)
    return "It compares two outputs, so give each case `output_a` and `output_b`, or use another rubric.";
  const bool is_of_last_turn = missing.field == FieldName::reference || missing.field == FieldName::criteria;
  if (!missing.everywhere && is_of_last_turn && meets_earlier_turns(reading, metric))
    return keep_to_last_turns(metric);
  if (!missing.everywhere) {
    return fmt::format("The first is on this line. Fill it in{}, or {}.",
                       missing.field == FieldName::criteria ? "" : ", with [] where there was none",
                       grader == GraderName::rubric
                           ? fmt::format("take `{}` out of the rubric's `needs`", field)
                           : "keep the metric to the other cases with `where`");
  }
  if (reading.unread.empty())
    return fmt::format("Add that column, or use another {}.",
                       grader == GraderName::rubric ? "rubric" : "grader");
  return fmt::format(
      "These columns were not read: {}. If one of them holds it, write columns = {{ {} = \"{}\" }} under "
      "[dataset].",
      shortened(join(reading.unread, ", "), 300), field,
      reading.unread.size() == 1 ? shortened(reading.unread.front(), 80) : "NAME");
}

bool needs_reference(const CheckConfig& check) try {
  check.test({{FieldName::output, {"0"}}});
  return false;
} catch (const CannotCheck&) {
  return true;
}

// A check of tools would take calls in a column of their own for no calls. They are not joined to the output
// unasked, since that would change what the project's judges see.
void refuse_unread_calls(const FileReading& reading, const MetricConfig& metric, const std::string& file) {
  static const RE2 calls(
      R"((?i)(tool|function)s?[-_ ]?(calls?|called|use[sd]?|invocations)$|(called|used)[-_ ]?tools$|^intermediate_steps$)");
  static const RE2 expected("(?i)expected|reference|gold|num|count");
  const json::Value settings = metric.check->settings;
  if (settings["check"] != "trace" && settings["check"] != "tool_calls") return;
  for (const std::string& column : reading.unread) {
    if (!RE2::PartialMatch(column, calls) || RE2::PartialMatch(column, expected)) continue;
    const auto output = reading.columns.find("output");
    const bool can_join = output != reading.columns.end() &&
                          (reading.format.empty() || export_named(reading.format).filter.empty());
    const std::string how =
        can_join
            ? fmt::format("To put them before the answer, set select = 'with_calls({}; {})' under [dataset].",
                          json::dump(output->second), json::dump(column))
            : "Move them into the messages.";
    throw SetupError(
        {file},
        fmt::format("{} would not see the calls in `{}`, since it reads only the output and the input. {} "
                    "If they are not the output's calls, set select = 'del(.{})'.",
                    metric.name, column, how, json::dump(column)));
  }
}

void require_needs_of_check(const Imported& file, const MetricConfig& metric) {
  refuse_unread_calls(file.reading, metric, file.dataset.place(0).file);
  if (meets_earlier_turns(file.reading, metric) && needs_reference(*metric.check))
    log::warn(fmt::format("{} needs a reference. {}", metric.name, keep_to_last_turns(metric)));
}

}  // namespace

std::string MissingField::sentence() const {
  if (everywhere) return fmt::format("no case has any `{}`", name_of(field));
  return fmt::format("{} {} no `{}`", counted(cases, "case"), cases == 1 ? "has" : "have", name_of(field));
}

std::optional<MissingField> find_missing_field(const Dataset& dataset, const Rubric& rubric,
                                               const CaseFilter& judged) {
  if (rubric.needs.empty()) return std::nullopt;
  std::vector<MissingField> candidates;
  candidates.reserve(rubric.needs.size());
  for (const FieldName field : rubric.needs) candidates.push_back({.field = field});
  std::size_t sent = 0;
  // By some case. In the others an empty list will do, since a retrieval may find nothing.
  std::vector<FieldName> filled;
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    if (judged && !judged(position)) continue;
    const std::optional<CaseText> text = dataset.at(position).text;
    if (!text) continue;
    ++sent;
    for (MissingField& missing : candidates) {
      const Field* field = text->find(missing.field);
      if (!field && missing.cases++ == 0) missing.first = position;
      if (field && !contains(filled, missing.field) && !field->says_nothing())
        filled.push_back(missing.field);
    }
  }
  for (MissingField& missing : candidates) {
    missing.everywhere = sent > 0 && !contains(filled, missing.field);
    if (missing.cases > 0 || missing.everywhere) return missing;
  }
  return std::nullopt;
}

void require_needs(const Imported& file, std::span<const MetricConfig> metrics, const CaseFilter& judged) {
  std::vector<FieldName> met;  // so that many metrics cost few readings of the cases
  for (const MetricConfig& metric : metrics) {
    if (metric.check) require_needs_of_check(file, metric);
    const std::vector<FieldName>& needs = metric.rubric.needs;
    if (std::ranges::all_of(needs, [&](FieldName field) { return contains(met, field); })) continue;
    const std::optional<MissingField> missing =
        find_missing_field(file.dataset, metric.rubric, [&](std::size_t position) {
          return (!judged || judged(position)) &&
                 (metric.where.empty() || matches(metric.where, file.dataset.facts_of(position)));
        });
    if (metric.where.empty()) met.insert(met.end(), needs.begin(), needs.end());
    if (!missing) continue;
    Place place = file.dataset.place(missing->first);
    if (missing->everywhere) place.line = 0;
    throw SetupError(
        place, fmt::format("{}, which the {}{} of {} needs. {}", missing->sentence(), name_of(metric.grader),
                           metric.grader == GraderName::rubric ? "" : " grader", metric.name,
                           advice_for(*missing, file.reading, metric)));
  }
}

}  // namespace assize
