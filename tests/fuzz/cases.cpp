// The input is a file of cases, labels or reviews in Assize's own columns. Its first byte chooses JSON or
// CSV, and its length the settings. Other tools' exports have a target of their own.
#include <array>

#include "import/draw_token.hpp"
#include "import/merged_labels.hpp"
#include "imported.hpp"

using namespace assize;

namespace {

DatasetConfig config_for(std::size_t choice) {
  DatasetConfig config{.policy = DataPolicy::permitted, .format = "plain", .each_turn = choice % 2 == 1};
  if (choice % 3 != 0) config.slices = config.tags = {"topic"};
  if (choice % 5 == 0) config.label_scale = {1, 5};
  if (choice % 7 == 0) config.columns = {{"input", "a.0.b"}};
  return config;
}

void inspect_label(double label) { promise(label >= 0 && label <= 1, "a label lies on 0..1"); }

void inspect_labels(const char* name, std::string_view content, const DatasetConfig& config) try {
  Observer silent;
  const std::array metrics{MetricConfig{.name = "tone"}};
  const LabelFile file = import_labels(name, pieces_of(content, content.size()), config, silent);
  const StudyLabels once = merge_by_text({&file, 1}, metrics[0]);
  const StudyLabels twice = merge_by_text(std::array{file, file}, metrics[0]);
  for (const LabelledCase& subject : once.cases) inspect_label(subject.label.value_or(0));
  const auto side = [](const LabelledCase& one) { return one.label ? int{passes(*one.label, 0.5)} : -1; };
  promise(std::ranges::equal(once.cases, twice.cases, {}, side, side), "a copy of a file changes no label");

  for (const DrawnRow& row : merge_draw({&file, 1}, metrics)) {
    for (const auto& [metric, label] : row.labels) inspect_label(label);
    const Draw draw = read_draw_token(row.entry.sample, {});
    promise(token_of(read_draw_token(token_of(draw), {})) == token_of(draw), "a token names one draw");
  }
} catch (const SetupError&) {
  return;  // a refusal breaks no promise
}

}  // namespace

void exercise(std::string_view input) {
  const char* name = input.starts_with('{') || input.starts_with('[') ? "cases.jsonl" : "cases.csv";
  const DatasetConfig config = config_for(input.size());
  inspect_labels(name, input, config);
  promise(checked_import(name, pieces_of(input, input.size()), config) ==
              checked_import(name, pieces_of(input, 1 + input.size() % 13), config),
          "where the pieces are cut changes nothing");
}
