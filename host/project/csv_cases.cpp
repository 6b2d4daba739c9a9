#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "project/case_readers.hpp"
#include "project/case_text.hpp"
#include "project/csv_rows.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using Cells = std::vector<std::string>;

bool is_filled(const std::string& cell) { return !trim_cell(cell).empty(); }

// The header is the row that names the most known columns, under whichever delimiter.
struct HeaderGuess {
  Dialect dialect;
  std::size_t line = 0;
  std::ptrdiff_t known = 0;
  std::ptrdiff_t filled = 0;

  // A title is sparser than the table under it, or is a caption and a value above an unmistakable header.
  bool could_follow(const Cells& row) const {
    const std::ptrdiff_t cells = std::ranges::count_if(row, is_filled);
    return cells < filled || (cells <= 2 && known >= 2);
  }
};

// Each line is read by itself, so that a fault in the rows is left for the real reading to name.
Cells cells_of_line(std::string_view line, char delimiter) {
  try {
    TextStream text("", [&] { return std::exchange(line, {}); });
    CsvRows rows(text, {.delimiter = delimiter, .padded = true});
    return rows.next() ? rows.cells() : Cells();
  } catch (const SetupError&) {
    return {};
  }
}

// Excel's "sep=;", which may stand on the first line.
std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_ascii(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

bool is_padded(std::string_view header, char delimiter) {
  const std::vector<std::string_view> parts = split(header, delimiter);
  return parts.size() > 1 &&
         std::all_of(parts.begin() + 1, parts.end(), [](auto part) { return part.starts_with(' '); });
}

HeaderGuess find_header(std::string_view opening, char usual_delimiter, const ColumnMap& map) {
  const std::vector<std::string_view> lines = split(opening, '\n');
  const std::optional<char> declared = declared_delimiter(lines[0]);
  const std::string delimiters =
      declared ? std::string{*declared} : std::string{usual_delimiter, ',', ';', '\t', '|'};
  HeaderGuess best;
  for (std::size_t i = declared ? 1 : 0; i < lines.size(); ++i) {
    for (const char delimiter : delimiters) {
      const Cells cells = cells_of_line(lines[i], delimiter);
      const auto known =
          std::ranges::count_if(cells, [&](const auto& cell) { return is_known_column(cell, map); });
      if (known <= best.known) continue;
      best = {
          {delimiter, is_padded(lines[i], delimiter)}, i + 1, known, std::ranges::count_if(cells, is_filled)};
    }
    if (best.known >= 2) break;
  }
  return best;
}

bool next_filled_row(CsvRows& rows) {
  while (rows.next()) {
    if (!std::ranges::all_of(rows.cells(), json::is_utf8)) refuse_encoding(rows.place());
    if (std::ranges::any_of(rows.cells(), is_filled)) return true;
  }
  return false;
}

void skip_title(TextStream& text, const HeaderGuess& header) {
  std::string line;
  for (std::size_t number = 1; number < header.line; ++number) {
    for (line.clear(); !line.ends_with('\n');) line += text.next();
    if (declared_delimiter(line) || header.could_follow(cells_of_line(line, header.dialect.delimiter)))
      continue;
    throw SetupError(text.place(number),
                     fmt::format("this row looks like a case, but stands above the header on line {}. "
                                 "Put the names of the columns first.",
                                 header.line));
  }
}

// A stray or missing delimiter moves text into another column. It shows as a row of another width.
class Widths {
 public:
  explicit Widths(const Cells& header) : header_(header.size()), named_(filled_width(header)) {}

  void check(CsvRows& rows) {
    const std::size_t width = rows.cells().size();
    // Some programs end every row but the header with a delimiter.
    if (first_row_ == 0) first_row_ = width;
    const bool is_usual = width <= header_ || width == first_row_;
    if (width < named_ || filled_width(rows.cells()) > named_ || !is_usual) {
      refuse(rows.place(), width);
    }
    if (first_row_ > header_ && width != first_row_) refuse(first_place_, first_row_);
    if (first_place_.line == 0) first_place_ = rows.place();
  }

 private:
  static std::size_t filled_width(const Cells& cells) {
    return static_cast<std::size_t>(cells.rend() - std::find_if(cells.rbegin(), cells.rend(), is_filled));
  }

  [[noreturn]] void refuse(const Place& place, std::size_t width) const {
    throw SetupError(
        place, fmt::format("this row has {}, but the header names {}. Give each row a cell for every column, "
                           "and put quotes around a cell that holds the delimiter or a line break.",
                           counted(width, "cell"), counted(named_, "column")));
  }

  std::size_t header_;
  std::size_t named_;
  std::size_t first_row_ = 0;
  Place first_place_;
};

// Undoes what append_csv_row does to keep a spreadsheet from seeing a formula.
void drop_formula_guard(std::string& cell) {
  constexpr std::string_view guarded = "=+-@'\t\n";
  if (cell.size() >= 2 && cell[0] == '\'' && guarded.find(cell[1]) != std::string_view::npos)
    cell.erase(0, 1);
}

// A cell has no type. JSON in an input or a context is taken for a transcript or a list of passages, while an
// output stays as it was written. `assize sample` writes all structure, in any column, as compact JSON.
void restore_structure(const Header& header, std::vector<json::Value>& cells) {
  const bool drawn = header.index_of(Column::sample).has_value();
  for (const Column column : {Column::input, Column::context, Column::reference, Column::output,
                              Column::output_a, Column::output_b}) {
    const std::optional<std::size_t> index = header.index_of(column);
    if (!index || !cells[*index].if_string() ||
        !(drawn || column == Column::input || column == Column::context))
      continue;
    const std::string& text = cells[*index].as_string();
    std::optional<json::Value> structure = structure_in(text);
    if (structure && (!drawn || json::dump(*structure) == text)) cells[*index] = std::move(*structure);
  }
}

}  // namespace

void read_csv_cases(TextStream& text, char usual_delimiter, const ColumnMap& map, const TakeCase& take) {
  const std::string_view opening = text.opening();
  if (trim(opening).empty()) return;
  const HeaderGuess guess = find_header(opening, usual_delimiter, map);
  if (guess.known == 0) {
    if (!json::is_utf8(opening.substr(0, opening.find('\n')))) refuse_encoding(text.place(1));
    throw SetupError(text.place(1),
                     "no header names an `output` column. Start the file with a row such as id,input,output, "
                     "or map its own names with columns = { output = \"NAME\" } under [dataset].");
  }
  skip_title(text, guess);
  CsvRows rows(text, guess.dialect);
  if (!next_filled_row(rows)) return;
  const Header header(rows.cells(), map, rows.place());
  Widths widths(header.names());
  std::vector<json::Value> cells;
  while (next_filled_row(rows)) {
    if (rows.cells()[0].starts_with(utf8_mark) &&
        rows.cells()[0].substr(utf8_mark.size()) == header.names()[0]) {
      rows.cells()[0] = header.names()[0];
    }
    if (guess.known >= 2 && rows.cells() == header.names()) continue;  // where files were joined
    widths.check(rows);
    cells.clear();
    for (std::string& cell : rows.cells()) {
      if (header.index_of(Column::sample)) drop_formula_guard(cell);
      cells.emplace_back(std::move(cell));
    }
    cells.resize(header.names().size());
    restore_structure(header, cells);
    take({header, cells, rows.line()});
  }
}

}  // namespace assize
