#include "reports/trial_report.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "console/figures.hpp"
#include "console/printable.hpp"
#include "core/lookup.hpp"
#include "reports/json_parts.hpp"
#include "reports/toml_text.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// ---- A contender, as keys of its metric's table ----

json::Object metric_keys_of(const Contender& contender) {
  json::Object keys{{"judge", contender.judge}};
  if (const std::optional<Voting>& voting = contender.voting) {
    if (voting->members() > 1)
      keys.front().value = list_of(std::span(voting->judges).first(voting->members()));
    if (voting->combine != Combine::majority) keys.push_back({"combine", name_of(voting->combine)});
    if (voting->escalates) {
      keys.push_back({"escalate_to", voting->judges.back()});
      keys.push_back({"escalate_when", name_of(*voting->escalates)});
    }
  }
  if (!contender.rubric.empty()) keys.push_back({"rubric", contender.rubric});
  return keys;
}

// The metric's whole table, so that it can replace the present one.
std::string configuration_of(const Contender& contender, const TrialReport& report) {
  const std::string& metric = report.metric;
  std::string text =
      fmt::format("[metrics.{}]\n", metric.find('.') == std::string::npos ? metric : json::dump(metric));
  json::Object keys = metric_keys_of(contender);
  for (const json::Member& member : report.metric_table) {
    if (!is_any(member.key, {"judge", "samples", "combine", "escalate_to", "escalate_when", "rubric"}))
      keys.push_back(member);
  }
  for (const auto& [key, value] : keys) text += fmt::format("{} = {}\n", key, as_toml(value));
  return text;
}

bool tries_several_rubrics(const TrialReport& report) {
  return std::ranges::any_of(report.trials, [&](const TrialResult& trial) {
    return trial.contender.rubric != report.trials.front().contender.rubric;
  });
}

std::string contender_in_words(const Contender& contender, const TrialReport& report) {
  std::string words = contender.judge;
  if (const std::optional<Voting>& voting = contender.voting) {
    words = join(std::span(voting->judges).first(voting->members()), " + ");
    words += voting->escalates
                 ? fmt::format(", then {} ({})", voting->judges.back(), name_of(*voting->escalates))
                 : fmt::format(" ({})", name_of(voting->combine));
  }
  return tries_several_rubrics(report) ? fmt::format("{} with {}", words, contender.rubric) : words;
}

// ---- Sentences ----

bool is_beyond_chance(const Bounds& difference) { return difference.lower > 0 || difference.upper < 0; }

std::string points(double change) { return fmt::format("{:+.1f}", 100 * change); }

std::string difference_in_words(const Bounds& difference) {
  return fmt::format("{} ({} to {})", points(difference.estimate), points(difference.lower),
                     points(difference.upper));
}

// A trial asks once, and a study twice.
std::vector<Shortfall> shortfalls_in(const TrialResult& trial) {
  std::vector<Shortfall> shortfalls = trial.study.agreement.shortfalls;
  std::erase(shortfalls, Shortfall::too_few_runs);
  return shortfalls;
}

std::string on_cheapest(const Choice& choice, const TrialReport& report) {
  const std::string best = contender_in_words(choice.best_judge.contender, report);
  if (!choice.cheapest) return fmt::format("Nothing cheaper came close to {}.", best);
  const Finalist& cheapest = *choice.cheapest;
  const std::optional<double> share =
      cheapest.performance.cost
          ? Share(*cheapest.performance.cost, *choice.best_judge.performance.cost).rate()
          : std::nullopt;
  const std::string subject =
      fmt::format("\"{}\"{}", contender_in_words(cheapest.contender, report),
                  share ? fmt::format(", at {:.0f}% of the cost,", 100 * *share) : "");
  const std::string worst =
      decimal_beside(std::max(0.0, -100 * cheapest.against_best_judge.lower), 100 * report.margin, 1);
  if (choice.no_worse) {
    return fmt::format(
        "{} is no worse than {}: it agrees at most {} points less, and --margin allows {:.3g}.", subject,
        best, worst, 100 * report.margin);
  }
  return fmt::format(
      "{} is not shown to be as good as {}: it may agree {} points less, and --margin allows {:.3g}.{}",
      subject, best, worst, 100 * report.margin,
      choice.labels_wanted ? fmt::format(" At these rates, about {} in all would show it.",
                                         counted(*choice.labels_wanted, "label"))
                           : "");
}

