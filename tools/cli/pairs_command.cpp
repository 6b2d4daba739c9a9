#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "analysis/pairing.hpp"
#include "cli/commands.hpp"
#include "cli/named_paths.hpp"
#include "config/names.hpp"
#include "console/console.hpp"
#include "core/lookup.hpp"
#include "inputs/case_files.hpp"
#include "reports/pairing_report.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

void require_new_jsonl(const fs::path& out) {
  if (lower_ascii(out.extension().string()) != ".jsonl")
    throw SetupError({out.string()}, "--out names the file of pairs, and must end in .jsonl.");
  if (is_taken(out))
    throw SetupError({out.string()}, "the file exists. Choose another name, or delete it first.");
}

// With no project, the policy is left to the one that will judge the pairs.
DatasetConfig reading_for_pairs(const std::optional<Project>& project, const PairsOptions& options) {
  DatasetConfig config = project ? project->dataset : DatasetConfig();
  if (project && !may_be_sent(config.policy)) {
    throw SetupError({project->file.string()},
                     "the data policy withholds every case, so none can be paired. If they may be shown to a "
                     "judge, set data_policy = \"permitted\" under [dataset].");
  }
  for (const std::string& column : options.keep) {
    if (!contains(config.tags, column)) config.tags.push_back(column);
  }
  // A slice such as `model` must not be written over a column of the pair.
  std::erase_if(config.tags,
                [](const std::string& name) { return contains(own_columns(), folded_name(name)); });
  return config;
}

// The file of pairs has Assize's own columns, and only a rubric's judge takes a pair.
bool can_judge_pairs(const Project& project) {
  const DatasetConfig& config = project.dataset;
  const auto takes_pairs = [](const MetricConfig& metric) {
    return !metric.check && metric.grader == GraderName::rubric && !metric.required;
  };
  return config.select.empty() && config.format.empty() && !config.each_turn &&
         config.columns.size() == config.columns.count("criteria") &&
         std::ranges::all_of(project.metrics, takes_pairs);
}

// A file's name without its folder and extension, unless another file has the same.
std::string candidate_of_file(const fs::path& file, std::span<const fs::path> all) {
  const auto short_name = [](const fs::path& path) {
    return (path.extension() == ".gz" ? path.stem() : path).stem().string();
  };
  return repaired_utf8(std::ranges::count(all, short_name(file), short_name) > 1 ? file.string()
                                                                                 : short_name(file));
}

}  // namespace

Exit pairs_command(const CommonOptions& common, const PairsOptions& options) {
  if (options.opponents == 0 || options.opponents % 2 != 0)
    throw SetupError("--opponents is an even number, at least 2: an output is A against half of them.");
  require_new_jsonl(options.out);
  const std::optional<Project> project = load_project_if_any(common);
  const DatasetConfig config = reading_for_pairs(project, options);

  Pairing pairing(options.by_id);
  std::set<std::string> never_seen(options.keep.begin(), options.keep.end());
  const std::vector<fs::path> files = distinct_paths(options.files);
  for (const fs::path& file : files) {
    const Source source = open_source(file);
    pairing.begin_file(source.name.string(), candidate_of_file(source.name, files));
    const CaseSink sink{[&](const CaseEntry& entry) { pairing.add(entry); }, [](const auto&, const auto&) {}};
    const FileReading reading = read_cases(source.name, source.content, config, console(), sink);
    std::erase_if(never_seen, [&](const std::string& name) { return !contains(reading.absent_tags, name); });
  }
  if (!never_seen.empty())
    throw SetupError(fmt::format("no file has the column `{}`, which --keep names.", *never_seen.begin()));

  OutputFile out(options.out);
  const PairingSummary summary = std::move(pairing).write(
      options.opponents / 2, [&](const json::Value& row) { out.write(json::dump(row) + '\n'); });
  if (summary.pairs == 0) throw SetupError(why_no_pairs(summary));
  require_new_jsonl(options.out);  // reading may have taken long
  out.commit();

  const PairingReport report{summary, repaired_utf8(options.out.string()),
                             project && !can_judge_pairs(*project)};
  print(common.json ? json::dump_pretty(report.document()) : report.text(Terminal::standard_output()));
  return Exit::success;
}

}  // namespace assize
