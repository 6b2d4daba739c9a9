// The input is another tool's export. Importing it compiles a jq filter, which allows only some dozens of
// runs a second. So most runs give its lines to filters that are compiled once, and import what they make.
#include "import/exports.hpp"

#include <map>

#include "import/jq_filter.hpp"
#include "imported.hpp"
#include "support/text.hpp"

using namespace assize;

// libjq 1.6 loses a key each time a filter leaves a loop over an object early, as `first` and `all` do. The
// required suite, which has no such exemption, checks that we free the values that we are given.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:libjq.so";
}

namespace {

json::Array results_of(std::string_view filter, const json::Array& inputs) {
  static std::map<std::string_view, JqFilter> compiled;
  static const std::string definitions = shared_definitions();
  JqFilter& program = compiled.try_emplace(filter, definitions, filter).first->second;
  json::Array results;
  for (const json::Value& input : inputs)
    program.run(input, [&](json::Value made) { results.push_back(std::move(made)); });
  return results;
}

json::Array objects_in(std::string_view lines) {
  json::Array rows;
  for (const std::string_view line : split(trim(lines), '\n'))
    rows.emplace_back(json::parse(line).as_object());
  return rows;
}

void convert(const Export& known, json::Array rows) try {
  for (json::Value& row : rows) known.respell(row);
  rows = results_of(known.filter, rows);
  if (!known.trace_filter.empty()) rows = results_of(known.trace_filter, json::Array(1, rows));
  std::string lines;
  for (const json::Value& row : rows) lines += json::dump(row) + '\n';
  promise(json::is_utf8(lines), "a filter makes UTF-8");
  checked_import("cases.jsonl", pieces_of(lines, lines.size()),
                 {.policy = DataPolicy::permitted, .format = "plain"});
} catch (const JqFault& fault) {
  promise(json::is_utf8(fault.what()), "a reason is UTF-8");
}

// The first runs replay the seeds, or a finding.
bool is_time_for_a_whole_import() {
  static std::size_t runs = 0;
  ++runs;
  return runs <= 100 || runs % 64 == 0;
}

}  // namespace

void exercise(std::string_view input) {
  if (is_time_for_a_whole_import()) {
    checked_import(input.starts_with('{') || input.starts_with('[') ? "cases.jsonl" : "cases.csv",
                   pieces_of(input, input.size()), {.policy = DataPolicy::permitted});
  }
  json::Array rows;
  try {
    rows = objects_in(input);
  } catch (const json::Error&) {
    return;
  }
  for (const Export& known : known_exports()) {
    if (!known.filter.empty() && !rows.empty() && known.starts_with(rows.front())) convert(known, rows);
  }
}
