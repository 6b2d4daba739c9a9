#include "console/printable.hpp"

#include <algorithm>
#include <vector>

#include "support/text.hpp"

namespace assize {
namespace {

// C0 and C1 controls, and the marks that reorder text.
bool is_control(std::string_view character) {
  const auto between = [&](std::string_view low, std::string_view high) {
    return character >= low && character <= high;
  };
  return character < " " || character == "\x7F" || between("\u0080", "\u009F") ||
         between("\xE2\x80\xA8", "\xE2\x80\xAE") || between("\xE2\x81\xA6", "\xE2\x81\xA9");
}

std::string without_log_commands(std::string shown) {
  if (shown.find("##") == std::string::npos && shown.find("::") == std::string::npos) return shown;
  // GitHub obeys "::name::" at the start of a line; it, Azure and TeamCity obey "##name[" anywhere.
  for (const std::string_view command : {"##[", "##vso[", "##teamcity["}) {
    shown = replace_all(shown, command, "# " + std::string(command.substr(1)));
  }
  std::vector<std::string> defused;
  for (const std::string_view line : split(shown, '\n')) {
    const std::size_t colons = line.find("::");
    const bool leads =
        colons != std::string_view::npos &&
        std::ranges::none_of(line.substr(0, colons), [](char c) { return c > ' ' && c < 127; });
    defused.emplace_back(line);
    if (leads) defused.back().insert(colons + 1, " ");
  }
  return join(defused, "\n");
}

}  // namespace

std::string printable(std::string_view text, Lines lines) {
  // results.csv brings every cell here, so plain text is copied whole.
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (std::ranges::all_of(text, is_plain)) return without_log_commands(std::string(text));
  const std::string valid = unix_line_endings(repaired_utf8(text));
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const std::string_view plain(rest.begin(), std::ranges::find_if_not(rest, is_plain));
    const std::string_view character = plain.empty() ? first_characters(rest, 1) : plain;
    rest.remove_prefix(character.size());
    if (!plain.empty()) {
      shown += plain;
    } else if (character == "\n" || character == "\t") {
      shown += lines == Lines::keep ? character : " ";
    } else {
      shown += is_control(character) ? "\uFFFD" : character;
    }
  }
  return without_log_commands(std::move(shown));
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

}  // namespace assize
