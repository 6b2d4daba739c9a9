#include "reports/grade_report.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "console/figures.hpp"
#include "records/row_json.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string headline_of_grade(const Score& score, double pass_score) {
  if (score.pair) {
    const Winner winner = score.pair->winner;
    return winner == Winner::tie ? "A tie" : winner == Winner::a ? "A is better" : "B is better";
  }
  return fmt::format("{}, {} the pass score of {}", decimal_beside(score.value, pass_score),
                     passes(score.value, pass_score) ? "at or above" : "below", pass_score);
}

}  // namespace

bool GradeReport::is_synthetic() const {
  return std::ranges::any_of(lanes, [](const LaneFacts& lane) { return lane.synthetic && lane.calls > 0; });
}

json::Value GradeReport::document() const {
  std::string line;
  append_row(line, row);
  json::Value document = json::Object{{"format", 1}, {"verdict", "informational"}};
  const json::Value evidence = json::parse(line);
  for (const json::Member& member : evidence.as_object()) {
    if (!is_any(member.key, {"id", "position", "input_key", "text_key"}))
      document.set(member.key, member.value);
  }
  const Score* score = row.evidence.score();
  document.set("passed", score ? json::Value(passes(score->value, pass_score)) : json::Value());
  document.set("pass_score", pass_score);
  document.set("synthetic", is_synthetic());
  LaneFacts all;
  for (const LaneFacts& lane : lanes) all.add_counts_of(lane);
  document.set("calls", all.calls);
  document.set("cost", all.cost);
  return document;
}

std::string GradeReport::text(const Terminal& terminal) const {
  const Evidence& evidence = row.evidence;
  const Score* score = evidence.score();
  if (!score) {
    return terminal.paragraph(fmt::format("No score ({})", evidence.status()), 0, Tone::caution) +
           terminal.paragraph(evidence.unscored()->reason, 2);
  }
  std::string out = terminal.paragraph(headline_of_grade(*score, pass_score), 0, Tone::strong);
  for (const std::string_view line : split(score->rationale, '\n')) out += terminal.paragraph(line, 2);
  for (const Warning warning : evidence.warnings.list())
    out += terminal.paragraph(fmt::format("Warning: {}", name_of(warning)), 0, Tone::caution);
  if (is_synthetic()) out += terminal.paragraph("The score is synthetic.", 0, Tone::caution);
  return out + terminal.paragraph("This only informs: one case is no gate.", 0, Tone::faint);
}

}  // namespace assize
