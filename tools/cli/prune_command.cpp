#include <fmt/core.h>

#include "cli/commands.hpp"
#include "console/console.hpp"
#include "console/terminal.hpp"
#include "runs/pruning.hpp"
#include "runs/state_folder.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {

Exit prune_command(const CommonOptions& common, const PruneOptions& options) {
  const fs::path file = store_file(load_project(common.config), common.store);
  Pruned pruned;
  if (fs::exists(file)) pruned = prune_store(file, options.keep_days, console());
  if (common.json) {
    print(json::dump_pretty(json::Object{{"removed", pruned.removed}, {"kept", pruned.kept}}));
  } else {
    print(fmt::format("Removed {} that no run has used within {}, and kept {}.\n",
                      counted(pruned.removed, "stored answer"), counted(options.keep_days, "day"),
                      with_commas(pruned.kept)));
  }
  return Exit::success;
}

}  // namespace assize
