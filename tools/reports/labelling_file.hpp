// The files in which people label cases.
#pragma once

#include <array>
#include <filesystem>
#include <span>

#include "reports/labelling_sheet.hpp"

namespace assize {

enum class LabellingFormat { jsonl, csv, xlsx, html };
constexpr auto names_of(LabellingFormat) { return std::array{".jsonl", ".csv", ".xlsx", ".html"}; }

// By the name's ending. Throws SetupError for any other, and for a file that exists: it may hold labels.
LabellingFormat format_of_new_labelling_file(const std::filesystem::path& out);

// Throws SetupError as above, and for a text that does not fit a workbook's cell.
void write_for_labelling(const std::filesystem::path& out, const LabellingSheet& sheet);

// The next step, for whoever has drawn such a file.
std::string how_to_label(LabellingFormat format, std::span<const LabelColumn> labels, Shape shape);

std::string labelling_page(const LabellingSheet& sheet);

}  // namespace assize
