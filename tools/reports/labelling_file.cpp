#include "reports/labelling_file.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "reports/csv.hpp"
#include "reports/xlsx.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Those that any row has, each after the one that it follows there.
std::vector<std::string> columns_of(const LabellingSheet& sheet) {
  std::vector<std::string> columns;
  for (std::size_t index = 0; index < sheet.size; ++index) {
    const json::Value row = sheet.row(index);
    auto next = columns.begin();
    for (const json::Member& member : row.as_object()) {
      const auto found = std::ranges::find(columns, member.key);
      next = std::next(found == columns.end() ? columns.insert(next, member.key) : found);
    }
  }
  return columns;
}

std::vector<std::string> cells_under(const std::vector<std::string>& columns, const json::Value& row) {
  std::vector<std::string> cells;
  for (const std::string& column : columns) {
    const json::Value& cell = row[column];
    cells.push_back(cell.is_null() ? "" : cell.if_string() ? cell.as_string() : json::dump(cell));
  }
  return cells;
}

void write_labelling_csv(OutputFile& file, const LabellingSheet& sheet) {
  const std::vector<std::string> columns = columns_of(sheet);
  std::string line(byte_order_mark);
  append_csv_row(line, columns);
  for (std::size_t index = 0; index < sheet.size; ++index) {
    append_csv_row(line, cells_under(columns, sheet.row(index)));
    file.write(std::exchange(line, {}));
  }
}

std::string labelling_workbook(const LabellingSheet& sheet) {
  using Words = std::vector<std::string>;
  const Words columns = columns_of(sheet);
  LabellingWorkbook workbook(columns,
                             sheet.shape() == Shape::pair ? Words{"a", "b", "tie"} : Words{"pass", "fail"});
  for (std::size_t index = 0; index < sheet.size; ++index)
    workbook.add_row(cells_under(columns, sheet.row(index)));
  return workbook.bytes();
}

}  // namespace

LabellingFormat format_of_new_labelling_file(const fs::path& out) {
  const auto format = named<LabellingFormat>(lower_ascii(out.extension().string()));
  if (!format) throw SetupError({out.string()}, "the file's name must end in .jsonl, .csv, .xlsx or .html.");
  if (present(out)) {
    throw SetupError(
        {out.string()},
        "the file exists, and may hold someone's labels. Choose another name, or delete it first.");
  }
  return *format;
}

void write_for_labelling(const fs::path& out, const LabellingSheet& sheet) {
  const LabellingFormat format = format_of_new_labelling_file(out);
  OutputFile file(out);
  switch (format) {
    case LabellingFormat::jsonl:
      for (std::size_t index = 0; index < sheet.size; ++index)
        file.write(json::dump(sheet.row(index)) + '\n');
      break;
    case LabellingFormat::csv: write_labelling_csv(file, sheet); break;
    case LabellingFormat::xlsx: file.write(labelling_workbook(sheet)); break;
    case LabellingFormat::html: file.write(labelling_page(sheet)); break;
  }
  file.commit();
}

std::string how_to_label(LabellingFormat format, std::span<const LabelColumn> labels, Shape shape) {
  if (format == LabellingFormat::html)
    return "Next: open it in a browser, label every case, and download the labels as FILE.";
  std::vector<std::string> columns(labels.size());
  std::ranges::transform(labels, columns.begin(), &LabelColumn::name);
  return fmt::format("Next: write {} in every empty cell under `{}`, and change nothing else.",
                     shape == Shape::pair ? "a, b or tie" : "pass or fail", join(columns, "` and `"));
}

}  // namespace assize
