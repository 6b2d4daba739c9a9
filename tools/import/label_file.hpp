// One file of people's labels, row by row. Ids may repeat.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/import.hpp"
#include "project/case_keys.hpp"
#include "support/spool.hpp"

namespace assize {

// A CaseEntry whose text waits in a Spool, since labels are held all at once.
class LabelEntry : public CaseFacts {
 public:
  LabelEntry() = default;
  LabelEntry(CaseEntry entry, std::shared_ptr<Spool> texts);

  CaseText text() const { return unpack<CaseText>(texts_->read(offset_)); }
  CaseEntry whole() const {
    return {static_cast<const CaseFacts&>(*this), text(), group_name, sample, labels, line, file};
  }
  Place place() const { return {file, line}; }

  Shape shape = Shape::single;
  CaseKeys keys;
  std::string group_name;
  std::string sample;
  std::vector<Label> labels;
  std::size_t line = 0;
  std::string file;

 private:
  std::shared_ptr<Spool> texts_;
  Spool::Offset offset_ = 0;
};

struct LabelRow {
  LabelEntry entry;
  std::string labeller;
  std::string note;
  std::string at;                   // as Statement::at
  std::vector<std::string> reused;  // each a reuse_note
  std::string key;                  // as StudyCase::key
};

// The same for copies, whatever their ids, their files' formats and the case and spacing of their inputs.
std::string study_key(const CaseText& text);

// The word that a labeller would write for this label.
std::string_view label_word(double label, const MetricConfig& metric, Shape shape);

// An item of the `reused` cell. It holds the label, so that a person's correction is not taken for a copy.
std::string reuse_note(double label, const MetricConfig& metric, Shape shape);

struct LabelFile {
  std::vector<LabelRow> rows;
  std::map<std::string, SetupError> faults;  // by Label::metric
  FileReading reading;

  // The row's label for `metric`, or else its label for all metrics. Throws SetupError if those are faulty.
  std::optional<double> label(const LabelRow& row, std::string_view metric) const;
};

// Throws SetupError for a fault. The file may have no rows.
LabelFile import_labels(const std::filesystem::path& file, const Pieces& content, DatasetConfig config,
                        Observer& observer);

}  // namespace assize
