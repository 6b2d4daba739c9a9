#include "reports/preview_report.hpp"

#include <fmt/core.h>

#include "console/figures.hpp"
#include "console/printable.hpp"
#include "console/terminal.hpp"
#include "core/lookup.hpp"
#include "records/row_json.hpp"
#include "reports/json_parts.hpp"
#include "reports/run_view.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::string outlook_text(const Outlook& outlook, const Terminal& terminal) {
  const std::string kind =
      outlook.metric.exact()
          ? "a built-in check"
          : fmt::format("{}, judged by {}", name_of(outlook.calibration), judges_in_words(outlook.metric));
  return terminal.paint(Tone::strong, outlook.metric.name) + terminal.paint(Tone::faint, "  " + kind) + "\n" +
         terminal.paragraph(outlook.standing, 2);
}

std::string calls_text(const PlannedCalls& planned) {
  std::string line = counted(planned.calls, "call");
  if (planned.calls == 0) return line;
  line += fmt::format(", about {} tokens in and {} out", with_commas(planned.usage.input_tokens),
                      with_commas(planned.usage.output_tokens));
  return planned.cost ? line + ", costing about " + money(*planned.cost) : line;
}

std::string estimate_text(const CallEstimate& estimate, const Terminal& terminal) {
  std::string line = calls_text(estimate.sure);
  if (estimate.stored > 0) line += fmt::format("; the store answers {}", counted(estimate.stored, "case"));
  std::string text = terminal.paragraph(line + ".", 2);
  if (estimate.if_needed.calls > 0) {
    text += terminal.paragraph(
        fmt::format("Depending on the first answers, up to another {}.", calls_text(estimate.if_needed)), 2);
  }
  if (estimate.withheld > 0) {
    text += terminal.paragraph(
        fmt::format("{} will not be scored: data_policy must be \"permitted\" or \"redacted\".",
                    counted(estimate.withheld, "case")),
        2, Tone::caution);
  }
  if (estimate.truncated > 0) {
    text += terminal.paragraph(fmt::format("{} will be cut to max_input_chars, which puts a case in doubt.",
                                           counted(estimate.truncated, "case")),
                               2, Tone::caution);
  }
  return text;
}

// So that the content's own words cannot pass for ours.
std::string behind_a_bar(const std::string& title, const std::string& content, const Terminal& terminal) {
  std::string text = terminal.paragraph(title, 2, Tone::faint);
  const std::string shown = printable(content, Lines::keep);
  for (const std::string_view line : split(shown, '\n')) text.append("  | ").append(line) += '\n';
  return text;
}

std::string reading_text(const RunPlan& plan, const Terminal& terminal) {
  std::vector<std::string> read;
  read.reserve(plan.reading.columns.size());
  for (const auto& [name, column] : plan.reading.columns)
    read.push_back(name == column ? name : fmt::format("{} (as {})", column, name));
  std::string text = terminal.paragraph(fmt::format("Columns read: {}.", join(read, ", ")), 2);
  if (!plan.reading.unread.empty())
    text += terminal.paragraph(
        fmt::format("Columns not read: {}.", shortened(join(plan.reading.unread, ", "), 600)), 2);
  text += terminal.paragraph(fmt::format("Empty outputs: {}.", with_commas(plan.outputs.empty)), 2,
                             plan.outputs.empty > 0 ? Tone::caution : Tone::plain);
  if (plan.outputs.missing > 0)
    text += terminal.paragraph(
        fmt::format("Failed requests, which stay unscored: {}.", with_commas(plan.outputs.missing)), 2,
        Tone::caution);
  return text;
}

// Each field's beginning stays in view, however long the fields before it are.
std::string abridged(std::string_view content) {
  constexpr std::size_t longest_line = 200;
  constexpr std::size_t most_lines_a_field = 6;
  std::vector<std::string> kept;
  std::size_t in_field = 0;
  for (const std::string_view line : split(content, '\n')) {
    in_field = line.starts_with('<') ? 0 : in_field + 1;
    if (in_field <= most_lines_a_field) kept.push_back(shortened(line, longest_line));
    if (in_field == most_lines_a_field + 1) kept.emplace_back("…");
  }
  return join(kept, "\n");
}