std::vector<std::string> trial_findings(const TrialReport& report) {
  std::vector<std::string> found;
  std::vector<std::string> unpriced;
  for (const TrialResult& trial : report.trials) {
    const std::string name = contender_in_words(trial.contender, report);
    if (!trial.performance.cost && !contains(unpriced, trial.contender.judge))
      unpriced.push_back(trial.contender.judge);
    if (trial.study.record.study.synthetic)
      found.push_back(name + " is synthetic: its figures say nothing about a real judge.");
    if (trial.is_spoiled()) {
      found.push_back(fmt::format("{} gave no answer for {}, so nothing was chosen. The first, {}", name,
                                  counted(trial.study.lost_calls, "case"), trial.study.first_failure));
    }
  }
  if (!report.tried_present) {
    found.emplace_back(
        "The metric as it is configured was not tried, so nothing here shows that another choice is as good. "
        "A trial asks only the judges and rubrics that it is given, and each once, without `samples`.");
  } else if (report.choice && report.choice->present->against_best_judge.lower > 0) {
    found.emplace_back(
        "The metric as it is configured agrees more than the best judge alone, beyond chance. "
        "The choice is measured against that judge, so it may agree less than what you have.");
  }
  if (report.left_out > 0)
    found.push_back(fmt::format("Left out of every trial, as a rubric's examples: {}.",
                                counted(report.left_out, "case")));
  if (!unpriced.empty() && report.trials.size() > 1) {
    found.push_back(fmt::format(
        "Nothing can be called cheaper or more expensive than {}. Set `prices` for each judge. If they "
        "are set, pass --refresh: replies that an older version stored have no tokens.",
        join(unpriced, ", ")));
  }
  if (report.choice && report.trials.size() > 1) {
    const std::string best = contender_in_words(report.choice->best_judge.contender, report);
    const std::string leader = contender_in_words(report.trials.front().contender, report);
    if (best != leader)
      found.push_back(fmt::format(
          "{} did best on the half that is chosen on, though {} leads on all the labels.", best, leader));
    if (report.choice->best_judge.performance.cost) found.push_back(on_cheapest(*report.choice, report));
  }
  if (!report.choice && !report.is_spoiled()) {
    found.push_back(
        fmt::format("There are too few labels to choose on one half and check on the other: each half needs "
                    "{0} passes and {0} fails.",
                    least_of_a_class_to_choose));
  }
  return found;
}

std::string on_examples(const ExampleTrial& examples, const TrialReport& report) {
  const std::string name = contender_in_words(examples.contender, report);
  if (examples.ids.empty()) return fmt::format("No mistake of {} can serve as an example.", name);
  if (examples.spoiled)
    return fmt::format("Calls to {} failed, so the effect of the examples is unknown.", name);
  const char* meaning = examples.change.lower > 0   ? "They help."
                        : examples.change.upper < 0 ? "They do harm: leave them out."
                                                    : "That could be chance.";
  std::string text = fmt::format(
      "With {} from its worst mistakes, the agreement of {} on the held-out half goes from {} to {}, "
      "or {} points. {}",
      counted(examples.ids.size(), "example"), name, percent(examples.without.agreement),
      percent(examples.with.agreement), difference_in_words(examples.change), meaning);
  if (!examples.with.cost || !examples.without.cost) return text;
  return text + fmt::format(" 1,000 cases then cost {}, against {}.", money(1000 * *examples.with.cost),
                            money(1000 * *examples.without.cost));
}

std::string step_after_trial(const TrialReport& report) {
  if (report.is_spoiled())
    return "Fix the judge or leave it out, then repeat the trial, which asks only for what is missing.";
  if (!report.choice) return "Label more cases, then repeat the trial, which asks only about those.";
  return fmt::format(
      "If the choice is new, put it in place of the metric's whole table, then run `assize calibrate {}`.",
      report.metric);
}

// ---- Tables ----

std::vector<Cell> headings_of(std::initializer_list<const char*> titles) {
  std::vector<Cell> cells;
  cells.reserve(titles.size());
  for (const char* title : titles) cells.push_back({title, Tone::faint});
  return cells;
}

// What matters most comes first, since a narrow terminal shortens the last cell.
std::vector<Cell> performance_cells(std::string name, const Performance& performance,
                                    std::string difference) {
  return {{std::move(name)},
          {percent(performance.agreement)},
          {std::move(difference)},
          {performance.cost ? money(1000 * *performance.cost) : "n/a"},
          {with_commas(performance.right_cases)}};
}

