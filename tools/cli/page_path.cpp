#include "cli/page_path.hpp"

#include "runs/state_folder.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {

// The configuration is not read, so it need not exist.
fs::path page_path(const CommonOptions& common, const std::optional<fs::path>& out,
                   std::string_view usual_name) {
  if (!out) {
    const fs::path state_folder = Project{.file = common.config}.state_folder();
    make_state_folder(state_folder);
    return state_folder / usual_name;
  }
  // So that a typing mistake cannot overwrite labels or a record.
  if (lower_ascii(out->extension().string()) != ".html") {
    throw SetupError({out->string()}, "--out names a page, and must end in .html.");
  }
  return *out;
}

}  // namespace assize
