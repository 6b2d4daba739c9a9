#include "studies/study_cases.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "config/rubric_examples.hpp"
#include "console/log.hpp"
#include "core/lookup.hpp"
#include "import/draw_token.hpp"
#include "inputs/label_files.hpp"
#include "inputs/needs.hpp"
#include "studies/selection_bias.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Skipping such a file would leave its sender thinking that it had counted.
void refuse_named_review(const LabelFile& file, std::span<const fs::path> named) {
  const auto is_reviewed = [](const LabelRow& row) { return is_review_mark(row.entry.sample); };
  if (file.rows.empty() || !std::ranges::all_of(file.rows, is_reviewed)) return;
  const std::string& name = file.rows.front().entry.file;
  if (!contains(named, fs::path(name))) return;
  throw SetupError({name},
                   "these are a review's labels. A review draws cases by the judge's verdict, so they would "
                   "distort the judge's error rates. Give them to `assize run --review`, and draw labels for "
                   "a study with `assize sample`.");
}

// A column that the file lacks rules out none of its rows. Gives the number dropped.
std::size_t drop_unmatched(LabelFile& file, Where where) {
  std::erase_if(where, [&](const Where::value_type& wanted) {
    return std::ranges::none_of(file.rows, [&](const LabelRow& row) {
      return find_by(row.entry.tags, wanted.first, &Tag::name) != nullptr;
    });
  });
  return std::erase_if(file.rows,
                       [&](const LabelRow& row) { return !matches(where, {.tags = row.entry.tags}); });
}

}  // namespace

StudyLabels study_labels_in(std::vector<LabelFile> files, const MetricConfig& metric) {
  SkippedRows skipped;
  std::size_t rows = 0;
  for (LabelFile& file : files) {
    rows += file.rows.size();
    skipped.reviewed +=
        std::erase_if(file.rows, [](const LabelRow& row) { return is_review_mark(row.entry.sample); });
  }
  require_drawn_texts(files, metric);
  skipped.reviewed += discount_partial_draws(files, metric);
  for (LabelFile& file : files) {
    skipped.elsewhere += drop_unmatched(file, metric.where);
    skipped.examples += std::erase_if(
        file.rows, [&](const LabelRow& row) { return has_example(metric.rubric, row.entry.text()); });
  }
  StudyLabels labels = merge_by_text(files, metric);
  labels.rows = rows;
  labels.skipped = skipped;
  return labels;
}

StudySource read_study_labels(std::span<const fs::path> paths, const Project& project,
                              const MetricConfig& metric) {
  if (paths.empty() && !metric.labels) {
    throw SetupError(
        {project.file.string()},
        fmt::format("no labels are named. Pass --labels FILE, or set `labels` under [metrics.{}].",
                    metric.name));
  }
  std::vector<LabelFile> files =
      paths.empty() ? read_label_files(metric, project.dataset) : read_label_files(paths, project.dataset);
  const Place place{paths.empty() ? metric.labels->string() : paths_in_words(paths)};
  if (files.empty()) {
    throw SetupError(place,
                     "there are no labels here yet. Draw cases with `assize sample`, label them and "
                     "put the file here, or pass --labels FILE.");
  }

  for (const LabelFile& file : files) refuse_named_review(file, paths);
  StudySource source{.reading = files.front().reading};
  source.labels = study_labels_in(std::move(files), metric);
  const StudyLabels& labels = source.labels;
  const auto say_skipped = [&](std::size_t rows, std::string_view why) {
    if (rows > 0)
      log::warn(fmt::format("skipped {} of {}: {}.", with_commas(rows), counted(labels.rows, "row"), why));
  };
  say_skipped(labels.skipped.reviewed,
              "a review drew them by the judge's verdict, so they cannot measure the judge");
  say_skipped(labels.skipped.examples, "the rubric shows them to the judge as examples");
  say_skipped(labels.skipped.elsewhere, "they do not match the metric's `where`");
  if (labels.cases.empty()) {
    throw SetupError(place, fmt::format("no case has a label. Give each a person's verdict, such as pass or "
                                        "fail, in a column named label or label_{}.",
                                        metric.name));
  }
  say_skipped(labels.unlabelled, "no label");
  return source;
}

StudyCase study_case_of(const LabelledCase& subject) {
  StudyCase kept{.id = subject.entry.id, .label = subject.label.value_or(0), .key = subject.key};
  if (subject.opinions.size() != 1 || !subject.opinions.front().labeller.empty())
    kept.opinions = subject.opinions;
  for (const Tag& tag : subject.entry.tags) kept.tags[tag.name].insert(tag.text);
  return kept;
}

Dataset dataset_of_labelled(std::span<const LabelledCase* const> cases) {
  DatasetBuilder builder("labels", DataPolicy::permitted);  // each row has been given the file's policy
  for (const LabelledCase* subject : cases) builder.add(subject->entry.whole());
  return std::move(builder).finish(DatasetBuilder::Ids::may_repeat);
}

StudyCases::StudyCases(std::span<const LabelledCase* const> cases, const FileReading& reading,
                       const MetricConfig& metric)
    : file_{dataset_of_labelled(cases), reading}, labelled_{file_.dataset} {
  require_needs(file_, {&metric, 1});
  for (const LabelledCase* subject : cases) {
    for (const std::string& model : subject->models) labelled_.models.emplace(labelled_.cases.size(), model);
    labelled_.cases.push_back(study_case_of(*subject));
  }
}

std::vector<const LabelledCase*> decided_cases(const StudyLabels& labels) {
  std::vector<const LabelledCase*> decided;
  for (const LabelledCase& subject : labels.cases) {
    if (subject.label) decided.push_back(&subject);
  }
  return decided;
}

void count_ties(CalibrationResult& result, const StudyLabels& labels) {
  for (const LabelledCase& subject : labels.cases) {
    if (!subject.label) result.record.study.tied.push_back(study_case_of(subject));
  }
  result.agreement = agreement_of(result.record.study);
}

}  // namespace assize
