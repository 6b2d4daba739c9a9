#include <fcntl.h>
#include <fmt/core.h>
#include <assize/json.hpp>

#include "cli/commands.hpp"
#include "cli/named_paths.hpp"
#include "config/suggestion.hpp"
#include "console/embedded.hpp"
#include "console/printable.hpp"
#include "console/terminal.hpp"
#include "core/lookup.hpp"
#include "inputs/case_files.hpp"
#include "inputs/ready_made_rubrics.hpp"
#include "reports/json_parts.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {

std::span<const EmbeddedFile> starter_files();

namespace {

struct NewFile {
  fs::path path;
  std::string content;
};

std::string starter_file(const std::string& name) {
  return std::string(embedded_text(starter_files(), name));
}

// What differs between the projects that init writes.
struct Starter {
  RubricChoice rubrics;
  std::string dataset_keys;
  std::string metrics;
  std::string cases;  // the name of the file of example cases
};

Starter starter_for(RubricChoice rubrics) {
  std::vector<std::string> metrics;
  metrics.reserve(rubrics.chosen.size());
  for (const std::string& rubric : rubrics.chosen)
    metrics.push_back(replace_all(starter_file("metric.toml"), "@RUBRIC@", rubric));
  metrics.push_back(replace_all(starter_file("gate.toml"), "@RUBRIC@", rubrics.chosen.front()));
  const std::string cases = "cases/" + rubrics.chosen.front() + ".jsonl";
  return {std::move(rubrics), "", join(metrics, "\n"), cases};
}

// A template has keys for [dataset], an empty line, and its metrics.
Starter template_named(const std::string& name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : starter_files()) {
    const fs::path path(file.name);
    if (path.parent_path() == "templates" && path.extension() == ".toml") names.push_back(path.stem());
  }
  if (!contains(names, name))
    throw SetupError(fmt::format("there is no template `{}`. {}", name, suggestion(name, names)));
  const std::string text = starter_file("templates/" + name + ".toml");
  const std::size_t gap = text.find("\n\n") + 1;
  Starter starter{{}, text.substr(0, gap), text.substr(gap + 1), "templates/" + name + ".jsonl"};
  for (const std::string& rubric : ready_made_rubrics()) {
    if (text.find(fmt::format("rubrics/{}.toml", rubric)) != text.npos)
      starter.rubrics.chosen.push_back(rubric);
  }
  return starter;
}

std::string project_text(const fs::path& data, const Starter& starter) {
  const std::string text =
      replace_all(replace_all(starter_file("assize.toml"), "@DATASET@", starter.dataset_keys), "@METRICS@\n",
                  starter.metrics);
  // Last, so that nothing in a file's name is taken for a blank. A JSON string is a TOML string.
  return replace_all(text, "@DATA@", json::dump(json::Value(data.string())));
}

RubricChoice rubrics_for(const fs::path& data, const std::optional<std::string>& asked_for) try {
  if (data == "-") throw SetupError("a project reads its cases from a file, so save them and name that.");
  if (const std::string name = data.string(); name != printable(name) || name.find('\\') != std::string::npos)
    throw SetupError(
        {name}, "a project cannot hold a path with backslashes or unprintable characters. Rename the file.");
  const Imported file = import_file(data, {.policy = DataPolicy::permitted});
  if (!asked_for) return choose_rubrics(file);
  require_suited(file, *asked_for);
  return {{*asked_for}};
} catch (const SetupError& error) {
  throw SetupError(fmt::format(
      "{}\nNothing was written. `assize init` without --data writes a project whose [dataset] you can edit.",
      error.what()));
}

Starter chosen_starter(const CommonOptions& common, const InitOptions& options) {
  if (options.suite && (common.data || options.rubric)) {
    throw SetupError(
        "--template brings its own cases and metrics, so it cannot go with --data or --rubric. Write it "
        "alone, then point `path` under [dataset] at your file.");
  }
  if (options.suite) return template_named(*options.suite);
  const RubricChoice asked{{options.rubric.value_or("faithfulness")}};
  ready_made_text(asked.chosen.front());  // a misspelt name is refused before a large file is read
  return starter_for(common.data ? rubrics_for(*common.data, options.rubric) : asked);
}

