// Files of labels, merged so that each case has one label. The order of files and rows decides no label.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "import/label_file.hpp"
#include "import/opinions.hpp"
#include "project/case_keys.hpp"

namespace assize {

struct Note {
  std::string labeller;
  std::string text;

  bool operator==(const Note&) const = default;
};

// All the labelled rows that have one case's texts, whatever their ids.
struct LabelledCase : Consensus {
  LabelEntry entry;  // the first; withheld if any of them is
  std::string key;   // as StudyCase::key
  std::vector<Statement> said;
  std::vector<CaseKeys> row_keys;
  bool drawn = false;       // by a sample or a review
  std::vector<Note> notes;  // none for a withheld case, since they may quote it
  std::set<std::string> models;

  // Works out the consensus from `said`.
  void weigh(double pass_score);
};

// Those that were taken out before merging, since they cannot be in a study.
struct SkippedRows {
  std::size_t reviewed = 0;   // a review drew them, by the judge's verdict
  std::size_t elsewhere = 0;  // the metric's `where` does not match them
  std::size_t examples = 0;   // of the rubric
};

struct StudyLabels {
  std::vector<LabelledCase> cases;  // in the order of their first rows
  Shape shape = Shape::single;
  std::size_t rows = 0;
  std::size_t unlabelled = 0;  // rows whose case has no label in any file
  SkippedRows skipped;
};

// Throws SetupError if two labelled rows of one drawn case differ in their texts.
void require_drawn_texts(std::span<const LabelFile> files, const MetricConfig& metric);

// Throws SetupError for a label that cannot be read, and where pairs and single outputs are mixed.
StudyLabels merge_by_text(std::span<const LabelFile> files, const MetricConfig& metric);

struct DrawnRow {
  LabelEntry entry;
  std::map<std::string, double> labels;  // by metric
};

// The rows of a draw, such as an audit's: one for each id, with the majority's label for each of `metrics`.
// Copies under other ids stay apart, since each was drawn. Throws SetupError for a tie.
std::vector<DrawnRow> merge_draw(std::span<const LabelFile> files, std::span<const MetricConfig> metrics);

}  // namespace assize
