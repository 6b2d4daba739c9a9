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
  std::uint64_t input = 0;
  std::uint64_t text = 0;
};

// Blind to line endings, surrounding white space, the layout of JSON, and absent against empty.
CaseKeys keys_of(std::string_view id, const CaseText& text);

}  // namespace assize
