// The candidates of any number of runs, in order for each metric.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/leaderboard.hpp"
#include "engine/merged_run.hpp"
#include "project/dataset.hpp"

namespace assize {

// Over the candidates that the first pools of two leaderboards share.
struct OrderAgreement {
  std::size_t candidates = 0;
  std::optional<double> rank_correlation;
  // Of all twos of candidates: those that both tell apart, and those among them that they order differently.
  std::size_t both_sure = 0;
  std::size_t reversed = 0;
};

struct PeoplesOrder {
  Leaderboard board;
  OrderAgreement agreement;  // with the judge's
};

struct MetricRanking {
  MetricFacts metric;  // as its first run has it
  Shape shape = Shape::single;
  Leaderboard board;
  std::optional<PeoplesOrder> people;

  std::optional<Correction> correction;
  bool has_other_study = false;  // a record exists, and does not hold for these runs

  std::map<std::string, std::size_t> unscored;  // by candidate
  std::vector<std::string> unranked;            // candidates with no score at all
  std::size_t unscored_cases = 0;
  std::size_t in_doubt = 0;
  std::size_t against_itself = 0;  // pairs of one candidate, which are skipped
  std::size_t judges = 0;          // different ones
  bool synthetic = false;
  std::set<std::string> in_several_runs;     // candidates
  std::vector<std::string> partial_runs;     // stopped early, cut short or lacking shards
  std::vector<std::string> unmeasured_runs;  // from before measures were kept
};

struct RankingOptions {
  bool by_run = false;  // a model of one run is another candidate than that model of another
  bool by_id = false;   // cases match by their ids, and not by their inputs
  std::filesystem::path calibration;
};

// In the order in which the runs name the metrics. Throws SetupError where one has pairs and single outputs.
std::vector<MetricRanking> rank_runs(std::span<const MergedRun> runs, const RankingOptions& options);

// Each label counts as one observation. None unless two candidates can be ranked.
std::optional<PeoplesOrder> peoples_order(std::span<const std::pair<CaseEntry, double>> labels,
                                          const MetricRanking& judged);

}  // namespace assize
