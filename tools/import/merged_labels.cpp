#include "import/merged_labels.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/lookup.hpp"
#include "import/draw_token.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string file_and_line(const LabelEntry& entry) { return fmt::format("{}:{}", entry.file, entry.line); }

void require_same_shape(const LabelEntry& entry, const LabelEntry& first) {
  if (entry.shape == first.shape) return;
  throw SetupError(entry.place(),
                   fmt::format("pairs and single outputs are mixed: this case is not like the one at {}. "
                               "Keep them apart.",
                               file_and_line(first)));
}

// A row with a label for the metric.
struct LabelledRow {
  const LabelRow* row;
  double label;
  bool reused;
  bool copy = false;  // of an unnamed opinion in another file

  bool is_unnamed() const { return row->labeller.empty() && !reused; }

  Statement statement() const {
    const LabelEntry& entry = row->entry;
    return {.opinion = {reused ? "" : row->labeller, label},
            .source = reused ? Statement::Source::reused : Statement::Source::given,
            .at = row->at,
            .review_row = is_review_mark(entry.sample) ? std::string(trim(entry.sample)) + entry.id : "",
            .place = entry.place()};
  }
};
using LabelledRows = std::vector<LabelledRow>;

LabelledRows labelled_rows_of(const LabelFile& file, const MetricConfig& metric) {
  LabelledRows rows;
  for (const LabelRow& row : file.rows) {
    if (const std::optional<double> label = file.label(row, metric.name))
      rows.push_back({&row, *label, contains(row.reused, reuse_note(*label, metric, row.entry.shape))});
  }
  return rows;
}

// A file whose unnamed labels are all in another is a copy or an earlier save of it, and no further person.
LabelledRows labelled_rows_of(std::span<const LabelFile> files, const MetricConfig& metric) {
  using Unnamed = std::vector<std::tuple<std::string_view, std::string_view, double>>;
  std::vector<LabelledRows> by_file;
  std::vector<Unnamed> unnamed(files.size());
  by_file.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const LabelledRow& one : by_file.emplace_back(labelled_rows_of(files[i], metric))) {
      if (one.is_unnamed()) unnamed[i].emplace_back(one.row->key, one.row->entry.id, one.label);
    }
    std::ranges::sort(unnamed[i]);
  }
  LabelledRows all;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const bool copy = std::ranges::any_of(unnamed, [&](const Unnamed& other) {
      return (other.size() > unnamed[i].size() || &other < &unnamed[i]) &&
             std::ranges::includes(other, unnamed[i]);
    });
    for (LabelledRow& one : by_file[i]) {
      one.copy = copy && one.is_unnamed();
      all.push_back(one);
    }
  }
  return all;
}

using Identity = std::function<std::string(const LabelRow&)>;

// For each `identity` of a row, the rows that have it, in the order of their first.
std::vector<LabelledRows> grouped_by(const Identity& identity, const LabelledRows& rows) {
  std::vector<LabelledRows> groups;
  std::unordered_map<std::string, std::size_t> numbers;
  for (const LabelledRow& one : rows) {
    require_same_shape(one.row->entry, rows.front().row->entry);
    const auto [found, is_new] = numbers.try_emplace(identity(*one.row), groups.size());
    (is_new ? groups.emplace_back() : groups[found->second]).push_back(one);
  }
  return groups;
}

LabelledCase case_of(const LabelledRows& rows, double pass_score) {
  LabelledCase subject{{}, rows.front().row->entry, rows.front().row->key};
  subject.said.reserve(rows.size());
  subject.row_keys.reserve(rows.size());
  for (const LabelledRow& one : rows) {
    const LabelEntry& entry = one.row->entry;
    if (!one.copy) subject.said.push_back(one.statement());
    subject.row_keys.push_back(entry.keys);
    subject.drawn |= !entry.sample.empty();
    subject.entry.withheld |= entry.withheld;
    if (subject.entry.tags.empty()) subject.entry.tags = entry.tags;
    for (const std::string* model : {&entry.model, &entry.model_b}) {
      if (!model->empty()) subject.models.insert(*model);
    }
  }
  subject.weigh(pass_score);
  return subject;
}

std::vector<LabelledCase> merge_by(const Identity& identity, std::span<const LabelFile> files,
                                   const MetricConfig& metric) {
  const std::vector<LabelledRows> groups = grouped_by(identity, labelled_rows_of(files, metric));
  std::vector<LabelledCase> cases;
  cases.reserve(groups.size());
  for (const LabelledRows& rows : groups) cases.push_back(case_of(rows, metric.pass_score));
  return cases;
}

std::string mark_and_id(const LabelEntry& entry) { return entry.sample + '\n' + entry.id; }

