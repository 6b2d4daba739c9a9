// What `run` and `verdict` do with a decision: write the run folder, print, and exit.
#pragma once

#include "cli/commands.hpp"
#include "engine/decision.hpp"
#include "labelling/known_labels.hpp"
#include "reports/case_texts.hpp"
#include "runs/run_folder_writer.hpp"

namespace assize {

// Locks the folder to write. Call it first: whatever fails later must not leave an older run's result
// there. Throws SetupError when that folder is the baseline, or one of the `inputs`.
RunFolderWriter claim_folder(const CommonOptions& common, const DecisionOptions& options,
                             std::vector<fs::path> inputs = {});

// `dataset` and `each_case` are what is to be decided on. A review of anything else is a SetupError.
Decision prepare_decision(const Project& project, const DecisionOptions& options, const DatasetFacts& dataset,
                          const EachCase& each_case, const WholeCases& cases);

Verdict publish(const Project& project, const Decision& decision, const RunFacts& judged,
                const EachRow& each_row, const TextSource& texts, const WholeCases& cases,
                RunFolderWriter& folder, bool json);

Exit exit_for(Outcome outcome);

}  // namespace assize
