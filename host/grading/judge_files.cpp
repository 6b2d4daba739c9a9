#include "grading/judge_files.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace assize {
namespace {

using Paths = std::vector<fs::path>;

constexpr std::uintmax_t largest_script = std::uintmax_t{1} << 20;

bool is_script(const fs::path& file) {
  return file.has_extension() && is_among(file.extension().native(), " .py .js .mjs .cjs .ts .sh .rb ");
}

bool is_file(const fs::path& path) {
  std::error_code not_a_path;
  return fs::is_regular_file(path, not_a_path);
}

// An interpreter or a tool, which differs from machine to machine. "../bin" is the user's own folder.
bool is_installed(const fs::path& file) {
  const fs::path folder = file.parent_path();
  return !is_script(file) && is_among(folder.filename().native(), " bin .bin sbin libexec shims ") &&
         !folder.parent_path().empty() && folder.parent_path().filename() != "..";
}

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) words.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

// Importing a.b also runs the package a. Leading dots count from `folder`.
void guess_module(std::string_view module, fs::path folder, Paths& guesses) {
  for (; module.starts_with(".."); module.remove_prefix(1)) folder /= "..";
  for (const std::string& name : words_of(module, ".")) {
    guesses.push_back(folder / (name + ".py"));
    guesses.push_back((folder /= name) / "__init__.py");
  }
}

// A name after `from a import` may be a module too.
void guess_python_imports(std::string_view source, const std::set<fs::path>& folders, Paths& guesses) {
  std::string statement;
  for (const std::string& line : words_of(without_byte_order_mark(source), "\r\n;")) {
    statement.append(" ").append(line, 0, line.find('#'));
    const std::vector<std::string> words = words_of(statement, " \t,():\\");
    const auto keyword = std::ranges::find(words, "import");
    const bool has_package = keyword != words.end() && keyword - words.begin() >= 2 && keyword[-2] == "from";
    const bool is_open =
        has_package && statement.find('(') != std::string::npos && statement.find(')') == std::string::npos;
    if (is_open || (keyword != words.end() && statement.ends_with('\\'))) continue;
    statement.clear();
    if (keyword == words.end()) continue;
    if (!has_package && keyword != words.begin() && line.find(": import ") == std::string::npos) continue;
    std::string package = has_package ? keyword[-1] : "";
    if (has_package && !package.ends_with('.')) package += '.';
    for (auto name = keyword + 1; name != words.end(); ++name) {
      for (const fs::path& folder : folders) guess_module(package + *name, folder, guesses);
    }
  }
}

// Other languages name a file, perhaps without its extension, and a shell script may start any script.
void guess_paths(std::string_view source, const fs::path& script, Paths& guesses) {
  for (const std::string& word : words_of(source, " \t\r\n\"'`();=|&<>")) {
    const fs::path beside = script.parent_path() / fs::path(word).relative_path();
    if (is_script(word))
      guesses.insert(guesses.end(), {word, beside, script.parent_path() / beside.filename()});
    if (!word.starts_with("./") && !word.starts_with("../")) continue;
    for (const fs::path& stem : {beside, beside / "index"}) {
      for (const char* extension : {".js", ".ts", ".rb"}) guesses.emplace_back(stem.string() + extension);
    }
  }
}

// The item itself and its words, as in "--prompt=p.txt" or "python3 judge.py | head".
std::vector<std::string> possible_paths(const std::string& item) {
  std::vector<std::string> paths = words_of(item, " =\"';|&<>()\n\t");
  paths.insert(paths.begin(), {item, item.substr(item.find('=') + 1)});
  return paths;
}

class FileSearch {
 public:
  enum class Reach { project, anywhere };

  FileSearch(const JudgeConfig& judge, const std::vector<CheckedSetting>& settings, const fs::path& root,
             Reach reach)
      : root_(root), anywhere_(reach == Reach::anywhere) {
    for (const CheckedSetting& setting : settings) {
      if (setting.declared.has(ASSIZE_NAMES_FILES)) add_named(setting);
      if (setting.declared.has(ASSIZE_MAY_NAME_FILES)) add_mentioned(setting.items);
    }
    // Python looks beside the script that it was started on, whichever module asks.
    std::set<fs::path> starts{"", "src"};
    for (const fs::path& file : files) starts.insert({file.parent_path(), behind_link(file).parent_path()});
    // A file that is imported also runs the packages around it, and can import from the outermost.
    for (const fs::path& file : judge.function_file ? files : std::set<fs::path>()) {
      fs::path folder = file.parent_path();
      while (file.extension() == ".py" && is_file(root_ / folder / "__init__.py")) {
        consider(folder / "__init__.py");
        starts.insert(folder = (folder / "..").lexically_normal());
      }
    }
    while (!unread_.empty()) {
      for (const fs::path& file : std::exchange(unread_, {})) add_imports(file, starts);
    }
  }

