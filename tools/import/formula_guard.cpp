#include "import/formula_guard.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include "support/text.hpp"

namespace assize {
namespace {

bool ends_a_cell(char c) { return c == ';' || c == '\t' || c == '\n' || c == '\r'; }

// Text that starts with a guard needs the same guard again, which is what makes them removable.
std::string_view guard_for(std::string_view text, bool opens_the_cell) {
  if (text.empty() || std::isalnum(static_cast<unsigned char>(text.front())) != 0) return "";
  if (opens_the_cell) {
    if (text.find_first_of("'\t\n\r") == 0) return "'";
  } else if (const std::string_view item = after_any(text, " "); item.starts_with("- ")) {
    return " ";  // it makes text as an apostrophe does, and leaves a list readable
  }
  constexpr std::array<std::string_view, 8> signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  const std::string_view rest = after_any(text, " \"'");
  return std::ranges::any_of(signs, [&](std::string_view sign) { return rest.starts_with(sign); }) ? "'" : "";
}

bool is_guarded(std::string_view piece, bool opens_the_cell) {
  return guard_for(piece.substr(1), opens_the_cell) == piece.substr(0, 1);
}

template <class Visit>
void each_piece(std::string_view text, Visit visit) {
  for (bool first = true; !text.empty(); first = false) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if(text, ends_a_cell) - text.begin());
    const std::string_view piece = text.substr(0, length + 1);
    visit(piece, first);
    text.remove_prefix(piece.size());
  }
}

}  // namespace

std::string with_formula_guards(std::string_view cell) {
  std::string guarded;
  each_piece(cell, [&](std::string_view piece, bool first) {
    guarded.append(guard_for(piece, first)).append(piece);
  });
  return guarded;
}

std::string without_formula_guards(std::string_view cell) {
  std::string text;
  each_piece(cell, [&](std::string_view piece, bool first) {
    text += piece.substr(is_guarded(piece, first) ? 1 : 0);
  });
  return text;
}

std::string with_guards_doubled(std::string_view cell) {
  std::string text;
  each_piece(cell, [&](std::string_view piece, bool first) {
    text.append(is_guarded(piece, first) ? guard_for(piece, first) : "").append(piece);
  });
  return text;
}

}  // namespace assize
