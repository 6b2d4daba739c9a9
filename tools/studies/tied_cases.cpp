#include "studies/tied_cases.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <set>

#include "import/draw_token.hpp"
#include "reports/labelling_file.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Ties of one sample keep its mark, so that their new labels complete it as an audit too. Others get a mark
// of no dataset, which only shows that the rows have Assize's own columns.
std::string mark_of_ties(std::span<const LabelledCase* const> ties, const StudyLabels& labels) {
  const std::string& first = ties.front()->entry.sample;
  const auto has_first = [&](const LabelledCase* tie) { return tie->entry.sample == first; };
  if (!first.empty() && std::ranges::all_of(ties, has_first)) return first;
  return token_of({.seed = random_hex(draw_seed_digits / 2),
                   .size = labels.cases.size(),
                   .dataset = std::string(draw_dataset_digits, '0')});
}

}  // namespace

std::optional<std::string> write_ties_page(const StudyJob& job, const Study& study) {
  const StudyLabels& labels = job.source.labels;
  std::set<std::string_view> keys;
  for (const StudyCase& tie : study.tied) keys.insert(tie.key);
  std::vector<const LabelledCase*> ties;
  for (const LabelledCase& subject : labels.cases) {
    const LabelEntry& entry = subject.entry;
    if (keys.contains(subject.key) && !entry.withheld && !entry.no_output) ties.push_back(&subject);
  }
  if (ties.empty()) return std::nullopt;

  const Dataset cases = dataset_of_labelled(ties);
  const LabellingSheet sheet{
      .mark = mark_of_ties(ties, labels),
      .labels = label_columns_for(job.project, std::array{&job.metric}),
      .size = cases.size(),
      .case_at = [&](std::size_t index) { return CaseToLabel{cases.at(index)}; },
      .next_step = fmt::format("`assize calibrate {} --add FILE` adds them to the study.", job.metric.name)};
  const fs::path page = job.project.state_folder() / "ties" / (job.metric.name + ".html");
  write_file(page, labelling_page(sheet));
  return repaired_utf8(page.string());
}

}  // namespace assize
