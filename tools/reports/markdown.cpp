// summary.md. Words from outside stand in code spans, where nothing is markup, a link or a mention.
#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "console/figures.hpp"
#include "console/printable.hpp"
#include "reports/advice.hpp"
#include "reports/run_view.hpp"
#include "reports/slice_table.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// A comment on GitHub holds 65,536 characters.
constexpr std::size_t most_detail_bytes = 40'000;

std::string code(std::string_view text) {
  const std::string shown(trim(printable(text)));
  if (shown.empty()) return "";
  std::string fence = "`";
  while (shown.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", shown);
}

// A bar ends a table's cell even inside a code span.
std::string code_cell(std::string_view text) { return code(replace_all(text, "|", "¦")); }

bool is_inert(std::string_view word) {
  const auto inert = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || static_cast<unsigned char>(c) > 127 ||
           std::string_view(",.;'\"()%+-/?=").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, inert) && lower_ascii(word).find("www.") == std::string::npos;
}

std::string prose_word(std::string_view word) {
  const std::size_t start = std::min(word.find_first_not_of('('), word.size());
  const std::size_t end = std::max(start, word.find_last_not_of(",.;:)") + 1);
  const std::string_view middle = word.substr(start, end - start);
  if (is_inert(middle)) return std::string(word);
  return fmt::format("{}{}{}", word.substr(0, start), code(middle), word.substr(end));
}

// For our own sentences, which have commands in backticks and may name a model or a file.
std::string prose(std::string_view text) {
  const std::string shown = printable(shortened(text, 2000));
  std::string out;
  const auto append = [&](const std::string& piece) {
    // Two fences that touch would read as one.
    out.append(out.ends_with('`') && piece.starts_with('`') ? " " : "").append(piece);
  };
  bool quoted = false;
  for (const std::string_view part : split(shown, '`')) {
    std::vector<std::string> words;
    for (const std::string_view word : split(part, ' ')) words.push_back(prose_word(word));
    append(std::exchange(quoted, !quoted) ? code(part) : join(words, " "));
  }
  return out;
}

std::string badge(Outcome outcome, std::span<const Reason> reasons) {
  static constexpr std::array signs{"ℹ️", "✅", "❌", "⛔"};
  return fmt::format("{} {}", signs.at(static_cast<std::size_t>(outcome)),
                     prose(outcome_words(outcome, reasons)));
}

std::string metric_row(const RunView& view, const MetricVerdict& metric) {
  std::vector<std::string> bounds;
  std::vector<std::string> lines;
  for (const CheckWords& check : checks(view, metric)) {
    bounds.push_back(check.subject + " " + check.figures);
    lines.push_back(check.line);
  }

  const Tally& tally = metric.tally;
  const bool partial = metric.facts && metric.facts->partial();
  return fmt::format("| {} | {} | {} | {} | {}{} | {} of {} |\n", code_cell(metric.name),
                     badge(metric.outcome, metric.reasons), join(bounds, "<br>"), join(lines, "<br>"),
                     tally.mean() ? decimal(*tally.mean()) : "", partial ? " (partial)" : "",
                     with_commas(tally.scored()), with_commas(tally.cases()));
}

std::string remark_items(std::span<const Remark> remarks) {
  std::string out;
  for (const Remark& remark : remarks)
    out += fmt::format("- {}: {}\n", prose(remark.lead), code(remark.quote));
  return out;
}

std::string slice_rows(const SliceTable& table) {
  if (table.rows.empty()) return "";
  std::string out = fmt::format("\n| {} |\n|---|", join(table.headings, " | "));
  for (std::size_t column = 1; column < table.headings.size(); ++column) out += "--:|";
  for (const std::vector<std::string>& row : table.rows) {
    out += fmt::format("\n| {} | {} |", code_cell(row.front()), join(std::span(row).subspan(1), " | "));
  }
  return fmt::format("{}\n\n{}\n", out, table.note);
}

std::string metric_details(const RunView& view, const MetricVerdict& metric) {
  std::string out = fmt::format("\n### {}\n\n", code(metric.name));
  for (const std::string& finding : findings(metric, view.run)) out += fmt::format("- {}\n", prose(finding));
  out += fmt::format("- Scores: {}.\n", judge_line(view, metric));
  out += remark_items(unscored_remarks(view, metric, 3));
  const std::string warnings = warnings_line(metric.tally);
  if (!warnings.empty()) out += fmt::format("- {}\n", prose(warnings));
  if (metric.tally.count(Standing::passed) < metric.tally.cases() || metric.outcome >= Outcome::fail)
    out += slice_rows(slice_table(view, metric, 20));
  const WorstCases worst = worst_cases(view, metric, 10);
  if (worst.entries.empty()) return out;
  out += fmt::format("\n<details{}><summary>{}</summary>\n\n", metric.outcome == Outcome::fail ? " open" : "",
                     worst.title);
  for (const auto& entry : worst.entries) {
    out += fmt::format("- {} ({}): {}\n", code(entry.id), entry.score, code(entry.rationale));
  }
  return out + "\n</details>\n";
}

}  // namespace

std::string render_markdown(const RunView& view) {
  std::string out = fmt::format("## Assize: {}\n\n", badge(view.verdict.outcome, view.verdict.reasons));
  for (const std::string& caveat : caveats(view)) out += fmt::format("> **Note:** {}\n\n", prose(caveat));
  out += "| Metric | Verdict | Estimate (bounds) | Limit | Mean | Scored |\n|---|---|---|---|--:|--:|\n";
  const std::vector<const MetricVerdict*> metrics = view.metrics_by_urgency();
  for (const MetricVerdict* metric : metrics) out += metric_row(view, *metric);
  const std::string next = next_step(view.verdict, view.run);
  if (!next.empty()) out += fmt::format("\n**Next:** {}\n", prose(next));
  const std::string lanes = remark_items(lane_remarks(view.run));
  if (!lanes.empty()) out += "\n" + lanes;
  for (const MetricVerdict* metric : metrics) {
    if (out.size() > most_detail_bytes) {
      out += "\nThe other metrics' details are in `report.html`.\n";
      break;
    }
    out += metric_details(view, *metric);
  }
  return out + fmt::format("\n{}. {}.\n", prose(scope_line(view.run)), usage_line(view.run));
}

}  // namespace assize
