#include "import/label_file.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <algorithm>

#include "config/names.hpp"
#include "core/lookup.hpp"
#include "import/draw_token.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Only times of this one form can be compared as text. A spreadsheet may have rewritten others.
bool is_page_time(const std::string& cell) {
  static const RE2 form(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)");
  return RE2::FullMatch(cell, form);
}

// A review is written in the order of its keys, which shows its rows for what they are when the `sample`
// column is lost. Chance puts so many rows in order once in 479 million.
void mark_reviews_by_order(std::span<LabelRow> rows) {
  constexpr std::ptrdiff_t least_in_order = 12;
  const auto ends_order = [](const LabelRow& row, const LabelRow& next) {
    return !row.entry.sample.empty() || !next.entry.sample.empty() || row.key >= next.key;
  };
  for (auto first = rows.begin(); first != rows.end();) {
    auto end = std::adjacent_find(first, rows.end(), ends_order);
    if (end != rows.end()) ++end;
    if (end - first >= least_in_order) {
      for (LabelRow& row : std::span(first, end)) row.entry.sample = review_mark;
    }
    first = end;
  }
}

}  // namespace

LabelEntry::LabelEntry(CaseEntry entry, std::shared_ptr<Spool> texts)
    : CaseFacts(static_cast<const CaseFacts&>(entry)),
      shape(entry.text.shape()),
      keys(keys_of(id, entry.text)),
      group_name(std::move(entry.group_name)),
      sample(std::move(entry.sample)),
      labels(std::move(entry.labels)),
      line(entry.line),
      file(std::move(entry.file)),
      texts_(std::move(texts)),
      offset_(texts_->pack(entry.text)) {}

std::string study_key(const CaseText& text) {
  CaseText loose = text;
  if (const Field* input = text.find(FieldName::input)) {
    const std::optional<json::Value> structure = structure_in(input->text);
    std::string folded = lower_ascii(structure ? json::dump(*structure) : input->text);
    std::erase_if(folded, [](unsigned char c) { return c <= ' '; });
    loose.set(FieldName::input, {std::move(folded), true});
  }
  return fmt::format("{:016x}", keys_of("", loose).text);
}

std::string_view label_word(double label, const MetricConfig& metric, Shape shape) {
  if (shape == Shape::single) return passes(label, metric.pass_score) ? "pass" : "fail";
  const double tie = value_of(Winner::tie);
  return label > tie ? "a" : label < tie ? "b" : "tie";
}

std::string reuse_note(double label, const MetricConfig& metric, Shape shape) {
  return fmt::format("{}: {}", metric.name, label_word(label, metric, shape));
}

std::optional<double> LabelFile::label(const LabelRow& row, std::string_view metric) const {
  for (const std::string& wanted : {folded_name(metric), std::string()}) {
    if (faults.contains(wanted)) throw SetupError(faults.at(wanted));
    if (const Label* found = find_by(row.entry.labels, wanted, &Label::metric)) return found->value;
  }
  return std::nullopt;
}

LabelFile import_labels(const fs::path& file, const Pieces& content, DatasetConfig config,
                        Observer& observer) {
  // Read as tags, these columns play no part in a dataset and cannot reach a judge.
  const std::vector<std::string> own_tags = config.tags;
  for (const char* name : {"labeller", "labeler", "note", "labelled_at", "reused"}) {
    if (!contains(config.tags, name)) config.tags.emplace_back(name);
  }

  LabelFile read;
  const auto texts = std::make_shared<Spool>();
  const auto add = [&](CaseEntry entry) {
    LabelRow row;
    for (const Tag& tag : entry.tags) {
      if (tag.name == "labeller" || tag.name == "labeler") row.labeller = tag.text;
      if (tag.name == "note") row.note = tag.text;
      if (tag.name == "labelled_at" && is_page_time(tag.text)) row.at = tag.text;
      if (tag.name == "reused") row.reused.push_back(tag.text);
    }
    std::erase_if(entry.tags, [&](const Tag& tag) { return !contains(own_tags, tag.name); });
    entry.tags.shrink_to_fit();
    if (entry.id.empty()) entry.id = std::to_string(read.rows.size() + 1);
    entry.file = file.string();
    entry.withheld |= !may_be_sent(config.policy);
    row.key = study_key(entry.text);
    row.entry = {std::move(entry), texts};
    read.rows.push_back(std::move(row));
  };
  const auto spoil = [&](const std::string& metric, const SetupError& fault) {
    read.faults.emplace(metric, fault);
  };
  read.reading = read_cases(file, content, config, observer, {add, spoil});
  mark_reviews_by_order(read.rows);
  return read;
}

}  // namespace assize
