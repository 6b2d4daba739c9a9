#include "project/columns.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "support/text.hpp"

namespace assize {
namespace {

struct Alias {
  std::string_view name;
  std::string_view column;
};

constexpr auto aliases = std::to_array<Alias>({
    {"example_id", "id"},
    {"prompt", "input"},
    {"question", "input"},
    {"task", "input"},
    {"instruction", "input"},
    {"response", "output"},
    {"answer", "output"},
    {"actual_output", "output"},
    {"response_a", "output_a"},
    {"response_b", "output_b"},
    {"expected", "reference"},
    {"expected_output", "reference"},
    {"ground_truth", "reference"},
    {"contexts", "context"},
    {"retrieval_context", "context"},
});

// "dataPolicy" folds to "datapolicy", and must not be mistaken for a column to ignore.
bool spells(std::string_view folded, std::string_view name) {
  const std::size_t gap = name.find('_');
  return folded == name ||
         (gap != std::string_view::npos && folded.size() + 1 == name.size() &&
          folded.starts_with(name.substr(0, gap)) && folded.ends_with(name.substr(gap + 1)));
}

// A file's column that could be one of Assize's. For each of those the strongest claim wins.
struct Claim {
  enum class By { alias, first_name, map, exact_map };
  std::string column;
  By by;
  std::size_t index = 0;
};

std::optional<Claim> claim_by_name(const std::string& folded) {
  if (is_label_column(folded)) return Claim{folded, Claim::By::first_name};
  for (const char* name : names_of(Column{})) {
    if (spells(folded, name)) return Claim{name, Claim::By::first_name};
  }
  for (const Alias& alias : aliases) {
    if (spells(folded, alias.name)) return Claim{std::string(alias.column), Claim::By::alias};
  }
  return std::nullopt;
}

// People have columns called `sample` too. Assize's holds a mark such as v1_n100_s3fa8..., or has been
// emptied.
bool is_drawn(const std::vector<std::string>& folded, const Header::FirstCell& first_cell) {
  const auto sample = std::ranges::find(folded, "sample");
  if (sample == folded.end()) return false;
  const std::string mark = lower_ascii(trim_cell(first_cell(sample - folded.begin())));
  return mark.empty() ||
         (mark.starts_with('v') && mark.find("_n") != mark.npos && mark.find("_s") != mark.npos);
}

// `assize sample` writes Assize's own names whatever the dataset's are. In its files the map applies only to
// columns that someone has added since.
ColumnMap applicable(const ColumnMap& map, const std::vector<std::string>& folded, bool drawn) {
  const auto has = [&](std::string_view name) { return std::ranges::count(folded, name) > 0; };
  const bool has_own_names = drawn && has("id") && (has("output") || has("output_a"));
  ColumnMap kept;
  for (const auto& [column, source] : map) {
    const std::optional<Claim> own = claim_by_name(folded_name(source));
    const bool is_standard = own && own->by == Claim::By::first_name;
    const bool added = has(folded_name(source)) && !is_standard;
    if (!has_own_names || added) kept.emplace(folded_name(column), source);
  }
  return kept;
}

// A map that names the output also settles whether the cases are pairs.
bool is_settled(const std::string& column, const ColumnMap& map) {
  if (map.contains(column)) return true;
  if (column == "output") return map.contains("output_a") || map.contains("output_b");
  return (column == "output_a" || column == "output_b") && map.contains("output");
}

std::vector<Claim> strongest_first(const std::vector<std::string>& names,
                                   const std::vector<std::string>& folded, const ColumnMap& map) {
  std::vector<Claim> claims;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::size_t before = claims.size();
    for (const auto& [column, source] : map) {
      if (folded_name(source) != folded[index]) continue;
      claims.push_back({column, source == names[index] ? Claim::By::exact_map : Claim::By::map, index});
    }
    const std::optional<Claim> own = claim_by_name(folded[index]);
    if (own && claims.size() == before && !is_settled(own->column, map))
      claims.push_back({own->column, own->by, index});
  }
  std::ranges::sort(
      claims, [](const Claim& a, const Claim& b) { return a.by != b.by ? a.by > b.by : a.index < b.index; });
  return claims;
}

}  // namespace

std::vector<std::string> mappable_columns() {
  std::vector<std::string> names;
  for (const Column column : all_of<Column>()) {
    if (column != Column::sample) names.emplace_back(name_of(column));
  }
  names.emplace_back("label");
  return names;
}

std::string_view trim_cell(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  text = trim(text);
  while (text.starts_with(no_break)) text = trim(text.substr(no_break.size()));
  while (text.ends_with(no_break)) text = trim(text.substr(0, text.size() - no_break.size()));
  return text;
}

std::string folded_name(std::string_view name) {
  std::string folded = lower_ascii(trim_cell(name));
  std::ranges::replace_if(folded, [](char c) { return c == ' ' || c == '-' || c == '\n'; }, '_');
  return folded;
}

bool is_label_column(std::string_view folded) { return folded == "label" || folded.starts_with("label_"); }

std::optional<std::string> meaning_of(std::string_view name, const ColumnMap& map) {
  const std::string folded = folded_name(name);
  for (const auto& [column, source] : map) {
    if (folded_name(source) == folded) return column;
  }
  const std::optional<Claim> claim = claim_by_name(folded);
  return claim ? std::optional(claim->column) : std::nullopt;
}

Header::Header(std::vector<std::string> names, const FirstCell& first_cell, const ColumnMap& map,
               const Place& place)
    : names_(std::move(names)) {
  std::vector<std::string> folded;
  folded.reserve(names_.size());
  for (const std::string& name : names_) folded.push_back(folded_name(name));
  drawn_ = is_drawn(folded, first_cell);
  unmatched_ = applicable(map, folded, drawn_);

  std::map<std::string, Claim> winners;
  for (const Claim& claim : strongest_first(names_, folded, unmatched_)) {
    const auto [winner, first] = winners.emplace(claim.column, claim);
    if (!first && winner->second.by == claim.by) {
      throw SetupError(place,
                       fmt::format("the columns `{0}` and `{1}` both mean `{2}`. Rename one, or choose with "
                                   "columns = {{ {2} = \"{0}\" }} under [dataset].",
                                   names_[winner->second.index], names_[claim.index], claim.column));
    }
  }
  for (const auto& [name, claim] : winners) {
    unmatched_.erase(name);
    if (const std::optional<Column> column = named<Column>(name)) {
      indexes_[static_cast<std::size_t>(*column)] = claim.index;
    } else {
      labels_.push_back({name, claim.index});
    }
  }
  for (std::size_t index = 0; index < folded.size(); ++index) {
    if (index == index_of(Column::data_policy) || spells(folded[index], name_of(Column::data_policy)))
      policies_.push_back(index);
  }
}

}  // namespace assize