std::string example_text(const RunPlan::Example& example, const Terminal& terminal) {
  std::string text = "\n" + terminal.paragraph(fmt::format("Case {}, as the judge of {} gets it", example.id,
                                                           example.metric),
                                               0, Tone::strong);
  for (const auto& [role, content] : example.prompt) text += behind_a_bar(role, abridged(content), terminal);
  return text +
         terminal.paragraph(fmt::format("`assize explain {} {}` shows all of it, with the instructions.",
                                        example.metric, shell_word(example.id)),
                            2, Tone::faint);
}

std::string exchange_text(const Explanation::Exchange& exchange, bool is_repeat, const Terminal& terminal) {
  std::string text =
      "\n" + terminal.paragraph(
                 fmt::format("What {} is sent{}{}{}", exchange.judge,
                             exchange.sample > 0 ? fmt::format(" for sample {}", exchange.sample) : "",
                             exchange.if_needed ? ", if it is needed" : "",
                             exchange.swapped ? ", with B shown first" : ""),
                 0, Tone::strong);
  if (is_repeat) text += terminal.paragraph("The same as above.", 2, Tone::faint);
  for (const auto& [role, content] : exchange.prompt)
    text += is_repeat ? "" : behind_a_bar(role, content, terminal);
  const auto& [model, replies, usage, adaptation] = exchange.stored;
  if (replies.empty())
    return text + terminal.paragraph("The store has no accepted reply to this.", 2, Tone::caution);
  for (const std::string& reply : replies) {
    const std::string title = &reply == &replies.back() ? "accepted reply" : "rejected reply";
    text += behind_a_bar(model.empty() ? title : fmt::format("{}, from {}", title, model), reply, terminal);
  }
  return text;
}

std::string part_text(const ScorePart& part, std::size_t number, const Terminal& terminal) {
  std::string title =
      fmt::format("{} {}: {}", name_of(part.kind), number, part.passed() ? "passed" : "FAILED");
  if (part.weight != 1) title += fmt::format(", weight {}", part.weight);
  for (const std::size_t passage : part.passages) title += fmt::format(", passage {}", passage);
  return behind_a_bar(title, fmt::format("\"{}\"\n{}", part.text, part.rationale), terminal);
}

std::string evidence_text(const std::string& title, const Evidence& evidence, const Terminal& terminal) {
  const Score* score = evidence.score();
  const Unscored* unscored = evidence.unscored();
  const std::string result = score ? fmt::format("{:.3g}", score->value) : std::string(evidence.status());
  std::string text = behind_a_bar(fmt::format("{}: {}", title, result),
                                  score ? score->rationale : unscored->reason, terminal);
  for (std::size_t i = 0; score && i < score->parts.size(); ++i)
    text += part_text(score->parts[i], i + 1, terminal);
  for (const Warning warning : evidence.warnings.list())
    text += terminal.paragraph(name_of(warning), 2, Tone::caution);
  if (unscored) {
    for (const std::string& reply : unscored->replies)
      text += behind_a_bar("rejected reply", reply, terminal);
  }
  for (const Evidence& vote : evidence.votes) {
    const bool stands_in = !evidence.escalated_to.empty() && &vote == &evidence.votes.back();
    text += evidence_text((stands_in ? "escalated to " : "vote of ") + vote.judge, vote, terminal);
  }
  return text;
}

std::string run_text(const Explanation::InRun& run, const Terminal& terminal) {
  if (run.verdict.empty()) return "";
  std::string text =
      "\n" + terminal.paragraph(fmt::format("In the run {}: {}", run.path, run.verdict), 0, Tone::strong) +
      terminal.paragraph("This is its result at that time. `--run RUN` shows another run.", 2, Tone::faint);
  for (const std::string& finding : run.findings) text += terminal.paragraph(finding, 2);
  return run.row ? text + evidence_text("case " + run.row->subject.id, run.row->evidence, terminal) : text;
}

