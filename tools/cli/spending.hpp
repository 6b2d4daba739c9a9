// What `run` and `calibrate` do with --max-calls, --max-cost, --batch, --live and --forget-batch.
#pragma once

#include "batches/batcher.hpp"
#include "cli/commands.hpp"

namespace assize {

inline Judges::Options within_budget(const SpendingOptions& spending, Judges::Options options = {}) {
  options.max_calls = spending.max_calls;
  options.max_cost = spending.max_cost;
  return options;
}

// Null without --batch, unless an earlier command left batches in the store. Call it before any judge.
std::unique_ptr<Batcher> start_batches(Judges& judges, const CommonOptions& common,
                                       const SpendingOptions& spending, Batcher::Collections collections);

}  // namespace assize
