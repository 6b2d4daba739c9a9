// What a dataset is like as a whole, for the guards that compare it with a study.
#pragma once

#include "core/run_facts.hpp"
#include "project/dataset.hpp"

namespace assize {

// In characters; of a pair, both outputs'.
inline std::size_t output_length(const CaseFacts& of) { return of.measures.length + of.measures.length_b; }

// A case without text adds only its models.
void add_to_profile(Profile& profile, const CaseFacts& subject);

// Rising.
std::vector<std::uint32_t> positions_matching(const Dataset& dataset, const Where& where);

Survey survey(const Dataset& dataset, const DatasetConfig& config, const Where& where = {});

}  // namespace assize
