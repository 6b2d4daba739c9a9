// One streamed reader for each format. A reader knows where a row ends, and nothing of what it means.
#pragma once

#include <assize/json.hpp>
#include <cstddef>
#include <functional>
#include <span>

#include "project/columns.hpp"
#include "project/text_stream.hpp"

namespace assize {

inline constexpr std::size_t max_case_bytes = std::size_t{32} << 20;

struct RawCase {
  const Header& header;
  std::span<json::Value> cells;  // one for each of the header's names; they may be moved from
  std::size_t line;              // where the case starts
};

using TakeCase = std::function<void(const RawCase&)>;

// JSON Lines, a JSON array, or indented objects one after another.
void read_json_cases(TextStream& text, const ColumnMap& map, const TakeCase& take);

// `usual_delimiter` holds unless the header uses another.
void read_csv_cases(TextStream& text, char usual_delimiter, const ColumnMap& map, const TakeCase& take);

}  // namespace assize
