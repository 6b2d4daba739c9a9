#include "project/config.hpp"

#include <algorithm>

#include "support/folding.hpp"
#include "support/text.hpp"

namespace assize {

std::string where_value(std::string_view text) {
  // pandas writes the whole numbers of a column with a gap so.
  if (text.ends_with(".0") && parse_number(text)) text.remove_suffix(2);
  return folded_case(text);
}

bool matches(const Where& where, const CaseFacts& subject) {
  return std::ranges::all_of(where, [&](const Where::value_type& wanted) {
    return std::ranges::any_of(subject.tags, [&](const Tag& tag) {
      return tag.name == wanted.first && wanted.second.contains(where_value(tag.text));
    });
  });
}

std::vector<std::string> Project::metric_names() const {
  std::vector<std::string> names(metrics.size());
  std::ranges::transform(metrics, names.begin(), &MetricConfig::name);
  return names;
}

}  // namespace assize
