#include "cli/spending.hpp"

#include "config/names.hpp"
#include "runs/state_folder.hpp"

namespace assize {

std::unique_ptr<Batcher> start_batches(Judges& judges, const CommonOptions& common,
                                       const SpendingOptions& spending, Batcher::Collections collections) {
  const Project& project = judges.project();
  for (const std::string& name : spending.live) judge_named(project, name);  // throws for an unknown name
  if (!spending.batch && spending.forgotten_batches.empty() &&
      !Ledger::has_leftovers(store_file(project, common.store)))
    return nullptr;
  const fs::path store = writable_store(project, common.store);
  return std::make_unique<Batcher>(judges, Batcher::Options{store, spending.batch, spending.live, collections,
                                                            spending.forgotten_batches});
}

}  // namespace assize
