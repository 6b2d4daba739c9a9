// What `calibrate` shows of a study.
#pragma once

#include <assize/json.hpp>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/labellers.hpp"
#include "analysis/study_figures.hpp"
#include "console/terminal.hpp"
#include "core/agreement.hpp"
#include "project/case.hpp"

namespace assize {

// A case on which people and the judge `disagree`.
struct Disagreement {
  std::string id;
  std::string key;
  double label = 0;
  double value = 0;
  std::string rationale;
  std::optional<CaseText> text;
};

// What the files of labels say of a case that is disputed or has notes.
struct Remarks {
  std::string id;
  std::vector<std::pair<std::string, std::string>> notes;  // the labeller, and the text
  std::optional<CaseText> text;
};

// What `calibrate --add` did.
struct Additions {
  std::size_t cases = 0;      // that the judge was asked about
  std::size_t corrected = 0;  // known cases whose label changed
  std::size_t known = 0;      // the other known cases
};

// A study, with all that was seen on the way and does not belong in its record.
struct StudyReport {
  Record record;
  Agreement agreement;
  StudyFigures figures;
  Labellers labellers;
  StudySlices slices;
  std::map<std::string, Remarks> remarks;  // by StudyCase::key
  std::optional<Additions> additions;
  std::optional<std::string> labels_path;  // the metric's `labels`
  bool is_cascade = false;
  LaneFacts lane;
  std::size_t unlabelled = 0;  // rows that were left out
  std::size_t reviewed = 0;
  std::size_t elsewhere = 0;
  std::size_t examples = 0;
  std::size_t repeated = 0;  // rows that are copies of another, and count with it
  std::size_t tied = 0;      // rows that were left out because their copies' labels tie
  std::size_t in_doubt = 0;  // of the first run's unscored cases, those that had a doubtful score
  std::size_t lost_calls = 0;
  std::string first_failure;                // why the earliest case without a score has none
  std::vector<Disagreement> disagreements;  // among the cases that were asked, worst first
  std::optional<double> length_bias;  // the rank correlation of length with the judge's excess over the label
  std::optional<std::string> record_file;  // none when the study was invalid, and so not recorded
  std::string page_file;
  std::optional<std::string> ties_page;  // on which one more person can decide them

  bool admitted() const { return record_file && agreement.admitted(); }
};

// For --json and for the page.
json::Value study_document(const StudyReport& report);

std::string study_summary(const StudyReport& report, const Terminal& terminal);

}  // namespace assize
