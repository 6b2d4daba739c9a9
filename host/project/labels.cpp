#include "project/labels.hpp"

#include <fmt/core.h>
#include <initializer_list>

#include "project/columns.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Numbers are refused: in some files 1 means that the first output won, and in others the second.
std::optional<double> preference(std::string_view word) {
  if (is_any(word, {"a", "output_a", "response_a", "model_a"})) return value_of(Winner::a);
  if (is_any(word, {"b", "output_b", "response_b", "model_b"})) return value_of(Winner::b);
  if (is_any(word, {"tie", "draw"})) return value_of(Winner::tie);
  return std::nullopt;
}

std::optional<double> grade(std::string_view word) {
  if (is_any(word, {"pass", "passed", "yes", "y", "true"})) return 1;
  if (is_any(word, {"fail", "failed", "no", "n", "false"})) return 0;
  const bool percent = word.ends_with('%');
  if (percent) word = trim_cell(word.substr(0, word.size() - 1));
  const std::optional<double> number = parse_number(replace_all(word, ",", "."));
  const double whole = percent ? 100 : 1;
  if (!number || *number < 0 || *number > whole) return std::nullopt;
  return *number / whole;
}

}  // namespace

std::optional<double> read_label(std::string_view typed, Shape shape, const Place& place) {
  const std::string word = lower_ascii(trim_cell(typed));
  if (is_any(word, {"", "nan", "na", "n/a", "null"})) return std::nullopt;
  const bool pair = shape == Shape::pair;
  if (const std::optional<double> value = pair ? preference(folded_name(word)) : grade(word)) return value;
  throw SetupError(
      place,
      fmt::format("the label \"{}\" cannot be read. Write {}.", printable(shortened(trim_cell(typed), 40)),
                  pair ? "a, b or tie" : "pass or fail, yes or no, true or false, or a number from 0 to 1"));
}

}  // namespace assize
