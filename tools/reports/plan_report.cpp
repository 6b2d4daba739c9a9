#include "reports/plan_report.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "console/figures.hpp"
#include "reports/drop_forecast.hpp"
#include "reports/json_parts.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// The share of a weaker release's outputs that the advice supposes to be bad.
constexpr double weaker_fail_rate = 0.5;

PlannedStudy study_to_make(const GatePlan& plan) {
  if (const std::optional<PlannedGate> gate = plan.workable(&Chances::with_review)) return gate->study;
  return plan.least_to_admit().value_or(plan.studies.back());
}

std::size_t rounded_up(double count) { return static_cast<std::size_t>(std::ceil(count - 1e-9)); }

// How many outputs of a healthy release people would label to find the study's fails.
std::optional<std::size_t> labels_to_find_fails(const GatePlan& plan) {
  const std::optional<double> labels = Share(study_to_make(plan).fails, 1 - plan.pass_rate).rate();
  return labels ? std::optional(rounded_up(*labels)) : std::nullopt;
}

bool fails_are_scarce(const GatePlan& plan) { return 1 - plan.pass_rate < planned_share_of_fails / 1.5; }

std::vector<std::string> study_commands(const GatePlan& plan) {
  const PlannedStudy study = study_to_make(plan);
  const double fail_rate = 1 - plan.pass_rate;
  std::vector<std::string> commands;
  const auto draw = [&](std::string_view data, std::size_t size, std::string_view name) {
    commands.push_back(fmt::format("assize sample{} --size {} --out labels/METRIC/{}.csv", data, size, name));
  };
  if (fails_are_scarce(plan)) {
    const auto labels = static_cast<double>(study.labels);
    const std::size_t weaker =
        rounded_up(labels * (planned_share_of_fails - fail_rate) / (weaker_fail_rate - fail_rate));
    draw("", study.labels - weaker, "today");
    draw(" --data weaker.jsonl", weaker, "weaker");
  } else {
    draw("", std::max(study.labels, labels_to_find_fails(plan).value_or(0)), "today");
  }
  commands.emplace_back("assize calibrate METRIC --labels labels/METRIC");
  return commands;
}

json::Value planned_study_document(const PlannedStudy& study) {
  return json::Object{
      {"labels", study.labels}, {"fails", study.fails}, {"chance_of_admission", study.chance_of_admission}};
}

json::Value planned_gate_document(const std::optional<PlannedGate>& gate) {
  if (!gate) return {};
  return json::Object{{"cases", gate->cases},
                      {"labels", gate->study.labels},
                      {"chance_of_passing", gate->chances.alone},
                      {"chance_with_review", gate->chances.with_review}};
}

std::string sizes_table(const GatePlan& plan, const Terminal& terminal) {
  std::vector<std::vector<Cell>> rows{{{"Labels", Tone::faint}}, {{"The judge is admitted"}}};
  for (const PlannedStudy& study : plan.studies) {
    rows[0].push_back({with_commas(study.labels), Tone::faint});
    rows[1].push_back({fmt::format("{:.0f}%", 100 * study.chance_of_admission)});
  }
  for (const std::vector<PlannedGate>& gates : plan.gates) {
    std::vector<Cell>& row = rows.emplace_back(std::vector<Cell>{{counted(gates.front().cases, "case")}});
    for (const PlannedGate& gate : gates) {
      row.push_back({fmt::format("{:.0f}/{:.0f}%", 100 * gate.chances.alone, 100 * gate.chances.with_review),
                     gate.chances.with_review >= good_chance ? Tone::good : Tone::plain});
    }
  }
  return terminal.table(rows, 2);
}

