#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "project/case_readers.hpp"
#include "project/case_text.hpp"
#include "project/csv_header.hpp"
#include "support/formula_guard.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using Cells = std::vector<std::string>;

bool next_filled_row(CsvRows& rows) {
  while (rows.next()) {
    if (!std::ranges::all_of(rows.cells(), json::is_utf8)) refuse_encoding(rows.place());
    if (std::ranges::any_of(rows.cells(), is_filled)) return true;
  }
  return false;
}

void skip_to_header(CsvRows& rows, const HeaderLine& header) {
  Place above;
  while (next_filled_row(rows) && rows.line() < header.line) {
    above = rows.place();
    if (!header.could_follow(count_filled(rows.cells())) && !lower_ascii(rows.cells()[0]).starts_with("sep="))
      break;
  }
  if (rows.line() == header.line) return;
  throw SetupError(
      above,
      fmt::format("this row looks like a case, but stands above what looks like the header, on line {}. "
                  "Put the names of the columns first.",
                  header.line));
}

// Where files were joined, the header comes again.
bool repeats_header(const Cells& row, const Cells& header) {
  return row.size() > 1 && std::ranges::equal(row, header, [](std::string_view cell, std::string_view name) {
           return without_byte_order_mark(cell) == name;
         });
}

// A stray or missing delimiter moves text into another column. It shows as a row of another width.
class Widths {
 public:
  explicit Widths(const Cells& header) : header_(header.size()), named_(filled_width(header)) {}

  void check(CsvRows& rows) {
    const std::size_t width = rows.cells().size();
    if (width < named_ || filled_width(rows.cells()) > named_) refuse(rows.place(), width);
    // Some programs end every row but the header with a delimiter. One such row among others has shifted.
    if (!first_) first_ = {rows.place(), width};
    const auto& [first_place, first_width] = *first_;
    if (width > std::max(header_, first_width)) refuse(rows.place(), width);
    if (first_width > std::max(header_, width)) refuse(first_place, first_width);
  }

 private:
  static std::size_t filled_width(const Cells& cells) {
    return static_cast<std::size_t>(cells.rend() - std::find_if(cells.rbegin(), cells.rend(), is_filled));
  }

  [[noreturn]] void refuse(const Place& place, std::size_t width) const {
    throw SetupError(
        place,
        fmt::format("this row has {}, but the header names {}. Give each column a name and each row a "
                    "cell for it, and put quotes around a cell that holds the delimiter or a line break.",
                    counted(width, "cell"), counted(named_, "column")));
  }

  std::size_t header_;
  std::size_t named_;
  std::optional<std::pair<Place, std::size_t>> first_;
};

// A total or a footnote under the table would otherwise be judged as an empty output.
void refuse_footer(const Header& header, CsvRows& rows) {
  if (!header.index_of(Column::input) || header.drawn()) return;
  const auto has_text = [&](Column column) {
    const std::optional<std::size_t> index = header.index_of(column);
    return index && is_filled(rows.cells()[*index]);
  };
  if (std::ranges::any_of(text_columns, has_text)) return;
  throw SetupError(
      rows.place(),
      "this row has neither an input nor an output. Remove it if it is a total or a note, or fill it in.");
}

// A cell has no type. JSON in an input or a context is taken for a transcript or a list of passages, while an
// output stays as it was written. `assize sample` writes all structure, in any column, as compact JSON.
void restore_structure(const Header& header, std::vector<json::Value>& cells) {
  const bool drawn = header.drawn();
  for (const Column column : text_columns) {
    const std::optional<std::size_t> index = header.index_of(column);
    const bool may_be_structured = drawn || column == Column::input || column == Column::context;
    if (!may_be_structured || !index || !cells[*index].if_string()) continue;
    const std::string& text = cells[*index].as_string();
    std::optional<json::Value> structure = structure_in(text);
    if (structure && (!drawn || json::dump(*structure) == text)) cells[*index] = std::move(*structure);
  }
}

}  // namespace

void read_csv_cases(TextStream& text, char usual_delimiter, const ColumnMap& map, const TakeCase& take) {
  const std::string_view opening = text.opening();
  if (trim(opening).empty()) return;
  const std::optional<HeaderLine> found = find_header(opening, usual_delimiter, map);
  if (!found) {
    if (!json::is_utf8(opening.substr(0, opening.find('\n')))) refuse_encoding(text.place(1));
    throw SetupError(text.place(1),
                     "no header names an `output` column. Start the file with a row such as id,input,output, "
                     "or map its own names with columns = { output = \"NAME\" } under [dataset].");
  }
  CsvRows rows(text, found->dialect);
  skip_to_header(rows, *found);
  const Place header_place = rows.place();
  Cells names = rows.cells();
  bool has_row = next_filled_row(rows);
  const auto first_cell = [&](std::size_t index) {
    return index < rows.cells().size() ? std::string_view(rows.cells()[index]) : "";
  };
  const Header header(std::move(names), first_cell, map, header_place);
  Widths widths(header.names());
  std::vector<json::Value> cells;
  for (; has_row; has_row = next_filled_row(rows)) {
    if (repeats_header(rows.cells(), header.names())) continue;
    widths.check(rows);
    refuse_footer(header, rows);
    cells.clear();
    for (std::string& cell : rows.cells()) {
      if (header.drawn()) cell = without_formula_guards(cell);
      cells.emplace_back(std::move(cell));
    }
    cells.resize(header.names().size());
    restore_structure(header, cells);
    take({header, cells, rows.line()});
  }
}

}  // namespace assize