std::string trials_table(const TrialReport& report, const Terminal& terminal) {
  std::vector<std::vector<Cell>> rows{
      headings_of({"Judge", "Agreement", "Points behind", "Cost of 1,000", "Right", "Unscored", "Admitted"})};
  for (const TrialResult& trial : report.trials) {
    const std::optional<Bounds>& behind = trial.against_best;
    const std::string difference =
        behind ? fmt::format("{:.1f}, {}", std::abs(100 * behind->estimate),
                             is_beyond_chance(*behind) ? "beyond chance" : "within chance")
               : "";
    std::vector<Cell>& row = rows.emplace_back(
        performance_cells(contender_in_words(trial.contender, report), trial.performance, difference));
    row.push_back({with_commas(trial.study.agreement.unscored)});
    row.push_back(shortfalls_in(trial).empty() ? Cell{"yes"} : Cell{"no", Tone::caution});
  }
  return terminal.table(rows, 2);
}

std::string finalists_table(const Choice& choice, const TrialReport& report, const Terminal& terminal) {
  std::vector<std::vector<Cell>> rows{
      headings_of({"", "", "Agreement", "Points more", "Cost of 1,000", "Right", "Calls a case"})};
  const auto add = [&](const char* role, const Finalist& finalist) {
    const bool is_best = finalist.contender.is_same_as(choice.best_judge.contender);
    std::vector<Cell>& row = rows.emplace_back(
        performance_cells(contender_in_words(finalist.contender, report), finalist.performance,
                          is_best ? "" : difference_in_words(finalist.against_best_judge)));
    row.insert(row.begin(), {role, Tone::faint});
    row.push_back({fmt::format("{:.2f}", finalist.performance.calls)});
  };
  if (choice.present) add("Configured", *choice.present);
  add("Best judge", choice.best_judge);
  if (choice.best_panel) add("Best panel", *choice.best_panel);
  if (choice.best_cascade) add("Best cascade", *choice.best_cascade);
  if (choice.cheapest) add("Cheapest", *choice.cheapest);
  return terminal.paragraph(fmt::format("Chosen from {} on {}, and measured on the {} that were held out:",
                                        counted(choice.contenders, "configuration"),
                                        counted(choice.chosen_on, "case"),
                                        with_commas(choice.best_judge.performance.cases))) +
         terminal.table(rows, 2);
}

// Neither wrapped nor indented, so that it can be pasted.
std::string to_paste(std::string_view title, const std::string& toml, const Terminal& terminal) {
  return "\n" + terminal.paragraph(title, 0, Tone::strong) + printable(toml, Lines::keep);
}

// ---- JSON ----

json::Value difference_document(const Bounds& difference) {
  return json::Object{{"estimate", difference.estimate},
                      {"lower", difference.lower},
                      {"upper", difference.upper},
                      {"beyond_chance", is_beyond_chance(difference)}};
}

json::Value performance_document(const Performance& performance) {
  return json::Object{{"agreement", performance.agreement},
                      {"right", performance.right_cases},
                      {"calls_a_case", performance.calls},
                      {"cost_a_case", performance.cost}};
}

json::Value rubric_name(const Contender& contender) {
  return contender.rubric.empty() ? json::Value() : json::Value(contender.rubric);
}

json::Value trial_result_document(const TrialResult& trial) {
  json::Value study = study_document(trial.study);
  std::erase_if(*study.if_object(), [](const json::Member& member) {
    return is_any(member.key, {"format", "findings", "next_step", "lane", "record", "page"});
  });
  study.set("admitted", shortfalls_in(trial).empty());
  study.set("reasons", list_of(shortfalls_in(trial), name_of<Shortfall>));
  study.set("against_best", trial.against_best ? difference_document(*trial.against_best) : json::Value());
  return merged({json::Object{{"judge", trial.contender.judge}, {"rubric", rubric_name(trial.contender)}},
                 performance_document(trial.performance), study});
}

