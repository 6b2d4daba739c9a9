// What makes two texts the same case, whichever format or spreadsheet they went through.
#pragma once

#include <assize/json.hpp>
#include <cstdint>
#include <optional>
#include <string_view>

#include "project/case.hpp"

namespace assize {

// The list or object that `text` spells out in JSON, if it does.
std::optional<json::Value> structure_in(std::string_view text);

struct CaseKeys {
  // These two are stored, and include the id.
  std::uint64_t input = 0;
  std::uint64_t text = 0;
  // These hold only within one process.
  std::uint64_t question = 0;  // of the input and the context; 0 for a case with neither
  std::uint64_t outputs = 0;
  std::uint64_t content = 0;  // of every field
};

// Blind to line endings, surrounding white space, the layout of JSON, and absent against empty.
CaseKeys keys_of(std::string_view id, const CaseText& text);

Measures measures_of(const CaseText& text);

}  // namespace assize
