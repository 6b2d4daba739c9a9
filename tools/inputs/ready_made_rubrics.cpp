#include "inputs/ready_made_rubrics.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "config/rubric_file.hpp"
#include "config/suggestion.hpp"
#include "console/embedded.hpp"
#include "inputs/needs.hpp"
#include "support/text.hpp"

namespace assize {

std::span<const EmbeddedFile> rubric_files();

namespace {

Rubric ready_made(const std::string& name) { return read_criteria_rubric(ready_made_text(name), name); }

bool shows_tool_calls(const Dataset& dataset) {
  for (std::size_t position = 0; position < dataset.size(); ++position) {
    const std::optional<CaseText> text = dataset.at(position).text;
    if (text && text->output().structured && text->output().text.find("\"tool") != std::string::npos)
      return true;
  }
  return false;
}

// Only those that fields can suggest. Nothing in a file says that its outputs are summaries, say.
std::vector<std::string> candidates_for(const Dataset& dataset) {
  if (dataset.facts().shape == Shape::pair) return {"pairwise_helpfulness"};
  std::vector<std::string> names{"faithfulness", "correctness", "answer_relevance", "context_relevance"};
  if (shows_tool_calls(dataset)) names.emplace_back("tool_use");
  return names;
}

}  // namespace

std::vector<std::string> ready_made_rubrics() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : rubric_files())
    names.emplace_back(file.name.substr(0, file.name.find('.')));
  return names;
}

std::string ready_made_text(const std::string& name) {
  const auto files = rubric_files();
  const auto file = std::ranges::find(files, name + ".toml", &EmbeddedFile::name);
  if (file != files.end()) return std::string(file->content);
  const std::vector<std::string> names = ready_made_rubrics();
  const std::optional<std::string> meant = nearest(name, names);
  throw SetupError(fmt::format(R"(there is no ready-made rubric "{}".{} The rubrics are {}.)", name,
                               meant ? " Did you mean " + *meant + "?" : "", join(names, ", ")));
}

RubricChoice choose_rubrics(const Imported& file) {
  RubricChoice choice;
  for (const std::string& name : candidates_for(file.dataset)) {
    const std::optional<MissingField> missing = find_missing_field(file.dataset, ready_made(name));
    if (!missing) {
      choice.chosen.push_back(name);
    } else if (!missing->everywhere) {
      choice.left_out.push_back(fmt::format("{} is left out, because {}.", name, missing->sentence()));
    }
  }
  if (choice.chosen.empty()) choice.chosen.emplace_back("tone");  // it needs the output alone
  return choice;
}

void require_suited(const Imported& file, const std::string& name) {
  const MetricConfig metric{.name = name, .rubric = ready_made(name)};
  require_needs(file, {&metric, 1});
}

}  // namespace assize
