#include "reports/study_report.hpp"

#include <fmt/core.h>
#include <array>

#include "analysis/planning.hpp"
#include "console/figures.hpp"
#include "reports/case_texts.hpp"
#include "reports/json_parts.hpp"
#include "reports/labellers_report.hpp"
#include "reports/study_advice.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

using json::Array;
using json::Object;
using json::Value;

Array reasons_of(const StudyReport& report) {
  Array reasons;
  if (report.lane.status == LaneStatus::stopped) reasons.emplace_back("judge_stopped");
  for (const Shortfall shortfall : report.agreement.shortfalls) reasons.emplace_back(name_of(shortfall));
  return reasons;
}

// How many cases the judge put in each tenth of its scale, by people's label.
Value histogram_of(const Study& study) {
  std::array<std::size_t, 10> passed{};
  std::array<std::size_t, 10> failed{};
  for (const StudyCase& subject : study.cases) {
    const std::optional<double> value = subject.values.front();
    if (!value) continue;
    std::size_t tenth = 0;
    while (tenth < 9 && passes(*value, static_cast<double>(tenth + 1) / 10)) ++tenth;
    ++(passes(subject.label, study.pass_score) ? passed : failed).at(tenth);
  }
  return Object{{"people_passed", list_of(passed)}, {"people_failed", list_of(failed)}};
}

Value best_cut_of(const Study& study) {
  const double cut = best_pass_score(study);
  return Object{{"pass_score", cut}, {"youden_lower", youden_lower(confusion_at(study, cut))}};
}

Value labels_wanted_for(const Confusion& table) {
  const std::optional<LabelsWanted> wanted = labels_to_admit(table);
  if (!wanted) return {};
  return Object{{"passes", wanted->passes}, {"fails", wanted->fails}};
}

Value bias_of(const StudyReport& report) {
  Value bias = Object{{"length", report.length_bias}};
  if (const std::optional<PairAgreement>& pair = report.figures.pair) {
    bias.set("favours_first", pair->favours_first);
    bias.set("favours_second", pair->favours_second);
  }
  return bias;
}

Array disagreements_of(const StudyReport& report) {
  constexpr std::size_t most_in_json = 50;
  Array all;
  for (const Disagreement& one : report.disagreements) {
    if (all.size() == most_in_json) break;
    const Value scores = Object{{"id", one.id},
                                {"label", one.label},
                                {"value", one.value},
                                {"people_passed", passes(one.label, report.record.study.pass_score)},
                                {"rationale", one.rationale},
                                {"notes", notes_document(report, one.key)}};
    all.push_back(merged({scores, texts_document(one.text.value_or(CaseText()))}));
  }
  return all;
}

Value study_lane_document(const LaneFacts& lane) {
  return merged({Object{{"name", lane.name},
                        {"adapter", lane.adapter},
                        {"status", name_of(lane.status)},
                        {"calls", lane.calls},
                        {"repairs", lane.repairs}},
                 to_json(lane.usage),
                 Object{{"cost", lane.cost}, {"adaptations", to_json(lane.adaptations)}}});
}

std::string shown(std::optional<double> figure, std::string (*format)(double)) {
  return figure ? format(*figure) : "n/a";
}

std::string confusion_table(const Agreement& agreement, const Terminal& terminal) {
  const Confusion& table = agreement.table;
  const auto errors = [](std::size_t count) {
    return Cell{with_commas(count), count > 0 ? Tone::caution : Tone::plain};
  };
  const std::vector<std::vector<Cell>> rows{
      {{""}, {"judge passed", Tone::faint}, {"judge failed", Tone::faint}, {"judge agreed", Tone::faint}},
      {{"people passed", Tone::faint},
       {with_commas(table.tp)},
       errors(table.fn),
       {shown(agreement.tpr, percent)}},
      {{"people failed", Tone::faint},
       errors(table.fp),
       {with_commas(table.tn)},
       {shown(agreement.tnr, percent)}}};
  return terminal.table(rows, 2);
}

std::string other_figures(const Agreement& agreement, const StudyFigures& figures) {
  std::string line = fmt::format("kappa {}, rank correlation {}, mean error {}, flips between runs {}",
                                 shown(agreement.kappa, decimal), shown(figures.spearman, decimal),
                                 shown(figures.mae, decimal), shown(agreement.flip_rate, percent));
  if (figures.pair) {
    line += fmt::format(", right winner {}, same winner in both orders {}",
                        shown(figures.pair->accuracy, percent),
                        shown(figures.pair->positional_agreement, percent));
  }
  return line;
}

std::string value_in_words(double value, const Study& study) {
  static constexpr std::array winners{"A", "B", "tie"};
  return study.shape == Shape::pair ? winners.at(static_cast<std::size_t>(winner_by(value)))
                                    : decimal_beside(value, study.pass_score, 2);
}

Value winners_document(const PairAgreement& pair) {
  const auto by_winner = [](const auto& items, const auto& convert) {
    Object members;
    for (const Winner winner : all_of<Winner>())
      members.push_back({std::string(name_of(winner)), convert(items.at(static_cast<std::size_t>(winner)))});
    return members;
  };
  return by_winner(pair.winners, [&](const auto& counts) { return by_winner(counts, std::identity()); });
}

