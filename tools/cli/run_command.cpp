#include <algorithm>
#include <future>

#include "adapters/start_judges.hpp"
#include "analysis/useful_votes.hpp"
#include "cli/commands.hpp"
#include "cli/publish.hpp"
#include "cli/spending.hpp"
#include "core/lookup.hpp"
#include "engine/run.hpp"
#include "import/jq_filter.hpp"
#include "inputs/case_files.hpp"
#include "inputs/needs.hpp"
#include "inputs/selection.hpp"
#include "runs/state_folder.hpp"
#include "studies/control_cases.hpp"
#include "warnings/heuristics.hpp"
#include "warnings/injection.hpp"

namespace assize {

Exit run_command(const CommonOptions& common, const RunOptions& options) {
  RunFolderWriter folder = claim_folder(common, options.decision);
  if (options.limit == 0U) throw SetupError("--limit is a number of cases, at least 1.");
  if (options.early_stop && options.spending.batch)
    throw SetupError("--early-stop needs each result before it asks for more, so it cannot go with --batch.");
  Project project = load_project(common.config);
  const std::vector<MetricConfig> metrics = metrics_named(project, options.metrics);
  // Reading a small dataset, compiling the rules and starting a worker each take milliseconds, so they
  // overlap.
  auto compiling = std::async([&] {
    if (!std::ranges::all_of(metrics, [](const MetricConfig& one) { return one.check.has_value(); }))
      compile_injection_rules();
  });

  auto reading = std::async([&] {
    Imported file = import_file(data_file(project, common.data), project.dataset);
    require_selections(file, project.dataset, metrics);
    require_needs(file, metrics);
    return std::move(file.dataset);
  });
  // It outlives the judging, so that its workers wind down while the reports are written.
  Judges judges = [&] {
    const auto held = hold_environment();
    return start_judges(project, metrics, within_budget(options.spending));
  }();
  const Dataset dataset = reading.get();
  compiling.get();
  require_useful_votes(judges, metrics, dataset.facts().shape);

  const WholeCases cases(dataset);
  const auto each_case = [&](const auto& visit) {
    for (std::size_t position = 0; position < dataset.size(); ++position) visit(dataset.facts_of(position));
  };
  const Decision decision = prepare_decision(project, options.decision, dataset.facts(), each_case, cases);
  decision.check_audit(dataset);
  // A gate that --metric leaves out stays, so that it is blocked.
  std::erase_if(project.metrics, [&](const MetricConfig& metric) {
    const Record* record = decision.record(metric.name);
    return !find_by(metrics, metric.name, &MetricConfig::name) && !metric.required &&
           !(record && record->is_gate());
  });

  const auto batcher = start_batches(judges, common, options.spending, Batcher::Collections::share_replies);
  const Run run(dataset, judges, decision,
                {metrics, options.limit, writable_store(project, common.store), options.refresh,
                 options.early_stop, options.shard.value_or(Shard()), heuristic_warnings(project),
                 std::bind_front(find_controls, std::cref(project.dataset)), batcher.get()});
  const Verdict verdict = publish(
      project, decision, run.facts(), std::bind_front(&Run::each_row, &run),
      [&](std::size_t position, std::uint64_t) { return text_line(dataset.at(position)); }, cases, folder,
      common.json);
  if (batcher) batcher->forget_used_replies();

  // A shard's job is to collect; `assize verdict` decides once all are in.
  const auto scored = [](const MetricVerdict& metric) { return metric.tally.scored() > 0; };
  return !run.facts().whole() && std::ranges::any_of(verdict.metrics, scored) ? Exit::success
                                                                              : exit_for(verdict.outcome);
}

}  // namespace assize