json::Value outlook_document(const Outlook& outlook) {
  const std::optional<Fingerprint>& fingerprint = outlook.metric.fingerprint;
  return json::Object{{"judge", outlook.metric.judge},
                      {"calibration", name_of(outlook.calibration)},
                      {"gates", outlook.gates},
                      {"obstacles", list_of(outlook.obstacles, name_of<Reason>)},
                      {"standing", outlook.standing},
                      {"fingerprint", fingerprint ? json::Value(fingerprint->digest) : json::Value()}};
}

json::Value calls_document(const PlannedCalls& planned) {
  return json::Object{{"calls", planned.calls},
                      {"input_tokens", planned.usage.input_tokens},
                      {"output_tokens", planned.usage.output_tokens},
                      {"cost", planned.cost}};
}

json::Value estimate_document(const CallEstimate& estimate) {
  return merged(
      {json::Object{
           {"withheld", estimate.withheld}, {"truncated", estimate.truncated}, {"stored", estimate.stored}},
       calls_document(estimate.sure), json::Object{{"if_needed", calls_document(estimate.if_needed)}}});
}

json::Value planned_lane_document(const LaneFacts& lane) {
  const bool skipped = lane.status == LaneStatus::skipped;
  return json::Object{{"adapter", lane.adapter},
                      {"status", skipped ? "skipped" : "ready"},
                      {"reason", skipped ? json::Value(lane.reason) : json::Value()},
                      {"synthetic", lane.synthetic}};
}

json::Value part_document(const Explanation::PromptPart& part) {
  return json::Object{{"role", part.role}, {"content", part.content}};
}

json::Value planned_dataset_document(const RunPlan& plan) {
  json::Object columns;
  for (const auto& [name, column] : plan.reading.columns) columns.push_back({name, column});
  return json::Object{{"name", plan.dataset.name},
                      {"cases", plan.dataset.cases},
                      {"pairs", plan.dataset.shape == Shape::pair},
                      {"digest", plan.dataset.digest},
                      {"format", plan.reading.format.empty() ? "plain" : plan.reading.format},
                      {"columns", columns},
                      {"unread_columns", list_of(plan.reading.unread)},
                      {"empty_outputs", plan.outputs.empty},
                      {"failed_requests", plan.outputs.missing}};
}

json::Value example_document(const std::optional<RunPlan::Example>& example) {
  if (!example) return {};
  return json::Object{
      {"id", example->id}, {"metric", example->metric}, {"prompt", list_of(example->prompt, part_document)}};
}

json::Value exchange_document(const Explanation::Exchange& exchange) {
  return json::Object{{"judge", exchange.judge},
                      {"swapped", exchange.swapped},
                      {"sample", exchange.sample},
                      {"prompt", list_of(exchange.prompt, part_document)},
                      {"served_model", exchange.stored.served_model},
                      {"replies", list_of(exchange.stored.replies)}};
}

// Rows have one writer, which goes straight to text.
json::Value row_document(const Row& row) {
  std::string line;
  append_row(line, row);
  return json::parse(line);
}

}  // namespace