// A fault that a spreadsheet or a disagreement makes in one row is usually in many.
std::string and_likewise(std::span<const LabelEntry* const> entries) {
  constexpr std::size_t most_listed = 40;
  if (entries.size() == 1) return "";
  std::vector<std::string> lines;
  for (const LabelEntry* entry : entries.subspan(1)) {
    if (entry->file == entries.front()->file && lines.size() < most_listed)
      lines.push_back(std::to_string(entry->line));
  }
  return fmt::format(" The same holds for {}{}{}.", counted(entries.size() - 1, "more row"),
                     lines.empty() ? "" : ", in this file at ", join(lines, ", "));
}

// Or else one drawn case would count twice, and its labellers would never be seen to disagree.
void require_same_texts(std::span<const LabelRow* const> rows) {
  std::unordered_map<std::string, const LabelRow*> first_rows;
  std::vector<const LabelEntry*> rewritten;
  for (const LabelRow* row : rows) {
    if (first_rows.try_emplace(mark_and_id(row->entry), row).first->second->key != row->key)
      rewritten.push_back(&row->entry);
  }
  if (rewritten.empty()) return;
  const LabelEntry& entry = *rewritten.front();
  throw SetupError(
      entry.place(),
      fmt::format("the case \"{}\" has another text here than at {}.{} A spreadsheet may have rewritten "
                  "dates or numbers, which it does not do in a sample drawn as .xlsx. Restore the texts, or "
                  "delete these rows.",
                  shortened(entry.id, 60), file_and_line(first_rows.at(mark_and_id(entry))->entry),
                  and_likewise(rewritten)));
}

void require_agreement(std::span<const LabelledCase> cases, const MetricConfig& metric) {
  std::vector<const LabelEntry*> tied;
  for (const LabelledCase& subject : cases) {
    if (subject.contradiction) throw SetupError(*subject.contradiction);
    if (!subject.label) tied.push_back(&subject.entry);
  }
  if (tied.empty()) return;
  const Place& other =
      std::ranges::find_if(cases, std::logical_not(), &LabelledCase::label)->said.back().place;
  throw SetupError(
      tied.front()->place(),
      fmt::format("the labels of the case \"{}\" for {} tie: see also {}:{}.{} Leaving out the hard cases "
                  "would bias the result, so agree on a label, or add another person's.",
                  shortened(tied.front()->id, 60), metric.name, other.file, other.line, and_likewise(tied)));
}

}  // namespace

void LabelledCase::weigh(double pass_score) {
  static_cast<Consensus&>(*this) = consensus_of(said, pass_score, entry.shape);
}

void require_drawn_texts(std::span<const LabelFile> files, const MetricConfig& metric) {
  std::vector<const LabelRow*> drawn;
  for (const LabelFile& file : files) {
    for (const LabelRow& row : file.rows) {
      if (!row.entry.sample.empty() && file.label(row, metric.name)) drawn.push_back(&row);
    }
  }
  require_same_texts(drawn);
}

StudyLabels merge_by_text(std::span<const LabelFile> files, const MetricConfig& metric) {
  StudyLabels merged{.cases = merge_by(&LabelRow::key, files, metric)};
  std::set<std::string_view> labelled;
  for (const LabelledCase& subject : merged.cases) labelled.insert(subject.key);
  std::map<std::string, std::vector<Note>> notes;  // by key; a row may have a note and no label
  for (const LabelFile& file : files) {
    merged.rows += file.rows.size();
    for (const LabelRow& row : file.rows) {
      if (!labelled.contains(row.key)) ++merged.unlabelled;
      if (const Note note{row.labeller, row.note}; !note.text.empty() && !contains(notes[row.key], note))
        notes[row.key].push_back(note);
    }
  }
  for (LabelledCase& subject : merged.cases) {
    merged.shape = subject.entry.shape;
    if (!subject.entry.withheld && notes.contains(subject.key)) subject.notes = std::move(notes[subject.key]);
  }
  return merged;
}

std::vector<DrawnRow> merge_draw(std::span<const LabelFile> files, std::span<const MetricConfig> metrics) {
  std::vector<DrawnRow> merged;
  std::unordered_map<std::string, std::size_t> numbers;
  std::vector<const LabelRow*> rows;
  for (const LabelFile& file : files) {
    for (const LabelRow& row : file.rows) {
      if (numbers.try_emplace(mark_and_id(row.entry), merged.size()).second) merged.push_back({row.entry});
      rows.push_back(&row);
    }
  }
  require_same_texts(rows);
  const auto identity = [](const LabelRow& row) { return mark_and_id(row.entry); };
  for (const MetricConfig& metric : metrics) {
    const std::vector<LabelledCase> cases = merge_by(identity, files, metric);
    require_agreement(cases, metric);
    for (const LabelledCase& subject : cases)
      merged[numbers.at(mark_and_id(subject.entry))].labels[metric.name] = *subject.label;
  }
  return merged;
}

}  // namespace assize
