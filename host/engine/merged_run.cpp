#include "engine/merged_run.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <deque>
#include <map>

#include "core/lookup.hpp"
#include "records/formats.hpp"
#include "records/row_json.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

// Empty when the two can be shards of one run.
std::string difference_between(const RunFacts& one, const RunFacts& other) {
  if (one.dataset.digest != other.dataset.digest) return "they judged different datasets";
  if (to_json(one.survey) != to_json(other.survey))
    return "their datasets differ in groups, models, slices or must_pass, or an earlier version of Assize "
           "wrote one";
  if (one.shard_count != other.shard_count) {
    return fmt::format("they split the dataset in {} and in {}", one.shard_count, other.shard_count);
  }
  if (!std::ranges::equal(one.metrics, other.metrics, {}, &MetricFacts::name, &MetricFacts::name)) {
    return "they list different metrics";
  }
  for (std::size_t i = 0; i < one.metrics.size(); ++i) {
    const MetricFacts& a = one.metrics[i];
    const MetricFacts& b = other.metrics[i];
    if (a.fingerprint.has_value() != b.fingerprint.has_value())
      return "one of them ran without the plugin that judges " + a.name;
    if (a.fingerprint && !differing_parts(*a.fingerprint, *b.fingerprint).empty())
      return fmt::format("the metric {} has another fingerprint (its rubric or judge differs)", a.name);
    if (a.where != b.where || to_json(a.subset) != to_json(b.subset))
      return fmt::format("the metric {} has other cases", a.name);
    if (a.study != b.study) return fmt::format("the metric {} was calibrated again between them", a.name);
  }
  return {};
}

void require_one_run(std::span<const RunFolder> parts) {
  std::map<std::size_t, const RunFolder*> holders;
  for (const RunFolder& part : parts) {
    const RunFacts& run = part.facts();
    if (parts.size() > 1 && run.whole()) {
      throw SetupError({part.path().string()},
                       "this is a whole run, so there is nothing to merge it with. Give `assize verdict` one "
                       "run or the shards of one; `assize compare` takes several.");
    }
    if (const std::string difference = difference_between(run, parts[0].facts()); !difference.empty()) {
      throw SetupError({part.path().string()},
                       fmt::format("this and {} are not shards of one run: {}. Run every shard from the same "
                                   "project and dataset.",
                                   parts[0].path().string(), difference));
    }
    for (const std::size_t shard : run.shards) {
      if (const auto [holder, is_new] = holders.emplace(shard, &part); !is_new) {
        throw SetupError({part.path().string()},
                         fmt::format("shard {}/{} is in {} too. Name each shard once.", shard,
                                     run.shard_count, holder->second->path().string()));
      }
    }
  }
}

void absorb(LaneFacts& lane, const LaneFacts& other) {
  // The lane fared as in its worst shard.
  if (lane.status == LaneStatus::ran || other.status == LaneStatus::skipped) {
    lane.status = other.status;
    lane.reason = other.reason;
  }
  if (!lane.plugin) lane.plugin = other.plugin;
  lane.synthetic |= other.synthetic;
  lane.add_counts_of(other);
}

void absorb(RunFacts& run, const RunFacts& other) {
  run.started_at = std::min(run.started_at, other.started_at);
  run.seconds = std::max(run.seconds, other.seconds);
  run.shards.insert(run.shards.end(), other.shards.begin(), other.shards.end());
  for (std::size_t i = 0; i < run.metrics.size(); ++i) {
    run.metrics[i].synthetic |= other.metrics[i].synthetic;
    std::optional<Controls>& worst = run.metrics[i].controls;
    const std::optional<Controls>& theirs = other.metrics[i].controls;
    if (theirs && (!worst || theirs->state() > worst->state())) worst = theirs;
  }
  for (const LaneFacts& lane : other.lanes) {
    if (LaneFacts* known = find_by(run.lanes, lane.name, &LaneFacts::name)) {
      absorb(*known, lane);
    } else {
      run.lanes.push_back(lane);
    }
  }
}

}  // namespace

MergedRun::MergedRun(std::vector<RunFolder> parts) : parts_(std::move(parts)) {
  require_one_run(parts_);
  std::ranges::sort(parts_, {}, [](const RunFolder& part) { return part.facts().shards; });
  facts_ = parts_.at(0).facts();
  for (const RunFolder& part : std::span(parts_).subspan(1)) absorb(facts_, part.facts());
  std::ranges::sort(facts_.shards);
}

void MergedRun::each_row(const std::function<void(const Row&)>& visit) const {
  std::deque<SealedReader> readers;
  std::map<std::size_t, std::pair<Row, SealedReader*>> heads;  // by position: no two parts share one
  const auto advance = [&](SealedReader& reader) {
    if (std::optional<Row> row = reader.next(read_row)) {
      const std::size_t position = row->subject.position;
      heads.try_emplace(position, std::move(*row), &reader);
    }
  };
  for (const RunFolder& part : parts_) advance(readers.emplace_back(part.evidence()));
  while (!heads.empty()) {
    const auto first = heads.extract(heads.begin());
    const auto& [row, reader] = first.mapped();
    visit(row);
    advance(*reader);
  }
}

}  // namespace assize
