#include "analysis/run_history.hpp"

#include <sys/stat.h>
#include <algorithm>
#include <cstring>
#include <ctime>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/in_parallel.hpp"
#include "analysis/open_run.hpp"
#include "core/lookup.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

class RunFinder {
 public:
  void search(const fs::path& path) {
    if (!present(path)) {
      throw SetupError(
          {path.string()},
          "there is no such folder. Name run folders, or one that holds them, such as .assize/runs.");
    }
    if (!visit(path)) unfinished.push_back(repaired_utf8(path.string()));
  }

  std::vector<fs::path> finished;
  std::vector<std::string> unfinished;

 private:
  // False if there is no trace of a run.
  bool visit(const fs::path& path) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) return false;
    if (!seen_.insert(fs::canonical(path, unreadable)).second) return true;
    if (present(path / manifest_file)) {
      finished.push_back(path);
      return true;
    }
    if (present(path / excerpts_file) || present(path / earlier_run_folder)) {
      unfinished.push_back(repaired_utf8(path.string()));
      return true;
    }
    bool found = false;
    for (const fs::path& inner : fs::directory_iterator(path, unreadable)) found = visit(inner) || found;
    return found;
  }

  std::set<fs::path> seen_;
};

struct FoundRun {
  std::optional<MergedRun> run;
  std::size_t named = 0;  // its place among the folders
  std::time_t started = 0;
  double sealed = 0;  // when run.json was written, if that was as the run ended

  const RunFacts& facts() const { return run->facts(); }
  const fs::path& path() const { return run->parts().front().path(); }
};

FoundRun found_at(const fs::path& folder) {
  FoundRun found{MergedRun(open_runs({&folder, 1}))};
  std::tm parts{};
  ::strptime(found.facts().started_at.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts);
  found.started = ::timegm(&parts);
  struct stat status{};
  if (::stat((folder / manifest_file).c_str(), &status) != 0) return found;
  const double written = static_cast<double>(status.st_mtim.tv_sec - found.started) +
                         static_cast<double>(status.st_mtim.tv_nsec) / 1e9;
  // A later time is that of a copy, and says nothing of the run.
  constexpr double seconds_for_reports = 5;
  if (written < found.facts().seconds + seconds_for_reports) found.sealed = written;
  return found;
}

// A run records its start to the second. Within one, the files' times decide, and then names: run9 before
// run10.
bool ran_before(const FoundRun& one, const FoundRun& other) {
  if (one.started != other.started) return one.started < other.started;
  if (one.sealed != other.sealed) return one.sealed < other.sealed;
  return ::strverscmp(one.path().c_str(), other.path().c_str()) < 0;
}

std::vector<FoundRun> in_order_of_time(std::span<const fs::path> folders) {
  std::vector<FoundRun> found(folders.size());
  in_parallel(found.size(), [&](std::size_t i) {
    found[i] = found_at(folders[i]);
    found[i].named = i;
  });
  std::ranges::sort(found, ran_before);
  return found;
}

bool can_join(const FoundRun& shard, std::span<const FoundRun* const> set, std::time_t longest_wait) {
  const RunFacts& facts = shard.facts();
  const FoundRun& first = *set.front();
  const auto overlaps = [&](const FoundRun* other) {
    return std::ranges::find_first_of(facts.shards, other->facts().shards) != facts.shards.end();
  };
  return shard.started - first.started <= longest_wait && std::ranges::none_of(set, overlaps);
}

// Each set holds one whole run, or the shards of one. The sets are in the order of their first members.
std::vector<std::vector<const FoundRun*>> shard_sets(std::span<const FoundRun> runs,
                                                     std::time_t longest_wait) {
  std::vector<std::vector<const FoundRun*>> sets;
  std::map<std::string, std::size_t> latest_set;  // by what shards of one run have in common
  for (const FoundRun& found : runs) {
    const RunFacts& facts = found.facts();
    if (!facts.whole()) {
      std::string key = facts.dataset.digest + std::to_string(facts.shard_count);
      for (const MetricFacts& metric : facts.metrics)
        key += metric.fingerprint ? metric.fingerprint->digest : metric.name;
      const auto [latest, is_first] = latest_set.try_emplace(key, sets.size());
      if (!is_first && can_join(found, sets[latest->second], longest_wait)) {
        sets[latest->second].push_back(&found);
        continue;
      }
      latest->second = sets.size();
    }
    sets.push_back({&found});
  }
  return sets;
}

MergedRun merged_from(std::span<const FoundRun* const> set) {
  std::vector<RunFolder> parts;
  parts.reserve(set.size());
  for (const FoundRun* found : set) parts.push_back(found->run->parts().front());
  return MergedRun(std::move(parts));
}

// A copy keeps these, and so does `assize verdict`, whose merged run has those of its shards together.
auto identity_of(const RunFacts& run) {
  return std::tuple(run.started_at, run.seconds, run.dataset.digest, run.shards);
}

}  // namespace

RunHistory history_of(std::span<const fs::path> paths) {
  RunFinder finder;
  for (const fs::path& path : paths) finder.search(path);
  if (finder.finished.empty()) {
    throw SetupError(
        {paths.front().string()},
        "there is no finished run here. Name folders that `assize run` wrote, or one that holds them.");
  }
  RunHistory history{.unfinished = std::move(finder.unfinished)};
  std::ranges::sort(history.unfinished);
  std::set<decltype(identity_of(RunFacts()))> known;
  const auto is_new = [&](const RunFacts& run, const fs::path& path) {
    const bool added = known.insert(identity_of(run)).second;
    if (!added) history.repeated.push_back(repaired_utf8(path.string()));
    return added;
  };
  std::vector<FoundRun> distinct;
  for (FoundRun& one : in_order_of_time(finder.finished)) {
    if (is_new(one.facts(), one.path())) distinct.push_back(std::move(one));
  }
  // Or else a night that lost a shard would take it from the next.
  constexpr std::time_t longest_wait = std::time_t{12} * 3600;
  for (const std::vector<const FoundRun*>& set : shard_sets(distinct, longest_wait)) {
    if (MergedRun run = merged_from(set); set.size() == 1 || is_new(run.facts(), set.front()->path()))
      history.runs.push_back(std::move(run));
  }
  return history;
}

std::vector<fs::path> run_folders_in(std::span<const fs::path> paths) {
  RunFinder finder;
  for (const fs::path& path : paths) {
    const std::ptrdiff_t earlier = std::ssize(finder.finished);
    finder.search(path);
    std::sort(finder.finished.begin() + earlier, finder.finished.end());
  }
  std::ranges::copy(finder.unfinished, std::back_inserter(finder.finished));
  return finder.finished;
}

std::vector<MergedRun> named_runs(std::span<const fs::path> folders) {
  const std::vector<FoundRun> found = in_order_of_time(folders);
  std::vector<std::vector<const FoundRun*>> sets = shard_sets(found, std::numeric_limits<std::time_t>::max());
  std::ranges::sort(sets, {},
                    [](const auto& set) { return std::ranges::min(set, {}, &FoundRun::named)->named; });
  std::vector<MergedRun> runs;
  runs.reserve(sets.size());
  for (const std::vector<const FoundRun*>& set : sets) runs.push_back(merged_from(set));
  return runs;
}

std::string run_name(const MergedRun& run) {
  std::string name = repaired_utf8(run.parts().front().path().string());
  while (name.size() > 1 && name.ends_with('/')) name.pop_back();
  return name;
}

}  // namespace assize