json::Value choice_document(const Choice& choice, const TrialReport& report) {
  const auto finalist = [&](const std::optional<Finalist>& one) {
    if (!one) return json::Value();
    return merged({metric_keys_of(one->contender), performance_document(one->performance),
                   json::Object{{"escalated", one->performance.escalated},
                                {"against_best_judge", difference_document(one->against_best_judge)},
                                {"configuration", configuration_of(one->contender, report)}}});
  };
  return json::Object{{"chosen_on", choice.chosen_on},
                      {"held_out", choice.best_judge.performance.cases},
                      {"configured", finalist(choice.present)},
                      {"best_judge", finalist(choice.best_judge)},
                      {"best_panel", finalist(choice.best_panel)},
                      {"best_cascade", finalist(choice.best_cascade)},
                      {"cheapest", finalist(choice.cheapest)},
                      {"no_worse", choice.no_worse},
                      {"labels_wanted", choice.labels_wanted},
                      {"configuration", configuration_of(choice.recommended().contender, report)}};
}

json::Value examples_document(const ExampleTrial& examples) {
  json::Value document = json::Object{{"judge", examples.contender.judge},
                                      {"rubric", rubric_name(examples.contender)},
                                      {"ids", list_of(examples.ids)},
                                      {"toml", examples.toml},
                                      {"whole_rubric", examples.is_whole_rubric}};
  if (examples.ids.empty() || examples.spoiled) return document;
  document.set("without", performance_document(examples.without));
  document.set("with", performance_document(examples.with));
  document.set("change", difference_document(examples.change));
  return document;
}

Bill bill_of_trial(const TrialReport& report) {
  Bill bill;
  for (const LaneFacts& lane : report.lanes) bill.add({lane.calls, lane.usage, lane.cost});
  return bill;
}

}  // namespace

bool TrialResult::is_spoiled() const { return too_many_lost(study.lost_calls, performance.cases); }

bool TrialReport::is_spoiled() const {
  return std::ranges::any_of(trials, &TrialResult::is_spoiled) || (examples && examples->spoiled);
}

json::Value trial_document(const TrialReport& report) {
  std::vector<std::string> findings = trial_findings(report);
  if (report.examples) findings.push_back(on_examples(*report.examples, report));
  const Bill bill = bill_of_trial(report);
  return json::Object{{"format", 1},
                      {"metric", report.metric},
                      {"margin", report.margin},
                      {"left_out", report.left_out},
                      {"calls", bill.calls},
                      {"cost", bill.cost},
                      {"findings", list_of(findings)},
                      {"next_step", step_after_trial(report)},
                      {"choice", report.choice ? choice_document(*report.choice, report) : json::Value()},
                      {"examples", report.examples ? examples_document(*report.examples) : json::Value()},
                      {"trials", list_of(report.trials, trial_result_document)}};
}

std::string trial_summary(const TrialReport& report, const Terminal& terminal) {
  const Bill bill = bill_of_trial(report);
  std::string out =
      terminal.paint(Tone::strong, "TRIAL") +
      fmt::format("  {}: {}, {}{}. Nothing was recorded.\n\n", report.metric,
                  counted(report.trials.front().performance.cases, "labelled case"),
                  counted(bill.calls, "new call"), bill.cost ? ", cost " + money(*bill.cost) : "");
  out += trials_table(report, terminal) +
         terminal.paragraph(
             "Agreement is the mean of the share of people's passes, and of their fails, that are right.", 2,
             Tone::faint) +
         "\n";
  const std::optional<Choice>& choice = report.choice;
  if (choice && report.trials.size() > 1) out += finalists_table(*choice, report, terminal) + "\n";
  for (const std::string& finding : trial_findings(report)) out += terminal.paragraph(finding);
  if (choice && choice->cheapest && !choice->no_worse) {
    out +=
        to_paste("Cheaper, but unproven:", configuration_of(choice->cheapest->contender, report), terminal);
  }
  if (choice)
    out += to_paste("The choice:", configuration_of(choice->recommended().contender, report), terminal);
  if (const std::optional<ExampleTrial>& examples = report.examples) {
    out += "\n" + terminal.paragraph(on_examples(*examples, report));
    const std::string title =
        examples->is_whole_rubric
            ? "To use them, save this as a .toml file, and name that as the metric's `rubric`:"
            : fmt::format("To use them, add this to the end of {}:", examples->contender.rubric);
    if (!examples->ids.empty()) out += to_paste(title, examples->toml, terminal);
  }
  return out + "\n" + terminal.paragraph("Next: " + step_after_trial(report), 0, Tone::strong);
}

}  // namespace assize
