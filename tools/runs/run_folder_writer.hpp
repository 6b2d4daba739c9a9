#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "records/run_folder.hpp"

namespace assize {

// Holds the folder that a run and its reports go to. An older run there is moved aside at once, so that it
// cannot be taken for the result of this one, should this one fail. `seal` deletes it.
class RunFolderWriter {
 public:
  // Throws SetupError unless the folder can be written, is not being written, and has no file that is in a
  // run's way and is not a run's own.
  explicit RunFolderWriter(fs::path path);
  RunFolderWriter(const RunFolderWriter&) = delete;
  RunFolderWriter& operator=(const RunFolderWriter&) = delete;
  ~RunFolderWriter();  // a folder that it made, and left empty, goes too

  const fs::path& path() const { return path_; }

  void add(const Row& row) { writer().add(row); }
  void seal(const RunFacts& run, std::string_view excerpt_lines, std::string_view verdict_json,
            const std::function<void()>& write_reports);

 private:
  RunWriter& writer();

  fs::path path_;
  bool made_;
  Descriptor folder_;  // locked
  std::optional<RunWriter> writer_;
};

}  // namespace assize
