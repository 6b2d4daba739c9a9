#include "runs/run_folder_writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <array>
#include <cerrno>

#include "analysis/open_run.hpp"
#include "labelling/review_sheet.hpp"
#include "reports/case_texts.hpp"
#include "support/error.hpp"

namespace assize {
namespace {

// The seal comes first, so that it is the first to go.
constexpr auto run_files = std::to_array<std::string_view>(
    {manifest_file, verdict_file, evidence_file, "junit.xml", "summary.md", "report.html", "results.csv",
     review_page_file, reviewable_file, case_texts_file, excerpts_file});

// excerpts.jsonl is the first file to be written and the last to go, so it marks a folder as a run's own.
void refuse_foreign_files(const fs::path& folder) {
  if (present(folder / excerpts_file)) return;
  for (const std::string_view name : run_files) {
    if (present(folder / name)) {
      throw SetupError({(folder / name).string()},
                       "the run would replace this file, which is not part of an earlier run. Move it, or "
                       "give --out a folder of its own.");
    }
  }
}

void remove_run(const fs::path& folder) {
  for (const std::string_view name : run_files) {
    if (::unlink((folder / name).c_str()) != 0 && errno != ENOENT)
      throw_file_error(folder / name, "remove the file");
  }
}

void move_run(const fs::path& from, const fs::path& to) {
  make_folders(to);
  remove_run(to);
  for (const std::string_view name : run_files) {
    if (::rename((from / name).c_str(), (to / name).c_str()) != 0 && errno != ENOENT)
      throw_file_error(from / name, "move the file aside");
  }
}

Descriptor locked_folder(const fs::path& path) {
  make_folders(path);
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || ::access(path.c_str(), W_OK | X_OK) != 0) throw_file_error(path, "write in the folder");
  // Some network file systems have no locks. There the seal still exposes a mixture of two runs.
  if (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw SetupError({path.string()}, "another run is writing this folder. Give each run its own --out.");
  }
  return folder;
}

}  // namespace

RunFolderWriter::RunFolderWriter(fs::path path)
    : path_(std::move(path)), made_(!present(path_)), folder_(locked_folder(path_)) {
  refuse_foreign_files(path_);
  refuse_foreign_files(path_ / earlier_run_folder);
  if (present(path_ / manifest_file)) move_run(path_, path_ / earlier_run_folder);
  remove_run(path_);
}

RunFolderWriter::~RunFolderWriter() {
  writer_.reset();
  if (made_) ::rmdir(path_.c_str());
}

// Opened late, so that a run that is killed while it judges leaves no draft behind.
RunWriter& RunFolderWriter::writer() { return writer_ ? *writer_ : writer_.emplace(path_); }

void RunFolderWriter::seal(const RunFacts& run, std::string_view excerpt_lines, std::string_view verdict_json,
                           const std::function<void()>& write_reports) {
  writer().seal(run, excerpt_lines, verdict_json, write_reports);

  // The files' names are the folder's content. EINVAL says that this file system has nothing to flush.
  if (::fsync(folder_.get()) != 0 && errno != EINVAL) throw_file_error(path_, "write the folder");

  if (!present(path_ / earlier_run_folder / excerpts_file)) return;
  remove_run(path_ / earlier_run_folder);
  ::rmdir((path_ / earlier_run_folder).c_str());
}

}  // namespace assize
