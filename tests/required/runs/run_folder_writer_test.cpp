#include "runs/run_folder_writer.hpp"

#include "analysis/open_run.hpp"
#include "catch.hpp"
#include "scratch.hpp"
#include "support/error.hpp"

using namespace assize;

namespace {

void write_run(const fs::path& folder) {
  RunFolderWriter(folder).seal({.seconds = 1.5}, "", "", [] {});
}

}  // namespace

TEST_CASE("an older run is moved aside at once, and kept until a new one is sealed") {
  const Scratch scratch;
  write_run(scratch.root());
  scratch.write("junit.xml", "green");
  scratch.write("notes.txt", "mine");
  for (int failed_runs = 0; failed_runs < 2; ++failed_runs) {
    const RunFolderWriter writer(scratch.root());
    CHECK_THROWS_AS(write_run(scratch.root()), SetupError);
  }
  CHECK_THROWS_AS(RunFolder(scratch.root()), SetupError);
  CHECK_FALSE(present(scratch.root() / "junit.xml"));
  CHECK(RunFolder(scratch.root() / earlier_run_folder).facts().seconds == 1.5);

  write_run(scratch.root());
  CHECK_NOTHROW(RunFolder(scratch.root()));
  CHECK(read_file(scratch.root() / "notes.txt") == "mine");
  CHECK_FALSE(present(scratch.root() / earlier_run_folder));
}

TEST_CASE("a writer leaves other people's files, and no empty folder") {
  const Scratch scratch;
  scratch.write("results.csv", "mine");
  CHECK_THROWS_WITH(write_run(scratch.root()), ContainsSubstring("results.csv"));
  CHECK(read_file(scratch.root() / "results.csv") == "mine");

  RunFolderWriter(scratch.root() / "unused").add({});
  CHECK_FALSE(present(scratch.root() / "unused"));
}