// The file itself may be a link that is meant to move, such as latest.jsonl, so only its folder is resolved.
fs::path path_from(const fs::path& folder, const fs::path& file) {
  return (fs::relative(fs::absolute(file).parent_path(), fs::absolute(folder / ".")) / file.filename())
      .lexically_normal();
}

// Appends, so that the file keeps its lines, its mode and its links. False if there was nothing to add.
bool keep_state_out_of_git(const fs::path& gitignore) {
  const std::string old = is_taken(gitignore) ? read_file(gitignore) : "";
  for (std::string_view line : split(old, '\n')) {
    line = trim(line);
    if (line == ".assize" || line == ".assize/" || line == "/.assize" || line == "/.assize/") return false;
  }
  const std::string newline = old.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const std::string addition = (old.empty() || old.ends_with('\n') ? "" : newline) + ".assize/" + newline;
  const Descriptor file(::open(gitignore.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), addition)) throw_file_error(gitignore, "write the file");
  return true;
}

std::string path_argument(const fs::path& path) {
  return shell_word((path.string().starts_with('-') ? "." / path : path).string());
}

std::string first_run(const fs::path& config) {
  if (config.filename() != CommonOptions().config) return "assize run --config " + path_argument(config);
  return config.has_parent_path() ? "cd " + path_argument(config.parent_path()) + " && assize run"
                                  : "assize run";
}

void report(const std::vector<std::string>& written, const RubricChoice& rubrics, const std::string& next,
            bool as_json) {
  if (as_json) {
    return print(json::dump_pretty(json::Object{{"files", list_of(written, repaired_utf8)},
                                                {"rubrics", list_of(rubrics.chosen)},
                                                {"left_out", list_of(rubrics.left_out)},
                                                {"next", repaired_utf8(next)}}));
  }
  const Terminal terminal = Terminal::standard_output();
  std::string text = "Wrote a starter project on the fake judge:\n";
  for (const std::string& path : written) text += "  " + terminal.paint(Tone::plain, path) + "\n";
  for (const std::string& sentence : rubrics.left_out) text += terminal.paragraph(sentence, 0, Tone::caution);
  print(text + "\nNext: " + terminal.paint(Tone::strong, next) + "\n");
}

}  // namespace

Exit init_command(const CommonOptions& common, const InitOptions& options) {
  const Starter starter = chosen_starter(common, options);
  const RubricChoice& rubrics = starter.rubrics;

  const fs::path config = options.folder == "." ? common.config : options.folder / common.config;
  const fs::path folder = config.parent_path();
  const fs::path data = common.data ? path_from(folder, *common.data) : "cases.jsonl";
  std::vector<NewFile> files{{config, project_text(data, starter)}};
  for (const std::string& rubric : rubrics.chosen)
    files.push_back({folder / "rubrics" / (rubric + ".toml"), ready_made_text(rubric)});
  if (!common.data) files.push_back({folder / data, starter_file(starter.cases)});
  for (const NewFile& file : files) {
    if (!is_taken(file.path)) continue;
    throw SetupError({file.path.string()},
                     "the file exists, and init overwrites nothing. Name a new folder: `assize init DIR`.");
  }

  // What is likeliest to fail comes first, so that init can then simply be run again.
  for (const NewFile& file : files) make_folders(file.path.parent_path());
  const fs::path gitignore = folder / ".gitignore";
  const bool changed_gitignore = keep_state_out_of_git(gitignore);

  std::vector<std::string> written;
  for (const NewFile& file : files) {
    write_file(file.path, file.content);
    written.push_back(file.path.string());
  }
  if (changed_gitignore) written.push_back(gitignore.string());
  report(written, rubrics, first_run(config), common.json);
  return Exit::success;
}

}  // namespace assize
