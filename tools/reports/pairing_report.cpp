#include "reports/pairing_report.hpp"

#include <fmt/core.h>
#include <set>

#include "console/printable.hpp"
#include "reports/json_parts.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

std::size_t count_pools(const PairingSummary& summary) {
  std::set<std::size_t> pools;
  for (const PairingSummary::Candidate& candidate : summary.candidates) pools.insert(candidate.pool);
  return pools.size();
}

std::vector<std::string> skipped_outputs(const PairingSummary& summary) {
  std::vector<std::string> found;
  for (const auto& [cases, why] : {std::pair(summary.withheld, "withheld by the data policy"),
                                   {summary.no_output, "the request for the output failed"},
                                   {summary.no_input, "no input or context to pair by"},
                                   {summary.alone, "no other candidate answered its input"}}) {
    if (cases > 0) found.push_back(fmt::format("Skipped {}: {}.", counted(cases, "case"), why));
  }
  return found;
}

std::vector<std::string> pairing_cautions(const PairingSummary& summary) {
  std::vector<std::string> found = skipped_outputs(summary);
  if (summary.differing > 0) {
    found.push_back(fmt::format(
        "Left out of {}: an input, message, context, reference or criteria in which the two cases differ.",
        counted(summary.differing, "pair")));
  }
  if (summary.without_input > 0) {
    found.push_back(
        fmt::format("The judge will see no input in {}. Keep each candidate's own prompt out of `input`, or "
                    "give it as a system message.",
                    counted(summary.without_input, "pair")));
  }
  if (const std::size_t pools = count_pools(summary); pools > 1) {
    found.push_back(fmt::format(
        "The candidates form {} pools that share no input, and cannot be ranked against each other.", pools));
  }
  return found;
}

}  // namespace

json::Value PairingReport::document() const {
  const auto candidate_document = [](const PairingSummary::Candidate& one) {
    return json::Object{{"name", one.name}, {"as_a", one.as_a}, {"as_b", one.as_b}};
  };
  return json::Object{{"format", 1},
                      {"file", file},
                      {"pairs", summary.pairs},
                      {"every_pair", summary.every_pair},
                      {"inputs", summary.inputs},
                      {"pools", count_pools(summary)},
                      {"candidates", list_of(summary.candidates, candidate_document)},
                      {"skipped", json::Object{{"withheld", summary.withheld},
                                               {"no_output", summary.no_output},
                                               {"no_input", summary.no_input},
                                               {"alone", summary.alone}}},
                      {"differing", summary.differing},
                      {"cautions", list_of(pairing_cautions(summary))}};
}

std::string PairingReport::text(const Terminal& terminal) const {
  std::string out = terminal.paragraph(
      fmt::format("Wrote {} of {} on {} to {}. Every pair on every input would be {}.",
                  counted(summary.pairs, "pair"), counted(summary.candidates.size(), "candidate"),
                  counted(summary.inputs, "input"), file, with_commas(summary.every_pair)));
  for (const std::string& caution : pairing_cautions(summary))
    out += terminal.paragraph(caution, 0, Tone::caution);
  return out +
         terminal.paragraph(
             needs_own_project
                 ? fmt::format("Next: this project's columns, checks or gates do not apply to these pairs. "
                               "Start one for them with `assize init FOLDER --data {}`, and copy your judge "
                               "into it. There, `assize run --out RUN`, then `assize rank RUN`.",
                               shell_word(file))
                 : fmt::format("Next: `assize run --data {} --out RUN`, then `assize rank RUN`.",
                               shell_word(file)));
}

std::string why_no_pairs(const PairingSummary& summary) {
  std::vector<std::string> sentences = skipped_outputs(summary);
  sentences.insert(sentences.begin(),
                   "no two candidates answered the same input, so there is nothing to pair.");
  sentences.emplace_back(
      summary.candidates.size() < 2
          ? "Name each output's candidate in `model`, or give a file for each candidate."
          : "Their inputs must match or, with --by-id, their ids. Use that where each had its own prompt.");
  return join(sentences, " ");
}

}  // namespace assize
