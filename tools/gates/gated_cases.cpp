#include "gates/gated_cases.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "analysis/planning.hpp"
#include "config/project_file.hpp"
#include "console/log.hpp"
#include "console/refusal.hpp"
#include "core/authority.hpp"
#include "core/lookup.hpp"
#include "engine/survey.hpp"
#include "inputs/case_files.hpp"
#include "reports/advice_authority.hpp"
#include "reports/advice_cases.hpp"
#include "reports/advice_slices.hpp"

namespace assize {
namespace {

// Warns now if the next run on this dataset would be blocked.
void warn_of_unlike_cases(const Record& record, MetricFacts today, const DatasetFacts& dataset,
                          const Survey& cases) {
  today.study = record.study.id;
  const MetricVerdict at_best =
      verdict_at_best({{.name = record.metric, .facts = today, .survey = cases}, &record});
  const auto warn = [](const Advice& advice) {
    log::warn(fmt::format("a run on this dataset will be blocked. {} {}", advice.finding, advice.step));
  };
  if (at_best.has(Reason::dataset_changed)) warn(on_dataset(at_best));
  if (at_best.has(Reason::audit_required)) warn(on_audit(at_best, {.dataset = dataset}));
}

// A slice of a few cases may be absent from the next sample by chance, so only larger ones are required.
std::vector<Slice> slices_to_keep(const Survey& cases, const Terms& terms) {
  constexpr std::size_t least_cases = 5;
  std::vector<Slice> kept;
  for (const std::string& column : terms.each_slice) {
    const auto is_named = [&](const Slice& slice) { return slice.column == column && !slice.value.empty(); };
    if (std::ranges::none_of(cases.slices, is_named))
      throw Refusal(fmt::format("no case has a value in `{}`, so --each-slice would hold nothing.", column));
    std::ranges::copy_if(cases.slices, std::back_inserter(kept),
                         [&](const Slice& slice) { return is_named(slice) && slice.cases >= least_cases; });
  }
  return kept;
}

// Approving again without the dataset must not drop what the last approval required of a run.
void keep_dataset_of(const Approval& earlier, Approval& approval) {
  approval.cases = earlier.cases;
  approval.groups = earlier.groups;
  approval.models = earlier.models;
  approval.must_pass = earlier.must_pass;
  std::ranges::copy_if(earlier.slices, std::back_inserter(approval.slices),
                       [&](const Slice& slice) { return contains(approval.terms.each_slice, slice.column); });
}

}  // namespace

void describe_gated_cases(ApprovalReport& report, const MetricFacts& today, const Project& project,
                          const std::optional<fs::path>& data, const std::optional<Approval>& earlier) {
  constexpr std::size_t least_percent_kept = 95;
  Approval& approval = *report.record.approval;
  std::optional<std::size_t>& min_cases = approval.terms.min_cases;
  approval.where = today.where;
  try {
    const Dataset dataset = read_dataset(data_file(project, data), project.dataset);
    const Survey cases = survey(dataset, project.dataset, today.where);
    if (cases.cases == 0)
      throw Refusal(
          fmt::format("{} has no cases to gate: none has {}.", today.name, conditions_of(today.where)));
    if (dataset.facts().shape != report.record.study.shape) {
      log::warn(
          "one of the dataset and the study holds pairs and the other does not, so the gate will be stale on "
          "this dataset.");
    }
    approval.cases = report.cases = cases.cases;
    approval.groups = cases.groups;
    approval.models = cases.profile.models;
    approval.must_pass = cases.must_pass;
    approval.slices = slices_to_keep(cases, approval.terms);
    report.case_weight = cases.case_weight;
    if (!min_cases) min_cases = (report.cases * least_percent_kept + 99) / 100;
    report.errors = authority_of(&report.record, today, {}, &cases).study;
    warn_of_unlike_cases(report.record, today, dataset.facts(), cases);
  } catch (const SetupError& error) {
    if (data) throw;
    if (!min_cases) {
      throw SetupError(
          fmt::format("a gate must know how many cases a run should have. Name the dataset with --data FILE, "
                      "or give --min-cases N. {}",
                      error.what()));
    }
    log::warn(fmt::format("the forecast is for a dataset of just --min-cases: {}", error.what()));
    report.cases = *min_cases;
    if (earlier && earlier->where == today.where) keep_dataset_of(*earlier, approval);
  }
}

}  // namespace assize
