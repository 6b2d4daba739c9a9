#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "cli/commands.hpp"
#include "console/terminal.hpp"
#include "core/tally.hpp"
#include "import/draw_token.hpp"
#include "inputs/case_files.hpp"
#include "labelling/reused_labels.hpp"
#include "labelling/sample.hpp"
#include "records/records.hpp"
#include "reports/labelling_file.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Without --metric, a page asks about each metric that has a judge, while a table has one `label` for all.
std::vector<LabelColumn> label_columns(const Project& project, const SampleOptions& options,
                                       LabellingFormat format) {
  std::vector<const MetricConfig*> metrics;
  for (const std::string& name : options.metrics) {
    const MetricConfig* metric = &metric_named(project, name);
    if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
  }
  if (metrics.empty() && (format == LabellingFormat::html || project.metrics.size() == 1)) {
    for (const MetricConfig& metric : project.metrics) {
      if (!metric.judge.empty()) metrics.push_back(&metric);
    }
  }
  return metrics.empty() ? std::vector<LabelColumn>{{"label"}} : label_columns_for(project, metrics);
}

// A new study would void the approval, so labels are added to one that is there.
std::string uses_of_labels(const Project& project, std::span<const LabelColumn> labels,
                           const std::string& file) {
  const MetricConfig* only = labels.size() == 1 ? labels[0].metric : nullptr;
  const bool studied = std::ranges::any_of(project.metrics, [&](const MetricConfig& metric) {
    return (!only || only == &metric) && !metric.check &&
           present(record_path(project.calibration_folder(), metric.name));
  });
  return fmt::format("`assize calibrate {0} {1} {2}` {3}, or `assize run --audit {2}` checks this release.",
                     only ? only->name : "METRIC", studied ? "--add" : "--labels", file,
                     studied ? "adds them to the study" : "measures the judge");
}

std::string summary(const Project& project, const DrawnSample& drawn, const DatasetFacts& dataset,
                    std::span<const LabelColumn> labels, const SampleOptions& options,
                    LabellingFormat format) {
  const std::size_t size = drawn.draw.size;
  const bool page = format == LabellingFormat::html;
  std::vector<std::string> lines{fmt::format("Drew {} of the {} in {} at random, into {}.", with_commas(size),
                                             counted(dataset.cases, "case"), dataset.name,
                                             options.out.string())};
  if (size < options.size) {
    lines.push_back(fmt::format("That is all that can be drawn, and fewer than the {} asked for.",
                                with_commas(options.size)));
  }
  if (drawn.withheld > 0) {
    lines.push_back(fmt::format("The data policy kept {} out of the draw.", counted(drawn.withheld, "case")));
  }
  if (drawn.no_output > 0)
    lines.push_back(fmt::format("Not drawn: {} with no output.", counted(drawn.no_output, "case")));
  if (drawn.known > 0) {
    lines.push_back(fmt::format("People have labelled {} of them already, so those labels are filled in.",
                                with_commas(drawn.known)));
  }
  if (size < least_audited_cases) {
    lines.push_back(fmt::format("A calibration or an audit needs at least {} labels.", least_audited_cases));
  }
  lines.push_back(how_to_label(format, labels, dataset.shape));
  lines.push_back("Then " + uses_of_labels(project, labels, page ? "FILE" : options.out.string()));
  const Terminal terminal = Terminal::standard_output();
  std::string text;
  for (const std::string& line : lines) text += terminal.paragraph(line);
  return text;
}

std::string summary_json(const DrawnSample& drawn, const DatasetFacts& dataset,
                         const SampleOptions& options) {
  return json::dump_pretty(json::Object{{"format", 1},
                                        {"file", repaired_utf8(options.out.string())},
                                        {"sample", token_of(drawn.draw)},
                                        {"size", drawn.draw.size},
                                        {"cases", dataset.cases},
                                        {"withheld", drawn.withheld},
                                        {"known", drawn.known}});
}

}  // namespace

Exit sample_command(const CommonOptions& common, const SampleOptions& options) {
  const LabellingFormat format = format_of_new_labelling_file(options.out);
  if (options.size == 0) throw SetupError("--size must be at least 1.");
  const Project project = load_project(common.config);
  const std::vector<LabelColumn> labels = label_columns(project, options, format);
  const Dataset dataset = read_dataset(data_file(project, common.data), project.dataset);
  const ReusedLabels reused =
      options.ask_again ? ReusedLabels() : ReusedLabels(project, options.review, dataset);
  DrawnSample drawn = draw_sample(dataset, options.size);
  if (drawn.positions.empty()) {
    throw SetupError({project.file.string()},
                     "the data policy withholds every case, so none can be drawn. If they may be shown to a "
                     "judge and to labellers, set data_policy = \"permitted\" under [dataset].");
  }

  if (format == LabellingFormat::xlsx) refuse_texts_beyond_a_cell(dataset);

  const auto case_at = [&](std::size_t index) {
    CaseToLabel row = to_label(dataset.at(drawn.positions[index]), labels);
    reused.fill_in(row, labels);
    return row;
  };
  std::size_t asked = 0;
  for (std::size_t index = 0; index < drawn.positions.size(); ++index) {
    const CaseToLabel row = case_at(index);
    if (row.skip_for.size() + row.known.size() < labels.size()) {
      ++asked;
    } else if (!row.known.empty()) {
      ++drawn.known;
    }
  }
  if (asked == 0 && drawn.known > 0 && format == LabellingFormat::html) {
    throw SetupError(
        "people have labelled every drawn case, so a page would ask nothing. Draw into a .jsonl file, "
        "which comes filled in, or pass --ask-again for further opinions.");
  }
  if (asked + drawn.known == 0) {
    throw SetupError({project.file.string()},
                     "no drawn case matches the metric's `where`. Raise --size, or correct `where`.");
  }
  write_for_labelling(options.out, {.mark = token_of(drawn.draw),
                                    .labels = labels,
                                    .size = drawn.positions.size(),
                                    .case_at = case_at,
                                    .next_step = uses_of_labels(project, labels, "FILE")});

  print(common.json ? summary_json(drawn, dataset.facts(), options)
                    : summary(project, drawn, dataset.facts(), labels, options, format));
  return Exit::success;
}

}  // namespace assize
