// A project's configuration, already checked.
#pragma once

#include <assize/json.hpp>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bill.hpp"
#include "core/names.hpp"
#include "project/rubric.hpp"
#include "support/error.hpp"

namespace assize {

enum class DataPolicy { permitted, redacted, forbidden, unknown };
constexpr auto names_of(DataPolicy) { return std::array{"permitted", "redacted", "forbidden", "unknown"}; }
constexpr bool may_be_sent(DataPolicy policy) {
  return policy == DataPolicy::permitted || policy == DataPolicy::redacted;
}

struct DatasetConfig {
  std::optional<std::filesystem::path> path;  // as it can be opened
  DataPolicy policy = DataPolicy::unknown;
  std::map<std::string, std::string> columns;  // Assize's name for a column, to the file's
  std::vector<std::string> slices;             // sorted
  std::vector<std::string> tags;  // the columns that cases keep: `slices`, and those of each `where`
  std::string format;             // another tool's, by name; empty to have it recognised
  std::string select;             // a jq filter
  bool each_turn = false;         // of a conversation is a case, and not only the last
  std::optional<std::pair<double, double>> label_scale;  // the lowest and highest of numeric labels
};

// A key of a judge's table that is its plugin's to understand.
struct Setting {
  std::string name;
  json::Value value;
  Place place;
};

struct JudgeConfig {
  std::string name;
  std::string adapter;
  Place place;
  double timeout_seconds = 600;
  std::size_t max_retries = 3;
  std::size_t concurrency = 16;
  std::vector<std::string> fallbacks;  // other judges, each once
  std::optional<double> requests_per_minute;
  std::optional<double> tokens_per_minute;
  std::optional<Prices> prices;
  std::optional<std::string> plugin_sha256;  // in lower case
  std::vector<Setting> settings;
  std::optional<std::string>
      function_file;  // the command imports this Python file, to serve a function of it
};

enum class GraderName { rubric, checklist, claims, passages };
constexpr auto names_of(GraderName) { return std::array{"rubric", "checklist", "claims", "passages"}; }

using Check = std::function<Score(const CaseText&)>;  // may throw CannotCheck

struct CheckConfig {
  Check test;
  bool negate = false;
  json::Object settings;  // all that `test` was made from
};

enum class Combine { majority, mean, all, any };
constexpr auto names_of(Combine) { return std::array{"majority", "mean", "all", "any"}; }

enum class Escalate { unsure, fails, passes };
constexpr auto names_of(Escalate) { return std::array{"unsure", "fails", "passes"}; }

// A panel, samples, a cascade, or all three.
struct Voting {
  std::vector<std::string> judges;  // the members and then, in a cascade, the one that is escalated to
  std::size_t samples = 1;          // from each member
  Combine combine = Combine::majority;
  std::optional<Escalate> escalates;
  Place place;

  std::size_t members() const { return judges.size() - (escalates ? 1 : 0); }
  std::size_t always_asked() const {
    if (!escalates && combine == Combine::mean) return members();
    return !escalates && combine == Combine::majority ? members() / 2 + 1 : 1;
  }
};

struct MetricConfig {
  std::string name;
  std::string judge;
  Rubric rubric;
  double pass_score = 0.5;
  bool required = false;
  Where where;
  std::optional<Voting> voting;      // then `judge` is its first
  std::optional<CheckConfig> check;  // in place of a judge
  GraderName grader = GraderName::rubric;
  FieldName of = FieldName::output;             // the text whose claims are checked
  FieldName against = FieldName::context;       // and what must support them
  std::optional<std::filesystem::path> labels;  // a file or a folder, which need not exist yet
};

bool matches(const Where& where, const CaseFacts& subject);
std::string where_value(std::string_view text);  // the form in which a Where holds and compares values

struct JudgingConfig {
  std::size_t max_parse_retries = 1;
  std::size_t max_input_chars = 50000;
  double verbosity_ratio = 2;
  double tie_margin = 0.06;
  bool swap = true;
};

struct Project {
  std::filesystem::path file;  // as the user named it
  std::filesystem::path root;  // its folder: absolute, links resolved
  DatasetConfig dataset;
  std::vector<JudgeConfig> judges;    // in the file's order
  std::vector<MetricConfig> metrics;  // in the file's order
  JudgingConfig judging;

  std::vector<std::string> metric_names() const;

  // As a message should show them: relative to the current folder where `file` is.
  std::filesystem::path calibration_folder() const { return file.parent_path() / "calibration"; }
  std::filesystem::path state_folder() const { return file.parent_path() / ".assize"; }
};

}  // namespace assize