std::string plan_text(const RunPlan& plan) {
  const Terminal terminal = Terminal::standard_output();
  std::string text = terminal.paragraph(
      fmt::format("The project is valid. {} has {}.", plan.dataset.name,
                  counted(plan.dataset.cases, plan.dataset.shape == Shape::pair ? "pair" : "case")));
  text += reading_text(plan, terminal);
  for (const LaneFacts& lane : plan.lanes) {
    const bool skipped = lane.status == LaneStatus::skipped;
    const std::string state = skipped          ? "will be skipped: " + lane.reason
                              : lane.synthetic ? "is ready, and synthetic"
                                               : "is ready";
    text += terminal.paragraph(fmt::format("The judge {} ({}) {}.", lane.name, lane.adapter, state), 0,
                               skipped ? Tone::bad : Tone::plain);
  }
  if (plan.example) text += example_text(*plan.example, terminal);
  for (const auto& [outlook, estimate, withholds] : plan.metrics) {
    text += "\n" + outlook_text(outlook, terminal) + estimate_text(estimate, terminal);
    for (const FieldName name : withholds) {
      if (plan.reading.columns.contains(std::string(name_of(name))))
        text += terminal.paragraph(fmt::format("Its judge is not sent `{}`.", name_of(name)), 2);
    }
  }
  for (const std::string& name : plan.removed_gates) {
    text +=
        "\n" + terminal.paragraph(
                   fmt::format("The gate {0} is no longer in the configuration, and blocks every run until "
                               "it is back or `assize retire {0}` ends it.",
                               name),
                   0, Tone::bad);
  }
  return text + "\n" +
         terminal.paragraph(fmt::format(
             "A run would make {}{}, before any retries and repairs.{}", counted(plan.calls, "call"),
             plan.calls_if_needed > 0 ? fmt::format(" and up to {} more", with_commas(plan.calls_if_needed))
                                      : "",
             plan.probes ? "" : " None was made now; `--probe` tries each judge once."));
}

json::Value plan_document(const RunPlan& plan) {
  json::Object lanes, metrics;
  for (const LaneFacts& lane : plan.lanes) lanes.push_back({lane.name, planned_lane_document(lane)});
  for (const auto& [outlook, estimate, withholds] : plan.metrics) {
    metrics.push_back(
        {outlook.metric.name, merged({outlook_document(outlook), estimate_document(estimate)})});
  }
  return json::Object{{"dataset", planned_dataset_document(plan)},
                      {"example", example_document(plan.example)},
                      {"lanes", std::move(lanes)},
                      {"metrics", std::move(metrics)},
                      {"removed_gates", list_of(plan.removed_gates)},
                      {"calls", plan.calls},
                      {"calls_if_needed", plan.calls_if_needed}};
}

std::string explanation_text(const Explanation& explanation) {
  const Terminal terminal = Terminal::standard_output();
  std::string text = outlook_text(explanation.outlook, terminal);
  if (explanation.skip_reason) {
    text += terminal.paragraph("Its judge would be skipped: " + *explanation.skip_reason, 2, Tone::bad);
  }
  if (const std::optional<Fingerprint>& fingerprint = explanation.outlook.metric.fingerprint) {
    std::vector<std::vector<Cell>> rows;
    rows.reserve(explanation.covers.size());
    for (const FingerprintInput& part : explanation.covers) {
      rows.push_back({{part.digest.substr(0, 16), Tone::faint}, {part.label}, {part.shown}});
    }
    text += "\n" + terminal.paragraph("Fingerprint " + fingerprint->digest, 0, Tone::strong) +
            terminal.table(rows, 2);
  }
  if (const auto& subject = explanation.subject) {
    if (subject->withheld) text += "\nThis case's data_policy keeps it from every judge.\n";
    for (const Explanation::Exchange& exchange : subject->exchanges) {
      const auto* first = find_by(subject->exchanges, exchange.prompt, &Explanation::Exchange::prompt);
      text += exchange_text(exchange, first != &exchange, terminal);
    }
  }
  return explanation.run ? text + run_text(*explanation.run, terminal) : text;
}

json::Value explanation_document(const Explanation& explanation) {
  json::Value document = outlook_document(explanation.outlook);
  document.set("metric", explanation.outlook.metric.name);
  document.set("covers", list_of(explanation.covers, [](const FingerprintInput& part) {
                 return json::Object{{"label", part.label}, {"value", part.shown}, {"digest", part.digest}};
               }));
  if (explanation.skip_reason) document.set("skipped", *explanation.skip_reason);
  if (const auto& subject = explanation.subject) {
    document.set("case", json::Object{{"id", subject->id},
                                      {"withheld", subject->withheld},
                                      {"exchanges", list_of(subject->exchanges, exchange_document)}});
  }
  if (const auto& run = explanation.run) {
    document.set("run", json::Object{{"path", run->path},
                                     {"metric", run->metric},
                                     {"evidence", run->row ? row_document(*run->row) : json::Value()}});
  }
  return document;
}

}  // namespace assize
