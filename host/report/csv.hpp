#pragma once

#include <span>
#include <string>
#include <string_view>

namespace assize {

// Lets a spreadsheet recognise UTF-8.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Appends a row and its line ending. No cell of it is taken for a formula.
void append_csv_row(std::string& out, std::span<const std::string> cells);

}  // namespace assize
