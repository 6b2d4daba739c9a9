#include "import/criteria.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <cmath>
#include <vector>

#include "import/column_names.hpp"
#include "import/printed_list.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t most_case_criteria = 100;
constexpr std::size_t longest_case_criterion = 5000;
constexpr double largest_weight = 1e6;

// Word processors put no-break spaces where a person typed a plain one.
std::string with_any_space(std::string_view pattern) { return replace_all(pattern, R"(\s)", R"([\s\pZ])"); }

class CriteriaList {
 public:
  explicit CriteriaList(const Place& place) : place_(place) {}

  void add_item(const json::Value& item) {
    if (item.if_string()) return add_text(item.as_string());
    if (!item.if_object())
      refuse(R"(each must be a text, or {"description": "...", "weight": 2})", json::dump(item));
    add_object(item);
  }

  void add_lines(std::string_view text) {
    static const RE2 bullet(
        with_any_space(R"((?:(?:[-*+–—]|\(?\d{1,3}[.)]|\[[ xX]?\])(?:\s+|$)|[•◦▪·]\s*)+)"));
    // These would have been a list, but for a slip.
    static const RE2 broken_list(R"(^(?:\[\s*["'{“‘]|\{\s*["'“‘]))");
    if (RE2::PartialMatch(text, broken_list))
      refuse("this starts as a list but is not valid JSON. Correct it, or write one on each line", text);
    const std::string lines = unix_line_endings(text);
    for (const std::string_view line : split(lines, '\n')) {
      re2::StringPiece rest = trim_cell(line);
      RE2::Consume(&rest, bullet);
      add_text({rest.data(), rest.size()});
    }
  }

  std::optional<Field> field() && {
    if (items_.empty()) return std::nullopt;
    return Field{json::dump(std::move(items_)), true};
  }

 private:
  void add_text(std::string_view text) {
    static const RE2 weighted(
        with_any_space(R"((?is)(.*?)\s*[(\[]\s*weight\s*[:=]?\s*([-+−\d.][^()\[\]]*)[)\]]\.?)"));
    // Taken as words, the -2 of a thing to avoid would leave it a thing to reward.
    static const RE2 perhaps_weighted(with_any_space(
        R"((?i)^[(\[]?[-+−]\d+(?:\.\d+)?\s*[)\]:|]|[(\[]\s*[-+−]\d+(?:\.\d+)?(?:\s?(?:points?|pts?))?\s*[)\]]\.?$)"
        R"(|[,;|]\s*weight\s*[:=]?\s*[-+−]?[\d.]+$)"));
    text = trim_cell(text);
    if (text.empty()) return;
    if (std::string words, weight; RE2::FullMatch(text, weighted, &words, &weight))
      return add(trim_cell(words), weight_in(weight));
    if (RE2::PartialMatch(text, perhaps_weighted)) {
      refuse("the number may be a weight. End the criterion with one such as (weight -2), or with (weight 1)",
             text);
    }
    add(text, 1);
  }

  // The other names are HealthBench's.
  void add_object(const json::Value& item) {
    std::vector<const json::Value*> descriptions;
    std::vector<const json::Value*> weights;
    bool has_other_number = false;
    for (const auto& [key, value] : item.as_object()) {
      const std::string name = folded_cell(key);
      if (value.is_null()) continue;
      if (is_any(name, {"description", "criterion"})) {
        descriptions.push_back(&value);
      } else if (is_any(name, {"weight", "points"})) {
        weights.push_back(&value);
      } else if (value.if_number() && name != "id") {
        has_other_number = true;
      }
    }
    if (descriptions.size() != 1 || !descriptions[0]->if_string())
      refuse("each needs one `description`, which is text", json::dump(item));
    if (weights.size() > 1 || (weights.empty() && has_other_number))
      refuse("it is not clear which number is the weight. Call one `weight`", json::dump(item));
    const json::Value weight = weights.empty() ? json::Value(1) : *weights[0];
    add(trim_cell(descriptions[0]->as_string()),
        weight_in(weight.if_string() ? weight.as_string() : json::dump(weight)));
  }

  double weight_in(std::string_view typed) const {
    const std::optional<double> weight =
        parse_number(replace_all(after_any(trim_cell(typed), "+"), "−", "-"));
    if (!weight || *weight == 0 || std::abs(*weight) > largest_weight)
      refuse("a weight must be a number such as 2, 0.5 or -1: not 0, and at most a million", typed);
    return *weight;
  }

  void add(std::string_view description, double weight) {
    if (description.empty()) refuse("one has a weight but no words", json::dump(weight));
    if (items_.size() == most_case_criteria)
      refuse(fmt::format("a case may have at most {}. Split the case", most_case_criteria), description);
    if (count_characters(description) > longest_case_criterion)
      refuse(fmt::format("each may have at most {} characters", longest_case_criterion), description);
    items_.emplace_back(json::Object{{"description", unix_line_endings(description)}, {"weight", weight}});
  }

  [[noreturn]] void refuse(std::string_view complaint, std::string_view typed) const {
    throw SetupError(place_,
                     fmt::format("in `criteria`, {}. It reads: {}", complaint, shortened(typed, 120)));
  }

  const Place& place_;
  json::Array items_;
};

}  // namespace

std::optional<Field> read_criteria_cell(std::string_view cell, const Place& place) {
  CriteriaList list(place);
  if (Field{std::string(cell)}.says_nothing()) return std::nullopt;
  const std::optional<json::Value> structure = structure_in_cell(cell);
  if (!structure) {
    list.add_lines(trim_cell(cell));
  } else if (const json::Array* items = structure->if_array()) {
    for (const json::Value& item : *items) list.add_item(item);
  } else {
    list.add_item(*structure);
  }
  return std::move(list).field();
}

}  // namespace assize
