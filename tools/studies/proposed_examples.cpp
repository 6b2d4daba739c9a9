#include "studies/proposed_examples.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "config/rubric_examples.hpp"
#include "config/rubric_file.hpp"
#include "console/printable.hpp"
#include "core/lookup.hpp"
#include "reports/toml_text.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Every call pays for every example.
constexpr std::size_t longest_example = 8000;

// People give one label, so each criterion gets that share of its scale.
std::string example_score(double label, const Rubric& rubric, Shape shape) {
  if (shape == Shape::pair) return json::dump(name_of(winner_by(label)));
  const auto on = [&](Scale scale) {
    const double score = std::round(1000 * std::lerp(scale.lowest, scale.highest, label)) / 1000;
    return std::clamp(score, scale.lowest, scale.highest);
  };
  if (rubric.criteria.size() < 2)
    return json::dump(on(rubric.criteria.empty() ? Scale() : rubric.criteria[0].scale));
  json::Object scores;
  for (const Criterion& criterion : rubric.criteria) scores.push_back({criterion.name, on(criterion.scale)});
  return as_toml(scores);
}

std::string example_table(const Mistake& mistake, const Rubric& rubric) {
  const CaseText text = mistake.labelled->entry.text();
  std::string table = "[[examples]]\n";
  for (const auto& [name, field] : text) {
    if (name == FieldName::criteria || contains(rubric.withholds, name)) continue;
    const bool is_a = name == FieldName::output && text.shape() == Shape::pair;
    table += fmt::format("{} = {}\n", is_a ? "output_a" : name_of(name),
                         as_toml(field.structured ? json::parse(field.text) : json::Value(field.text)));
  }
  table += fmt::format("score = {}\n", example_score(mistake.subject.label, rubric, text.shape()));
  std::vector<std::string> notes;
  notes.reserve(mistake.labelled->notes.size());
  for (const Note& note : mistake.labelled->notes) notes.push_back(note.text);
  return notes.empty() ? table : table + fmt::format("rationale = {}\n", json::dump(join(notes, " ")));
}

// It must reach the rubric unchanged by way of a terminal, and be known there as this case, or a study would
// not leave the case out.
bool can_serve(const std::string& table, const std::string& rubric_text, const CaseText& text) try {
  return table.size() <= longest_example && printable(table, Lines::keep) == table &&
         has_example(read_criteria_rubric(rubric_text + "\n" + table, ""), text);
} catch (const SetupError&) {
  return false;  // such as a whole number that is too large for TOML
}

}  // namespace

ProposedExamples propose_examples(std::vector<Mistake> mistakes, const Rubric& rubric, std::size_t most) {
  ProposedExamples proposed{.is_whole_rubric = !lower_ascii(rubric.file).ends_with(".toml")};
  const std::string opening = proposed.is_whole_rubric
                                  ? fmt::format("instructions = {}\n", json::dump(rubric.instructions))
                                  : rubric.text;
  std::ranges::sort(mistakes, {}, [](const Mistake& one) {
    return std::tuple(one.labelled->notes.empty(), -one.distance, std::string_view(one.labelled->key));
  });
  std::set<std::size_t> groups;
  std::vector<std::string> tables;
  for (bool wants_pass = false; !mistakes.empty() && tables.size() < most;) {
    auto next =
        std::ranges::find(mistakes, wants_pass, [](const Mistake& one) { return one.subject.people_passed; });
    if (next == mistakes.end()) next = mistakes.begin();
    const Mistake mistake = *next;
    mistakes.erase(next);
    const std::string table = example_table(mistake, rubric);
    if (groups.contains(mistake.subject.group) || !can_serve(table, opening, mistake.labelled->entry.text()))
      continue;
    groups.insert(mistake.subject.group);
    tables.push_back(table);
    proposed.ids.push_back(mistake.labelled->entry.id);
    wants_pass = !mistake.subject.people_passed;
  }
  if (tables.empty()) return proposed;

  const std::string whole = opening + "\n" + join(tables, "\n");
  proposed.toml = proposed.is_whole_rubric ? whole : whole.substr(opening.size());
  proposed.rubric = read_criteria_rubric(whole, rubric.file);
  proposed.rubric.needs = rubric.needs;
  return proposed;
}

}  // namespace assize
