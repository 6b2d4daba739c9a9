// One function a command. Each prints its result and gives its exit status, or throws (support/error.hpp).
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/plan_options.hpp"
#include "config/project_file.hpp"
#include "core/run_facts.hpp"
#include "core/study.hpp"

namespace assize {

enum class Exit { success = 0, failure = 1, setup_error = 2, blocked = 3, interrupted = 130 };

struct CommonOptions {
  std::filesystem::path config = "assize.toml";
  std::optional<std::filesystem::path> data;
  std::optional<std::filesystem::path> store;
  bool json = false;
};

struct InitOptions {
  std::filesystem::path folder = ".";
  std::optional<std::string> rubric;
  std::optional<std::string> suite;  // a template's name
};
Exit init_command(const CommonOptions& common, const InitOptions& options);

struct CheckOptions {
  bool probe = false;
  bool gates = false;
};
Exit check_command(const CommonOptions& common, const CheckOptions& options);

struct DecisionOptions {
  std::optional<std::filesystem::path> out;
  std::vector<std::filesystem::path> audit;
  std::vector<std::filesystem::path> review;
  std::optional<std::filesystem::path> baseline;
  bool allow_synthetic = false;
};

// How a command pays for its judges.
struct SpendingOptions {
  std::optional<std::size_t> max_calls;
  std::optional<double> max_cost;
  bool batch = false;
  std::vector<std::string> live;  // judges that never wait for a batch
  std::vector<std::string> forgotten_batches;
};

struct RunOptions {
  DecisionOptions decision;
  std::vector<std::string> metrics;  // none for all
  std::optional<std::size_t> limit;
  bool refresh = false;
  bool early_stop = false;
  std::optional<Shard> shard;
  SpendingOptions spending;
};
Exit run_command(const CommonOptions& common, const RunOptions& options);

struct GradeOptions {
  std::optional<std::string> input;
  std::optional<std::string> output;
  std::optional<std::string> output_b;
  std::optional<std::string> reference;
  std::vector<std::string> context;
  std::vector<std::string> criteria;

  std::optional<std::string> metric;  // of the configuration, in place of all that follows
  std::optional<std::string> check;
  std::optional<std::string> rubric;  // a ready-made one's name, a file, or the text itself
  std::vector<std::string> settings;  // the metric's, each KEY=VALUE
  std::vector<std::string> judges;    // of the configuration
  std::optional<std::string> adapter;
  std::vector<std::string> judge_settings;
};
Exit grade_command(const CommonOptions& common, const GradeOptions& options);

struct VerdictOptions {
  std::vector<std::filesystem::path> runs;
  DecisionOptions decision;
};
Exit verdict_command(const CommonOptions& common, const VerdictOptions& options);

struct CompareOptions {
  std::vector<std::filesystem::path> runs;
  std::optional<std::filesystem::path> out;  // the page
  bool same_cases = false;
};
Exit compare_command(const CommonOptions& common, const CompareOptions& options);

struct TrendOptions {
  std::vector<std::filesystem::path> runs;
  std::optional<std::filesystem::path> out;  // the page
};
Exit trend_command(const CommonOptions& common, const TrendOptions& options);

struct RankOptions {
  std::vector<std::filesystem::path> runs;
  std::vector<std::filesystem::path> labels;  // by default each metric's, for pairs
  bool by_run = false;
  bool by_id = false;
  std::optional<std::filesystem::path> out;  // the page
};
Exit rank_command(const CommonOptions& common, const RankOptions& options);

struct PairsOptions {
  std::vector<std::filesystem::path> files;
  std::filesystem::path out;
  std::size_t opponents = 2;      // of each output
  std::vector<std::string> keep;  // columns, beside the project's slices
  bool by_id = false;
};
Exit pairs_command(const CommonOptions& common, const PairsOptions& options);

struct ExplainOptions {
  std::string metric;
  std::optional<std::string> id;
  std::optional<std::filesystem::path> run;  // by default the latest
};
Exit explain_command(const CommonOptions& common, const ExplainOptions& options);

struct SampleOptions {
  std::size_t size = 0;
  std::filesystem::path out;
  std::vector<std::string> metrics;  // to label for
  std::vector<std::filesystem::path> review;
  bool ask_again = false;
};
Exit sample_command(const CommonOptions& common, const SampleOptions& options);

struct ReviewOptions {
  std::filesystem::path run;
  std::filesystem::path out;
};
Exit review_command(const CommonOptions& common, const ReviewOptions& options);

Exit plan_command(const CommonOptions& common, const PlanOptions& options);

struct TrialOptions {
  bool wanted = false;
  std::vector<std::string> judges;             // by default the metric's
  std::vector<std::filesystem::path> rubrics;  // likewise
  double margin = 0.05;
  std::optional<std::size_t> examples;
  bool refresh = false;
};

struct CalibrateOptions {
  std::string metric;
  std::vector<std::filesystem::path> labels;  // by default the metric's
  std::vector<std::filesystem::path> add;     // to the study on record
  std::size_t runs = 2;
  TrialOptions trial;
  SpendingOptions spending;
  std::optional<std::filesystem::path> out;  // the page
};
Exit calibrate_command(const CommonOptions& common, const CalibrateOptions& options);
Exit trial_command(const CommonOptions& common, const CalibrateOptions& options, const Project& project,
                   const MetricConfig& metric);

struct GateOptions {
  std::string metric;
  std::string approver;
  std::string rationale;
};
struct ApproveOptions : GateOptions {
  Terms terms;
};
Exit approve_command(const CommonOptions& common, const ApproveOptions& options);
Exit retire_command(const CommonOptions& common, const GateOptions& options);

struct PruneOptions {
  std::size_t keep_days = 30;
};
Exit prune_command(const CommonOptions& common, const PruneOptions& options);

Exit plugin_list_command(const CommonOptions& common);

}  // namespace assize
