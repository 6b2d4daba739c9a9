#include "analysis/open_run.hpp"
#include "cli/commands.hpp"
#include "cli/publish.hpp"
#include "engine/merged_run.hpp"
#include "reports/recorded_bills.hpp"

namespace assize {

Exit verdict_command(const CommonOptions& common, const VerdictOptions& options) {
  RunFolderWriter folder = claim_folder(common, options.decision, options.runs);
  const Project project = load_project(common.config);
  const MergedRun run(open_runs(options.runs));
  const auto each_row = [&](const std::function<void(const Row&)>& visit) {
    RecordedBills bills(options.runs);
    run.each_row([&](Row row) {
      row.paid = bills.next(row);
      visit(row);
    });
  };
  const auto each_case = [&](const auto& visit) {
    std::optional<std::size_t> last;
    run.each_row([&](const Row& row) {
      if (std::exchange(last, row.subject.position) != row.subject.position) visit(row.subject);
    });
  };
  const StoredTexts texts(run.parts(), std::vector(run.facts().dataset.cases, true));
  WholeCases cases(run.parts(), project.dataset.policy);
  cases.add_texts(each_case, std::bind_front(&StoredTexts::line_of, &texts));
  const Verdict verdict = publish(
      project, prepare_decision(project, options.decision, run.facts().dataset, each_case, cases),
      run.facts(), each_row, std::bind_front(&StoredTexts::line_of, &texts), cases, folder, common.json);
  return exit_for(verdict.outcome);
}

}  // namespace assize
