#include "labelling/known_labels.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <unordered_set>

#include "console/log.hpp"
#include "import/draw_token.hpp"
#include "inputs/label_files.hpp"
#include "labelling/review_mark.hpp"
#include "labelling/review_seed.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::string_view keep_as_labels =
    "To have its labels count wherever an output is the same, put the file in the metric's `labels`.";

Draw review_draw_of(const LabelEntry& entry) {
  const Place place{entry.file, entry.line};
  if (!is_review_mark(entry.sample)) {
    throw SetupError(
        place,
        fmt::format("this row's `sample` cell is not a review's. Give --review the rows that `assize review` "
                    "or review.html wrote, and --audit those of `assize sample`. {}",
                    keep_as_labels));
  }
  return ReviewMark::read(entry.sample, place).draw;
}

bool is_of_another_question(const LabelRow& row, std::string_view question) {
  return is_review_mark(row.entry.sample) && row.entry.sample.find(question) == std::string::npos;
}

// Takes out the rows of reviews that asked something else than the metric does today, and gives them.
std::vector<LabelFile> take_outdated(std::vector<LabelFile>& files, const MetricConfig& metric) {
  const auto is_outdated = [question = question_of(metric)](const LabelRow& row) {
    return is_of_another_question(row, question);
  };
  std::vector<LabelFile> outdated;
  outdated.reserve(files.size());
  for (LabelFile& file : files) {
    outdated.push_back({.faults = file.faults});
    std::ranges::copy_if(file.rows, std::back_inserter(outdated.back().rows), is_outdated);
    std::erase_if(file.rows, is_outdated);
  }
  return outdated;
}

OutputLabels labels_in(std::vector<LabelFile> files, const MetricConfig& metric, const WholeCases& cases) {
  OutputLabels by_text;
  OutputLabels by_content;
  const auto keep = [&](const LabelledCase& subject, const KnownLabel& known) {
    for (const CaseKeys& keys : subject.row_keys) by_text[keys.text] = by_content[keys.content] = known;
  };
  // Rewording a rubric must not clear an output that people failed, so that one is asked again.
  for (const LabelledCase& subject : merge_by_text(take_outdated(files, metric), metric).cases) {
    const bool passed = subject.label && passes(*subject.label, metric.pass_score);
    keep(subject, {.verdict = {.disputed = !passed}, .outdated = true});
  }
  for (const LabelledCase& subject : merge_by_text(files, metric).cases) {
    KnownLabel known{
        subject.label, {.disputed = !subject.label, .drawn = subject.drawn}, subject.contradiction};
    if (subject.label) known.verdict.passed = passes(*subject.label, metric.pass_score);
    keep(subject, known);
  }
  if (by_content.empty()) return {};
  cases.each([&](const Case& subject) {
    if (const auto found = by_content.find(subject.content_key); found != by_content.end())
      by_text[subject.facts.text_key] = found->second;
  });
  return by_text;
}

PeoplesVerdicts verdicts_on(const std::unordered_set<std::uint64_t>& outputs, const OutputLabels& labels,
                            const MetricConfig& metric) {
  PeoplesVerdicts verdicts;
  std::size_t outdated = 0;
  for (const auto& [key, known] : labels) {
    if (!outputs.contains(key)) continue;
    if (known.contradiction) throw SetupError(*known.contradiction);
    outdated += known.outdated ? 1 : 0;
    verdicts[key] = known.verdict;
  }
  if (outdated > 0) {
    log::warn(
        fmt::format("the review of {} does not count for {}: its `sample` cells do not show that it asked "
                    "today's rubric.",
                    counted(outdated, "output"), metric.name));
  }
  return verdicts;
}

}  // namespace

