#include "runs/state_folder.hpp"

#include <fmt/core.h>
#include <chrono>
#include <ctime>

#include "records/run_folder.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"

namespace assize {

void make_state_folder(const fs::path& state_folder) {
  const fs::path ignore_file = state_folder / ".gitignore";
  if (!present(ignore_file)) write_file(ignore_file, "*\n");
}

fs::path new_run_path(const fs::path& state_folder) {
  using namespace std::chrono;
  const auto now = duration_cast<microseconds>(system_clock::now().time_since_epoch());
  const std::time_t whole = duration_cast<seconds>(now).count();
  std::tm utc{};
  ::gmtime_r(&whole, &utc);
  return state_folder / "runs" /
         fmt::format("{}{:02}{:02}-{:02}{:02}{:02}.{:06}-{}", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
                     utc.tm_hour, utc.tm_min, utc.tm_sec, (now % 1s).count(), random_hex(2));
}

std::optional<fs::path> latest_run(const fs::path& state_folder) {
  std::optional<fs::path> latest;
  std::error_code no_runs;
  for (const fs::path& folder : fs::directory_iterator(state_folder / "runs", no_runs)) {
    if ((!latest || folder > *latest) && present(folder / manifest_file)) latest = folder;
  }
  return latest;
}

std::filesystem::path store_file(const Project& project, const std::optional<std::filesystem::path>& chosen) {
  // A file that is not a database is moved aside as a damaged store, so a wrong path must be refused.
  if (chosen && chosen->extension() != ".db") {
    throw SetupError({chosen->string()}, "--store names an evidence store, so it must end in .db.");
  }
  return chosen.value_or(project.state_folder() / "evidence.db");
}

fs::path writable_store(const Project& project, const std::optional<fs::path>& chosen) {
  if (!chosen) make_state_folder(project.state_folder());
  return store_file(project, chosen);
}

}  // namespace assize
