#include "analysis/ranking.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <deque>

#include "analysis/candidate_naming.hpp"
#include "analysis/judging.hpp"
#include "analysis/run_history.hpp"
#include "core/lookup.hpp"
#include "core/tally.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

// Unless all are measured, cases are known by their ids and inputs together.
Measures matching_measures(const CaseFacts& subject, bool measured, bool by_id) {
  Measures measures = measured ? subject.measures : Measures();
  if (measures.input == 0 && measures.context == 0) measures.input = subject.input_key;
  return by_id ? keyed_by(subject.id, measures) : measures;
}

// Format 1 has no profile and no measures. A run whose cases are all withheld lacks only the profile.
bool is_measured(const MergedRun& run) {
  bool measured = run.facts().survey.profile.cases > 0;
  if (!measured) run.each_row([&](const Row& row) { measured |= row.subject.measures.length > 0; });
  return measured;
}

CandidateSource source_of_candidates(const MergedRun& run, bool by_id) {
  const auto inputs = [&run, by_id] {
    std::vector<std::uint64_t> keys;
    run.each_row([&](const Row& row) {
      if (row.evidence.score()) keys.push_back(question_key(matching_measures(row.subject, true, by_id)));
    });
    return keys;
  };
  return {run_name(run), run.facts().dataset.digest, run.facts().survey.profile.models, inputs};
}

struct RunOfCandidates {
  std::uint32_t number = 0;
  std::string name;
  const CandidateNaming* naming = nullptr;
  bool by_id = false;
  bool measured = false;

  std::string candidate(const std::string& model, std::string_view side = "") const {
    return naming->name(number, model, side);
  }
};

// One metric's rows, from each run that has it.
class MetricRows {
 public:
  MetricRows(const MetricFacts& metric, Shape shape, std::size_t runs)
      : ranking_{.metric = metric, .shape = shape}, judging_(runs) {}

  const std::string& name() const { return ranking_.metric.name; }

  void begin(const RunOfCandidates& run, const RunFacts& facts, const MetricFacts& metric) {
    if (facts.dataset.shape != ranking_.shape) {
      throw SetupError({run.name}, fmt::format("{} has pairs in one run, and single outputs in another. Rank "
                                               "the two kinds apart.",
                                               name()));
    }
    judging_[run.number].metric = &metric;
    ranking_.synthetic |= metric.synthetic;
    if (metric.partial() || !facts.whole()) ranking_.partial_runs.push_back(run.name);
    if (!run.measured) ranking_.unmeasured_runs.push_back(run.name);
  }

  void add(const RunOfCandidates& run, const Row& row) {
    const CaseFacts& subject = row.subject;
    const bool pair = ranking_.shape == Shape::pair;
    const std::uint16_t a = number_of(run.candidate(subject.model), run);
    const std::uint16_t b = pair ? number_of(run.candidate(subject.model_b, " (B)"), run) : a;
    const Score* score = row.evidence.score();
    if (pair && a == b) {
      ++ranking_.against_itself;
    } else if (!score) {
      ++ranking_.unscored_cases;
      for (const std::uint16_t one : std::set{a, b}) {
        ++ranking_.unscored[names_[one]];
        if (!subject.withheld) ++open_cases_[names_[one]];
      }
    } else {
      const Measures measures = matching_measures(subject, ranking_.unmeasured_runs.empty(), run.by_id);
      observations_.add({a, b, score->value, measures, run.number, subject.group ? *subject.group + 1 : 0});
      ranking_.in_doubt += row.evidence.in_doubt() ? 1 : 0;
      judging_[run.number].scored = true;
      judging_[run.number].tally.add(subject, row.evidence);
    }
  }

  MetricRanking finish(const fs::path& calibration) && {
    const bool measured = ranking_.unmeasured_runs.empty();
    const std::vector<std::uint32_t> judges = number_judges();
    if (const std::optional<Record> record = record_for_correction(calibration, name())) correct_by(*record);
    ranking_.board = leaderboard_of(
        std::move(observations_)
            .finish(measured ? Observations::Item::question : Observations::Item::group, judges),
        names_, {ranking_.shape, measured, ranking_.correction, pass_score_, open_cases_});
    for (const auto& [candidate, cases] : ranking_.unscored) {
      const auto has_it = [&name = candidate](const Pool& pool) {
        return find_by(pool.candidates, name, &RankedCandidate::name) != nullptr;
      };
      if (std::ranges::none_of(ranking_.board.pools, has_it)) ranking_.unranked.push_back(candidate);
    }
    return std::move(ranking_);
  }

 private:
  struct Judging {
    const MetricFacts* metric = nullptr;
    Tally tally;
    bool scored = false;

    bool same_judge(const Judging& other) const {
      return judge_differences(*metric, tally, *other.metric, other.tally).empty();
    }
  };

  std::uint16_t number_of(const std::string& candidate, const RunOfCandidates& run) {
    const std::uint16_t number = names_.number_of(candidate);
    first_runs_.resize(names_.size(), run.number);
    if (first_runs_[number] != run.number) ranking_.in_several_runs.insert(candidate);
    return number;
  }

  // For each run, the first that has its judge.
  std::vector<std::uint32_t> number_judges() {
    std::vector<std::uint32_t> judges(judging_.size());
    for (std::uint32_t run = 0; run < judges.size(); ++run) {
      if (!judging_[run].scored) continue;
      while (!judging_[judges[run]].scored || !judging_[judges[run]].same_judge(judging_[run])) ++judges[run];
      ranking_.judges += judges[run] == run ? 1 : 0;
    }
    return judges;
  }

  void correct_by(const Record& record) {
    if (record.study.exact) return;
    pass_score_ = record.study.pass_score;
    for (const Judging& run : judging_) {
      if (!run.scored) continue;
      ranking_.correction = Correction::of(record, *run.metric, run.tally);
      ranking_.has_other_study = !ranking_.correction;
      if (ranking_.has_other_study) return;
    }
  }

  MetricRanking ranking_;
  std::vector<Judging> judging_;  // by run
  CandidateNames names_;
  std::vector<std::uint32_t> first_runs_;  // by candidate
  std::map<std::string, std::size_t> open_cases_;
  Observations observations_;
  double pass_score_ = 0;
};

}  // namespace

std::vector<MetricRanking> rank_runs(std::span<const MergedRun> runs, const RankingOptions& options) {
  std::vector<CandidateSource> sources;
  sources.reserve(runs.size());
  for (const MergedRun& run : runs) sources.push_back(source_of_candidates(run, options.by_id));
  const CandidateNaming naming(std::move(sources), options.by_run);
  std::vector<RunOfCandidates> named;
  std::deque<MetricRows> metrics;
  for (const MergedRun& folder : runs) {
    named.push_back({static_cast<std::uint32_t>(named.size()), run_name(folder), &naming, options.by_id,
                     is_measured(folder)});
    for (const MetricFacts& metric : folder.facts().metrics) {
      MetricRows* rows = find_by(metrics, metric.name, &MetricRows::name);
      if (!rows) rows = &metrics.emplace_back(metric, folder.facts().dataset.shape, runs.size());
      rows->begin(named.back(), folder.facts(), metric);
    }
  }
  for (const RunOfCandidates& run : named) {
    runs[run.number].each_row([&](const Row& row) {
      if (MetricRows* rows = find_by(metrics, row.metric, &MetricRows::name)) rows->add(run, row);
    });
  }
  std::vector<MetricRanking> rankings;
  rankings.reserve(metrics.size());
  for (MetricRows& rows : metrics) rankings.push_back(std::move(rows).finish(options.calibration));
  return rankings;
}

}  // namespace assize