std::string worst_disagreements(const StudyReport& report, const Terminal& terminal) {
  constexpr std::size_t most_shown = 5;
  constexpr std::size_t longest_id = 32;
  if (report.disagreements.empty()) return "";
  const Study& study = report.record.study;
  std::vector<std::vector<Cell>> rows;
  for (const Disagreement& one : report.disagreements) {
    if (rows.size() == most_shown) break;
    rows.push_back({{shortened(one.id, longest_id)},
                    {fmt::format("people {}, judge {}", value_in_words(one.label, study),
                                 value_in_words(one.value, study))},
                    {one.rationale, Tone::faint}});
  }
  return "\n" +
         terminal.paragraph(
             fmt::format("The worst of {}", counted(disagreements_in(study).size(), "disagreement")), 0,
             Tone::strong) +
         terminal.table(rows, 2);
}

}  // namespace

Value study_document(const StudyReport& report) {
  const Study& study = report.record.study;
  const Agreement& agreement = report.agreement;
  const StudyFigures& figures = report.figures;
  Value document = merged({Object{{"format", 1},
                                  {"metric", report.record.metric},
                                  {"admitted", report.admitted()},
                                  {"reasons", reasons_of(report)},
                                  {"findings", list_of(findings(report))},
                                  {"next_step", next_step(report)},
                                  {"runs", agreement.runs},
                                  {"cases", agreement.cases},
                                  {"unscored", agreement.unscored},
                                  {"in_doubt", report.in_doubt},
                                  {"unlabelled", report.unlabelled},
                                  {"reviewed", report.reviewed},
                                  {"elsewhere", report.elsewhere},
                                  {"examples", report.examples},
                                  {"repeated", report.repeated},
                                  {"tied", report.tied},
                                  {"escalated", escalated_in(study)}},
                           to_json(agreement.table),
                           Object{{"tpr", agreement.tpr},
                                  {"tnr", agreement.tnr},
                                  {"kappa", agreement.kappa},
                                  {"youden_lower", agreement.youden_lower},
                                  {"youden_needed", admission::least_youden},
                                  {"spearman", figures.spearman},
                                  {"mae", figures.mae},
                                  {"variance", figures.variance},
                                  {"flip_rate", agreement.flip_rate}}});
  if (figures.pair) {
    document.set("accuracy", figures.pair->accuracy);
    document.set("positional_agreement", figures.pair->positional_agreement);
    document.set("winners", winners_document(*figures.pair));
  }
  document.set("pairs", study.shape == Shape::pair);
  document.set("pass_score", study.pass_score);
  document.set("best_cut", best_cut_of(study));
  document.set("labels_wanted", labels_wanted_for(agreement.table));
  document.set("bias", bias_of(report));
  document.set("histogram", histogram_of(study));
  document.set("synthetic", study.synthetic);
  document.set("fingerprint", study.fingerprint.digest);
  document.set("served_models", list_of(study.served_models));
  document.set("adaptations", list_of(study.adaptations));
  document.set("candidate_models", list_of(study.profile.models));
  document.set("lane", study_lane_document(report.lane));
  document.set("record", report.record_file);
  document.set("page", report.page_file);
  document.set("ties_page", report.ties_page);
  document.set("disagreement_count", disagreements_in(study).size());
  document.set("disagreements", disagreements_of(report));
  if (const std::optional<Additions>& added = report.additions)
    document.set("added",
                 Object{{"cases", added->cases}, {"corrected", added->corrected}, {"known", added->known}});
  return merged({document, labellers_document(report)});
}

std::string study_summary(const StudyReport& report, const Terminal& terminal) {
  const Agreement& agreement = report.agreement;
  std::string out =
      report.admitted() ? terminal.paint(Tone::good, "ADMITTED") : terminal.paint(Tone::bad, "NOT ADMITTED");
  out += terminal.paint(
      Tone::plain, fmt::format("  {}: {}, {} unscored, {}", report.record.metric,
                               counted(agreement.cases, "labelled case"), with_commas(agreement.unscored),
                               counted(agreement.runs, "run")));
  if (report.lane.cost) out += ", cost " + money(*report.lane.cost);
  out += "\n";
  if (report.record.study.synthetic) {
    out += terminal.paragraph("The judge is synthetic: these figures say nothing about a real one.", 0,
                              Tone::caution);
  }
  out += "\n";
  if (agreement.table.total() > 0) {
    out += confusion_table(agreement, terminal) +
           terminal.paragraph(other_figures(agreement, report.figures), 2, Tone::faint) + "\n" +
           study_slices_summary(report, terminal);
  }
  for (const std::string& finding : findings(report)) out += terminal.paragraph(finding);
  out += labellers_summary(report, terminal) + worst_disagreements(report, terminal) + "\n";
  if (report.record_file) out += terminal.paragraph("Record: " + *report.record_file);
  return out + terminal.paragraph("Page: " + report.page_file) +
         terminal.paragraph("Next: " + next_step(report), 0, Tone::strong);
}

}  // namespace assize