  std::set<fs::path> files;
  bool has_code = false;

 private:
  bool is_code(const fs::path& file) const {
    if (is_installed(file) ||
        (fs::is_symlink(root_ / file) && is_installed(fs::canonical(root_ / file)) && !is_script(file)))
      return false;
    if (is_script(file) ||
        (file.has_extension() &&
         is_among(file.extension().native(), " .awk .go .jar .java .jl .jq .lua .php .pl .r ")))
      return true;
    InputFile content(root_ / file);
    const std::string_view start = content.read();
    return start.starts_with("#!") || start.starts_with("\177ELF");
  }

  void add(const fs::path& file) {
    if (files.insert(file).second) unread_.push_back(file);
  }

  // Outside the project, data at a full path belongs to the machine, as a key or a log does.
  void consider(const fs::path& path) {
    if (!is_file(root_ / path)) return;
    if (const std::optional<fs::path> inside = path_within(root_, root_ / path)) return add(*inside);
    const bool from_root = path.native().starts_with(root_.native() + "/");
    const fs::path file = (from_root ? path.lexically_relative(root_) : path).lexically_normal();
    if (!anywhere_ || ::access((root_ / file).c_str(), R_OK) != 0) return;
    const bool is_data = file.is_relative() && file.has_extension() && !is_installed(file);
    if ((is_data || is_code(file)) && outside_.insert(fs::canonical(root_ / file)).second) add(file);
  }

  void add_named(const CheckedSetting& setting) {
    for (const std::string& item : setting.items) {
      if (!is_file(root_ / item)) {
        throw SetupError(
            setting.place,
            fmt::format("{} names \"{}\", which is not a file. Paths start from this file's folder.",
                        setting.declared.name, item));
      }
      add(path_within(root_, root_ / item).value_or(item));
    }
  }

  void add_mentioned(const std::vector<std::string>& items) {
    Paths guesses;
    std::string previous;
    for (const std::string& item : items) {
      if (anywhere_ && previous == "-c") guess_python_imports(item, {"", "src"}, guesses);
      for (const std::string& path : possible_paths(item)) {
        if (std::exchange(previous, path) == "-m") {
          for (const char* folder : {"", "src"}) guess_module(path + ".__main__", folder, guesses);
        }
        // A link in the project counts wherever it leads, unless it is the program: that may be an
        // interpreter.
        const fs::path written = (root_ / path).lexically_normal().lexically_relative(root_);
        if (&item != items.data() && is_file(root_ / written) && *written.begin() != "..") {
          add(path_within(root_, root_ / written).value_or(written));
        } else {
          guesses.emplace_back(path);
        }
      }
    }
    for (const fs::path& guess : guesses) consider(guess);
    // A bare word, as in "npm run judge", may name a file by chance.
    const std::string line = join(items, " ");
    has_code =
        has_code || std::ranges::any_of(files, [&](const fs::path& file) {
          return (file.has_extension() || line.find("/" + file.filename().string()) != std::string::npos) &&
                 is_code(file);
        });
  }

  fs::path behind_link(const fs::path& file) const {
    if (!anywhere_ || !fs::is_symlink(root_ / file)) return file;
    return behind_link(file.parent_path() / fs::read_symlink(root_ / file));
  }

  void add_imports(const fs::path& file, std::set<fs::path> folders) {
    if ((file.has_extension() && !is_script(file)) || fs::file_size(root_ / file) > largest_script) return;
    const std::string source = read_file(root_ / file);
    if (!file.has_extension() && !source.starts_with("#!")) return;

    Paths guesses;
    if (file.extension() == ".py" || (!file.has_extension() && source.find("python") < source.find('\n'))) {
      folders.insert(file.parent_path());
      guess_python_imports(source, folders, guesses);
    } else {
      for (const fs::path& script : std::set{file, behind_link(file)}) guess_paths(source, script, guesses);
    }
    for (const fs::path& guess : guesses) consider(guess);
  }

  const fs::path& root_;
  bool anywhere_;
  Paths unread_;
  std::set<fs::path> outside_;  // with links resolved, or a loop of them would never end
};

}  // namespace

JudgeFiles find_judge_files(const JudgeConfig& judge, const std::vector<CheckedSetting>& settings,
                            const fs::path& root) {
  const FileSearch all(judge, settings, root, FileSearch::Reach::anywhere);
  JudgeFiles found{FileSearch(judge, settings, root, FileSearch::Reach::project).files, all.files,
                   all.has_code};
  std::erase_if(found.far, [&](const fs::path& file) { return found.near.contains(file); });
  return found;
}

}  // namespace assize
