// The way from a run's rows to its verdict, which `run` and `verdict` share.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/verdict.hpp"
#include "engine/audit.hpp"
#include "engine/run_index.hpp"
#include "project/dataset.hpp"

namespace assize {

// Visits a run's rows by position, and those of one case in the order of RunFacts::metrics.
using EachRow = std::function<void(const std::function<void(const Row&)>&)>;

// What people have said of a run's outputs, in a review or before.
struct KnownVerdicts {
  std::map<std::string, PeoplesVerdicts> by_metric;
  std::uint64_t review_seed = 0;
  std::vector<std::string> without_files;  // the gates whose `labels` hold none
};

class Decision {
 public:
  struct Options {
    std::function<Audit(std::span<const MetricConfig> gates)> audit;  // empty when there is none
    std::optional<RunFolder> baseline;
    bool allow_synthetic = false;
    std::function<KnownVerdicts(std::span<const MetricConfig> gates)> known;
    bool review_handed_in = false;
  };

  // Is shown each row on its way to the verdict, with the same case's value in the baseline.
  using RowListener = std::function<void(const Row&, std::optional<double> baseline_value)>;

  // Loads the records, the baseline and the audit, so that their faults come before any call.
  Decision(const Project& project, const Options& options);

  // Throws SetupError unless the audit, if there is one, is one whole draw from this dataset.
  void check_audit(const Dataset& dataset) const;

  const Record* record(std::string_view metric) const;
  bool uses_baseline() const { return baseline_.has_value(); }
  bool needs_every_case(const std::string& metric) const;

  // What passes is today's configuration's to say, also of a run that was judged long ago.
  RunFacts with_configured_pass_scores(RunFacts run) const;

  Verdict decide(const RunFacts& run, const EachRow& each_row, const RowListener& listener) const;

 private:
  class MetricGathering;

  const Project& project_;
  bool allow_synthetic_;
  bool review_handed_in_;
  std::vector<Record> records_;       // by name
  std::optional<RunIndex> baseline_;  // cases pair with its cases by id and input
  std::optional<Audit> audit_;
  KnownVerdicts known_;
};

}  // namespace assize
