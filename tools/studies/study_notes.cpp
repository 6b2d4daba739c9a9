#include "studies/study_notes.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <set>

#include "console/figures.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t longest_note = 2000;

// In a pair, by how much A is the longer.
double words_in(const Case& subject) {
  if (!subject.text) return 0;
  const auto words = [](const Field& field) { return static_cast<double>(count_words(field.text)); };
  const Field* second = subject.text->find(FieldName::output_b);
  return words(subject.text->output()) - (second ? words(*second) : 0);
}

Remarks remarks_on(const LabelledCase& subject) {
  Remarks remarks{.id = subject.entry.id, .text = subject.entry.text()};
  remarks.notes.reserve(subject.notes.size());
  for (const Note& note : subject.notes)
    remarks.notes.emplace_back(note.labeller, shortened(note.text, longest_note));
  return remarks;
}

}  // namespace

void StudyNotes::add(std::size_t run, const Row& row) {
  const std::size_t position = row.subject.position;
  if (const Unscored* unscored = row.evidence.unscored()) {
    return failures_.offer({position, run}, [&] {
      return fmt::format("{}, is {}: {}", row.subject.id, row.evidence.status(),
                         shortened(unscored->reason, 300));
    });
  }
  if (run > 0) return;
  const Score& score = *row.evidence.score();
  const double label = cases_.cases[position].label;
  if (row.evidence.in_doubt()) {
    ++in_doubt_;
  } else if (disagree(label, score.value, pass_score_, cases_.dataset.facts().shape)) {
    disagreements_[{-std::abs(score.value - label), position}] = {
        row.subject.id,  cases_.cases[position].key,      label, score.value,
        score.rationale, cases_.dataset.at(position).text};
  }
}

StudyReport report_on_study(CalibrationResult result, const StudyLabels& labels) {
  StudyReport report{.agreement = result.agreement,
                     .figures = figures_of(result.record.study),
                     .labellers = labellers_of(result.record.study),
                     .lane = result.lane,
                     .unlabelled = labels.unlabelled,
                     .reviewed = labels.skipped.reviewed,
                     .elsewhere = labels.skipped.elsewhere,
                     .examples = labels.skipped.examples,
                     .lost_calls = result.lost_calls};
  std::set<std::string_view> disputed;
  for (const Dispute& dispute : report.labellers.disputes) disputed.insert(dispute.subject.key);
  for (const LabelledCase& subject : labels.cases) {
    (subject.label ? report.repeated : report.tied) += subject.row_keys.size() - (subject.label ? 1 : 0);
    if (!subject.entry.withheld && (!subject.notes.empty() || disputed.contains(subject.key)))
      report.remarks.emplace(subject.key, remarks_on(subject));
  }
  report.record = std::move(result.record);
  if (result.file) report.record_file = repaired_utf8(result.file->string());
  return report;
}

StudyReport StudyNotes::report_on(CalibrationResult result, const StudyLabels& labels) const {
  StudyReport report = report_on_study(std::move(result), labels);
  report.in_doubt = in_doubt_;
  report.first_failure = join(failures_.items(), "");
  report.disagreements.reserve(disagreements_.size());
  for (const auto& [order, one] : disagreements_) report.disagreements.push_back(one);
  const Study& study = report.record.study;
  if (std::ranges::equal(study.cases, cases_.cases, {}, &StudyCase::key, &StudyCase::key))
    report.length_bias = length_bias(study);
  return report;
}

std::optional<double> StudyNotes::length_bias(const Study& study) const {
  std::vector<double> lengths;
  std::vector<double> excesses;
  for (std::size_t i = 0; i < cases_.cases.size(); ++i) {
    const StudyCase& subject = study.cases[i];
    if (!subject.values.front()) continue;
    lengths.push_back(words_in(cases_.dataset.at(i)));
    excesses.push_back(*subject.values.front() - subject.label);
  }
  return spearman(lengths, excesses);
}

}  // namespace assize
