#include "inputs/label_files.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "console/console.hpp"
#include "console/log.hpp"
#include "import/draw_token.hpp"
#include "import/formats.hpp"
#include "inputs/case_files.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

void list_label_files(const fs::path& path, std::set<fs::path>& seen, std::vector<fs::path>& files) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (!seen.insert(error ? path : real).second) return;
  if (!fs::is_directory(path, error)) return files.push_back(path);

  const std::set<fs::path> entries(fs::directory_iterator(path, error), fs::directory_iterator{});
  if (error) throw SetupError({path.string()}, "cannot list the labels: " + error.message());
  for (const fs::path& entry : entries) {
    const std::string name = entry.filename().string();
    if (name.starts_with('.') || name.starts_with("~$")) continue;  // editors and spreadsheets leave these
    if (is_file_of_cases(name) || fs::is_directory(entry, error)) {
      list_label_files(entry, seen, files);
    } else if (!is_any(lower_ascii(entry.extension().string()), {"", ".md", ".html"})) {
      log::warn(
          fmt::format("skipped {}: save it as .jsonl, .csv or .xlsx if it holds labels.", entry.string()));
    }
  }
}

Draw draw_of(std::span<const DrawnRow> rows) {
  const LabelEntry& first = rows.front().entry;
  const std::string_view token = trim(first.sample);
  for (const DrawnRow& row : rows) {
    const std::string_view cell = trim(row.entry.sample);
    if (cell.empty()) {
      throw SetupError(row.entry.place(),
                       fmt::format("this row has no `sample` cell, so nothing shows that it was drawn at "
                                   "random, and chosen cases say nothing about the rest. {}",
                                   draw_again));
    }
    if (cell != token) {
      throw SetupError(row.entry.place(),
                       fmt::format("this row's `sample` cell differs from that on line {}. An audit is one "
                                   "draw: keep each sample in its own file.",
                                   first.line));
    }
  }
  return read_draw_token(token, first.place());
}

}  // namespace

std::vector<LabelFile> read_label_files(std::span<const fs::path> paths, const DatasetConfig& config) {
  std::set<fs::path> seen;
  std::vector<fs::path> files;
  for (const fs::path& path : paths) list_label_files(path, seen, files);
  std::vector<LabelFile> read;
  read.reserve(files.size());
  for (const fs::path& file : files) {
    const Source source = open_source(file);
    read.push_back(import_labels(source.name, source.content, config, console()));
  }
  return read;
}

std::vector<LabelFile> read_label_files(const MetricConfig& metric, const DatasetConfig& config) {
  if (!metric.labels || !present(*metric.labels)) return {};
  return read_label_files({&*metric.labels, 1}, config);
}

Audit read_audit(std::span<const fs::path> paths, const DatasetConfig& config,
                 std::span<const MetricConfig> gates) {
  const std::vector<DrawnRow> rows = merge_draw(read_label_files(paths, config), gates);
  if (rows.empty())
    throw SetupError({paths_in_words(paths)}, fmt::format("the file holds no cases. {}", draw_again));
  Audit::Cases cases;
  for (const auto& [entry, labels] : rows) cases[entry.id] = {entry.place(), entry.keys.text, labels};
  Audit audit(rows.front().entry.file, draw_of(rows), std::move(cases));
  // A missing label throws, which is better now than after the calls.
  for (const MetricConfig& gate : gates) {
    for (const DrawnRow& row : rows) {
      if (matches(gate.where, row.entry)) audit.label(row.entry.id, gate.name);
    }
  }
  return audit;
}

std::string paths_in_words(std::span<const fs::path> paths) {
  return join(std::vector<std::string>(paths.begin(), paths.end()), ", ");
}

}  // namespace assize
