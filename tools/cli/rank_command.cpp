#include <algorithm>

#include "analysis/ranking.hpp"
#include "analysis/run_history.hpp"
#include "cli/commands.hpp"
#include "cli/named_paths.hpp"
#include "cli/page_path.hpp"
#include "console/log.hpp"
#include "core/lookup.hpp"
#include "import/draw_token.hpp"
#include "inputs/label_files.hpp"
#include "reports/pages.hpp"
#include "reports/ranking_report.hpp"

namespace assize {
namespace {

// A review's rows were chosen by the judge's verdict, so they would bias the order.
std::optional<PeoplesOrder> order_by_labels(std::span<const LabelFile> files, const MetricRanking& judged) {
  std::vector<std::pair<CaseEntry, double>> labels;
  for (const LabelFile& file : files) {
    for (const LabelRow& row : file.rows) {
      if (is_review_mark(row.entry.sample) || !matches(judged.metric.where, {.tags = row.entry.tags}))
        continue;
      if (const std::optional<double> label = file.label(row, judged.metric.name))
        labels.emplace_back(row.entry.whole(), *label);
    }
  }
  return peoples_order(labels, judged);
}

void add_named_labels(std::span<MetricRanking> rankings, const CommonOptions& common,
                      std::span<const fs::path> paths) {
  DatasetConfig config = load_project_if_any(common).value_or(Project()).dataset;
  for (const MetricRanking& ranking : rankings) {
    for (const auto& [column, values] : ranking.metric.where) {
      if (!contains(config.tags, column)) config.tags.push_back(column);
    }
  }
  const std::vector<LabelFile> files = read_label_files(paths, config);
  for (MetricRanking& ranking : rankings) ranking.people = order_by_labels(files, ranking);
  if (std::ranges::any_of(rankings, [](const MetricRanking& one) { return one.people.has_value(); })) return;
  throw SetupError(
      {paths_in_words(paths)},
      "these labels compare no two candidates. They need a `label`, cases of the runs' kind, and "
      "`model_a` and `model_b`, or `model` and inputs that several models answered.");
}

// Only for pairs: a study's single outputs are often chosen for their failures. Ranking needs only the runs,
// so an error in the project is a warning.
void add_metrics_labels(std::span<MetricRanking> rankings, const CommonOptions& common) try {
  if (!find_by(rankings, Shape::pair, &MetricRanking::shape)) return;
  const std::optional<Project> project = load_project_if_any(common);
  if (!project) return;
  for (MetricRanking& ranking : rankings) {
    const MetricConfig* metric = find_by(project->metrics, ranking.metric.name, &MetricConfig::name);
    if (metric && ranking.shape == Shape::pair)
      ranking.people = order_by_labels(read_label_files(*metric, project->dataset), ranking);
  }
} catch (const SetupError& fault) {
  log::warn(std::string("people's labels are not ranked: ") + fault.what());
}

}  // namespace

Exit rank_command(const CommonOptions& common, const RankOptions& options) {
  const std::vector<MergedRun> runs = named_runs(distinct_paths(run_folders_in(options.runs)));
  const fs::path page = page_path(common, options.out, "ranking.html");

  std::vector<MetricRanking> rankings =
      rank_runs(runs, {options.by_run, options.by_id, Project{.file = common.config}.calibration_folder()});
  if (options.labels.empty()) {
    add_metrics_labels(rankings, common);
  } else {
    add_named_labels(rankings, common, options.labels);
  }
  const json::Value document = ranking_document(rankings);
  write_file(page, render_page(Page::ranking, document));

  const Terminal terminal = Terminal::standard_output();
  print(common.json ? json::dump_pretty(document)
                    : ranking_text(rankings, terminal) + terminal.paragraph("Page: " + page.string()));
  return Exit::success;
}

}  // namespace assize
