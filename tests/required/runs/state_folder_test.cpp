#include "runs/state_folder.hpp"

#include <algorithm>

#include "catch.hpp"
#include "runs/run_folder_writer.hpp"
#include "scratch.hpp"

using namespace assize;

TEST_CASE("the latest run is the newest that was sealed") {
  const Scratch scratch;
  const fs::path state = scratch.root() / ".assize";
  CHECK_FALSE(latest_run(state));
  make_state_folder(state);
  CHECK(read_file(state / ".gitignore") == "*\n");

  std::vector<fs::path> paths;
  for (int i = 0; i < 3; ++i)
    RunFolderWriter(paths.emplace_back(new_run_path(state))).seal({}, "", "", [] {});
  const RunFolderWriter unfinished(new_run_path(state));
  CHECK(std::ranges::is_sorted(paths));
  CHECK(latest_run(state) == paths.back());
}