KnownLabels::KnownLabels(const Project& project, std::span<const fs::path> reviews)
    : project_(project), reviews_(read_label_files(reviews, project.dataset)) {
  if (reviews.empty()) return;
  bool labelled = false;
  bool current = false;
  for (const MetricConfig& metric : project.metrics) {
    const std::string question = question_of(metric);
    for (const LabelFile& file : reviews_) {
      for (const LabelRow& row : file.rows) {
        review_draw_of(row.entry);
        if (!file.label(row, metric.name)) continue;
        labelled = true;
        current |= !is_of_another_question(row, question);
      }
    }
  }
  if (current) return;
  throw SetupError({paths_in_words(reviews)},
                   labelled
                       ? "the rubric has changed since this review was drawn, so its labels answer another "
                         "question. Restore the rubric, or repeat `assize run` and review what it asks for."
                       : "no case of this review has a label. Fill in the empty label cells, or give "
                         "--review the file that the page downloads.");
}

void KnownLabels::check_reviews(const DatasetFacts& dataset, const EachCase& each_case) const {
  std::multimap<std::string_view, const LabelEntry*> unmet;  // by id
  for (const LabelFile& file : reviews_) {
    for (const LabelRow& row : file.rows) {
      if (!review_draw_of(row.entry).is_from(dataset)) {
        throw SetupError(
            {row.entry.file, row.entry.line},
            fmt::format(
                "this review was drawn from other cases than those of {}, or they have changed since. Decide "
                "on the run that it came from, with `assize verdict RUN --review FILE`. {}",
                dataset.name, keep_as_labels));
      }
      unmet.emplace(row.entry.id, &row.entry);
    }
  }
  if (unmet.empty()) return;

  std::size_t met = 0;
  each_case([&](const CaseFacts& subject) {
    ++met;
    while (const auto found = unmet.extract(subject.id)) {
      const LabelEntry& entry = *found.mapped();
      if (entry.keys.text == subject.text_key) continue;
      throw SetupError(
          {entry.file, entry.line},
          fmt::format(
              "the text of the case \"{}\" is not the one that was judged, so its label does not apply. "
              "Change only the labels; `assize review RUN --out FILE.xlsx` gives a spreadsheet that "
              "keeps its texts.",
              shortened(entry.id, 60)));
    }
  });
  if (met < dataset.cases || unmet.empty()) return;
  const LabelEntry& stray = *unmet.begin()->second;
  throw SetupError({stray.file, stray.line},
                   fmt::format("the run has no case \"{}\". Restore the ids as they were drawn.",
                               shortened(stray.id, 60)));
}

std::vector<LabelFile> KnownLabels::files_of(const MetricConfig& metric) const {
  const auto [kept, is_new] = kept_.try_emplace(metric.labels.value_or(fs::path()));
  if (is_new) kept->second = read_label_files(metric, project_.dataset);
  std::vector<LabelFile> files = kept->second;
  files.insert(files.end(), reviews_.begin(), reviews_.end());
  return files;
}

OutputLabels KnownLabels::labels(const MetricConfig& metric, const WholeCases& cases) const {
  return labels_in(files_of(metric), metric, cases);
}

KnownVerdicts KnownLabels::verdicts(std::span<const MetricConfig> gates, const DatasetFacts& dataset,
                                    const EachCase& each_case, const WholeCases& cases) const {
  EarlierDraws draws;
  std::vector<OutputLabels> by_gate;
  by_gate.reserve(gates.size());
  for (const MetricConfig& gate : gates) {
    std::vector<LabelFile> files = files_of(gate);
    draws.add(files, gate);
    by_gate.push_back(labels_in(std::move(files), gate, cases));
  }
  std::unordered_set<std::uint64_t> outputs;  // the labelled ones that the run has
  if (!std::ranges::all_of(by_gate, [](const OutputLabels& labels) { return labels.empty(); })) {
    each_case([&](const CaseFacts& subject) {
      for (const OutputLabels& labels : by_gate) {
        if (labels.contains(subject.text_key)) outputs.insert(subject.text_key);
      }
    });
  }
  KnownVerdicts known{.review_seed = draws.seed_for(dataset, outputs)};
  for (std::size_t i = 0; i < gates.size(); ++i) {
    known.by_metric[gates[i].name] = verdicts_on(outputs, by_gate[i], gates[i]);
    if (kept_.at(gates[i].labels.value_or(fs::path())).empty()) known.without_files.push_back(gates[i].name);
  }
  return known;
}

}  // namespace assize
