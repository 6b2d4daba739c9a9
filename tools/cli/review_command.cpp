#include <fmt/core.h>
#include <algorithm>

#include "analysis/open_run.hpp"
#include "cli/commands.hpp"
#include "console/refusal.hpp"
#include "console/terminal.hpp"
#include "core/lookup.hpp"
#include "labelling/known_labels.hpp"
#include "labelling/review_sheet.hpp"
#include "reports/labelling_file.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Today's project, if it exists and has the run's metrics. It adds their rubrics and their `labels`.
std::optional<Project> project_of_run(const CommonOptions& common, const json::Value& verdict) {
  if (!present(common.config)) return std::nullopt;
  Project project = load_project(common.config);
  const auto fits = [&](const json::Member& metric) {
    return metric.value["review"].is_null() || find_by(project.metrics, metric.key, &MetricConfig::name);
  };
  return std::ranges::all_of(verdict.at("metrics").as_object(), fits) ? std::optional(std::move(project))
                                                                      : std::nullopt;
}

// Enough of a project to name the columns of a table.
Project project_with_names_only(const json::Value& verdict) {
  Project project;
  project.dataset.policy = DataPolicy::permitted;
  for (const json::Member& metric : verdict.at("metrics").as_object())
    project.metrics.push_back({.name = metric.key});
  return project;
}

[[noreturn]] void refuse_to_review(const RunFolder& run, const json::Value& verdict) {
  if (!run.facts().whole()) {
    throw SetupError({run.path().string()},
                     "this is only part of a run. Merge the shards with `assize verdict RUN... --out "
                     "FOLDER`, and review that folder.");
  }
  if (!verdict.find("to_review")) {
    throw SetupError({run.path().string()},
                     "an earlier version of Assize wrote this run, and kept no whole texts. Repeat `assize "
                     "run`, which asks "
                     "the judge only for what the store lacks.");
  }
  const json::Value& next = verdict["next_step"];
  throw Refusal(
      fmt::format("the run's verdict is `{}`, and it has no gate that a review could take to a pass.{}",
                  verdict.at("verdict").as_string(), next.is_null() ? "" : " " + next.as_string()));
}

// What the run asked for, less what people have labelled since.
ReviewSheet still_to_review(const RunFolder& run, const json::Value& verdict, const Project& project,
                            bool has_rubrics) {
  const WholeCases cases({&run, 1}, project.dataset.policy);
  std::map<std::string, Case> by_id;
  cases.each([&](const Case& subject) { by_id.emplace(subject.facts.id, subject); });
  std::map<std::string, std::uint64_t> judged;  // text_keys, by id
  run.each_row([&](const Row& row) {
    if (by_id.contains(row.subject.id)) judged[row.subject.id] = row.subject.text_key;
  });
  std::erase_if(by_id, [&](const auto& entry) { return judged[entry.first] != entry.second.facts.text_key; });

  // With no case kept, the first that is wanted is refused below.
  const ReviewMark drawn = by_id.empty()
                               ? ReviewMark()
                               : ReviewMark::read(cases.mark(), {(run.path() / reviewable_file).string()});
  ReviewSheet review(project,
                     has_rubrics ? ReviewMark::of(project, run.facts().dataset, drawn.seed()) : drawn);
  const KnownLabels labels(project, {});
  for (const MetricConfig& metric : project.metrics) {
    const json::Value& ids = verdict.at("metrics")[metric.name]["review"]["to_review"];
    if (ids.is_null()) continue;
    OutputLabels known = labels.labels(metric, cases);
    for (const json::Value& id : ids.as_array()) {
      const auto found = by_id.find(id.as_string());
      if (found == by_id.end()) {
        throw SetupError(
            {(run.path() / reviewable_file).string()},
            fmt::format(
                "the case \"{}\" is missing or was edited, or the data policy now withholds it. Copy the run "
                "folder whole, or repeat `assize run`.",
                shortened(id.as_string(), 60)));
      }
      if (!known[found->second.facts.text_key].label) review.ask(found->second, metric.name);
    }
  }
  return review;
}

std::string review_summary(const LabellingSheet& sheet, const ReviewOptions& options,
                           LabellingFormat format) {
  const bool page = format == LabellingFormat::html;
  const Terminal terminal = Terminal::standard_output();
  return terminal.paragraph(
             fmt::format("Wrote {} to review into {}. Give it to someone who has not seen the run's scores.",
                         counted(sheet.size, "case"), options.out.string())) +
         terminal.paragraph(how_to_label(format, sheet.labels, sheet.shape())) +
         terminal.paragraph(
             fmt::format("Then `assize verdict {} --review {}`, with the run's other flags and a --review "
                         "for each earlier file of this review, decides the release.",
                         options.run.string(), page ? "FILE" : options.out.string()));
}

}  // namespace

Exit review_command(const CommonOptions& common, const ReviewOptions& options) {
  const LabellingFormat format = format_of_new_labelling_file(options.out);
  const RunFolder run = open_run(options.run);
  const json::Value verdict = json::parse(read_file(run.path() / verdict_file));
  if (verdict["to_review"].is_null()) refuse_to_review(run, verdict);

  const std::optional<Project> today = project_of_run(common, verdict);
  const Project project = today ? *today : project_with_names_only(verdict);
  const ReviewSheet review = still_to_review(run, verdict, project, today.has_value());
  if (review.size() == 0) {
    throw Refusal(
        fmt::format("people have labelled every case since the run. Decide with `assize verdict {}`.",
                    options.run.string()));
  }
  const LabellingSheet sheet = review.sheet();
  if (format == LabellingFormat::html && !today) {
    write_file(options.out, read_file(run.path() / review_page_file));  // it has the rubrics
  } else {
    write_for_labelling(options.out, sheet);
  }

  const json::Value document = json::Object{{"format", 1},
                                            {"file", repaired_utf8(options.out.string())},
                                            {"sample", sheet.mark},
                                            {"size", sheet.size}};
  print(common.json ? json::dump_pretty(document) : review_summary(sheet, options, format));
  return Exit::success;
}

}  // namespace assize