std::string what_it_takes(const GatePlan& plan, const PlanOptions& options) {
  if (!plan.least_to_admit())
    return "This judge errs too often to be admitted. Improve the rubric, or take a better model.";
  if (!options.terms.threshold)
    return fmt::format("--max-drop needs only that the judge is admitted: about {} labels.",
                       plan.least_to_admit()->labels);
  const auto sizes = [](const PlannedGate& gate) {
    return fmt::format("{} and {} labels", counted(gate.cases, "case"), gate.study.labels);
  };
  const std::optional<PlannedGate> reviewed = plan.workable(&Chances::with_review);
  if (!reviewed)
    return fmt::format("None of these reaches {}. Lower the threshold, or use --max-drop.",
                       percent(good_chance));
  const std::optional<PlannedGate> alone = plan.workable(&Chances::alone);
  return fmt::format(
      "A chance of {} takes {}, with a review of about {} whenever the judge alone is inconclusive. Without "
      "reviews {}.",
      percent(good_chance), sizes(*reviewed),
      counted(cases_in_review(plan.pass_rate, options.judge, reviewed->cases), "case"),
      alone ? "it takes " + sizes(*alone) : "none of these reaches it");
}

std::string how_to_study(const GatePlan& plan, const Terminal& terminal) {
  const PlannedStudy study = study_to_make(plan);
  std::string text = fmt::format("The study needs about {} that people fail.", counted(study.fails, "case"));
  if (fails_are_scarce(plan)) {
    const std::optional<std::size_t> labels = labels_to_find_fails(plan);
    text += fmt::format(
        " A healthy release {}. So also label outputs of a weaker one, here weaker.jsonl, of which about "
        "half are bad: an older "
        "release, or this one on hard inputs. Its mistakes should be like today's, since obvious ones make "
        "the judge look better than it is.",
        labels ? fmt::format("has that many among {} outputs", with_commas(*labels)) : "has none");
  }
  std::string out =
      terminal.paragraph(text +
                         " Never choose cases by the judge's verdict. Label what is drawn, then calibrate:") +
      "\n";
  for (const std::string& command : study_commands(plan)) out.append("  ").append(command).append("\n");
  return out;
}

}  // namespace

json::Value plan_document(const GatePlan& plan, const PlanOptions& options) {
  json::Array gates;
  for (const std::vector<PlannedGate>& row : plan.gates)
    std::ranges::transform(row, std::back_inserter(gates), planned_gate_document);
  return json::Object{
      {"format", 1},
      {"people_pass_rate", plan.pass_rate},
      {"tpr", options.judge.tpr},
      {"tnr", options.judge.tnr},
      {"studies", list_of(plan.studies, planned_study_document)},
      {"gates", std::move(gates)},
      {"workable", planned_gate_document(plan.workable(&Chances::alone))},
      {"workable_with_review", planned_gate_document(plan.workable(&Chances::with_review))},
      {"baseline_forecast",
       options.terms.max_drop ? drop_document(drop_forecast(options.terms, options.cases, 1, options.flipped))
                              : json::Value()},
      {"commands", list_of(plan.least_to_admit() ? study_commands(plan) : std::vector<std::string>())}};
}

std::string plan_summary(const GatePlan& plan, const PlanOptions& options, const Terminal& terminal) {
  std::string out = terminal.paragraph(
      fmt::format("Suppose that people would pass {} of a healthy release, and that the judge passes {} of "
                  "good outputs and fails {} of bad ones.",
                  percent(plan.pass_rate), percent(options.judge.tpr), percent(options.judge.tnr)));
  if (options.terms.threshold) {
    out += terminal.paragraph(fmt::format(
        "Each cell gives its chance to pass a threshold of {}: first by the judge alone, then with a review.",
        percent(*options.terms.threshold)));
  }
  out += "\n" + sizes_table(plan, terminal) + "\n" +
         terminal.paragraph(what_it_takes(plan, options), 0, Tone::strong);
  if (options.terms.max_drop)
    out += "\n" + drop_summary(drop_forecast(options.terms, options.cases, 1, options.flipped), options.cases,
                               terminal);
  return plan.least_to_admit() ? out + "\n" + how_to_study(plan, terminal) : out;
}

}  // namespace assize
