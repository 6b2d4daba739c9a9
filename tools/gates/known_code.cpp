#include "gates/known_code.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "console/refusal.hpp"
#include "core/fingerprint.hpp"
#include "core/lookup.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

enum class Language { python, javascript, shell, compiled, other_script, data };

Language language_of(const fs::path& file) {
  const std::string extension = file.extension().string();
  if (extension == ".py") return Language::python;
  if (is_any(extension, {".js", ".mjs", ".cjs", ".ts"})) return Language::javascript;
  if (extension == ".sh") return Language::shell;
  InputFile content(file);
  const std::string_view start = content.read();
  if (start.starts_with("\177ELF")) return Language::compiled;
  if (!start.starts_with("#!")) return Language::data;
  const std::string_view first_line = start.substr(0, start.find('\n'));
  if (!extension.empty()) return Language::other_script;
  if (first_line.find("python") != std::string_view::npos) return Language::python;
  return RE2::PartialMatch(std::string(first_line), R"([/ ](?:ba|da)?sh\b)") ? Language::shell
                                                                             : Language::other_script;
}

std::vector<fs::path> covered_files(const Fingerprint& fingerprint, const fs::path& root) {
  std::vector<fs::path> files;
  for (const Fingerprint::Part& part : fingerprint.parts) {
    for (const std::string_view label : {std::string_view("file "), far_file_label}) {
      if (part.label.starts_with(label)) files.push_back(root / part.label.substr(label.size()));
    }
  }
  return files;
}

bool is_same_place(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
}

bool is_python(const fs::path& program) {
  return RE2::FullMatch(program.filename().native(), R"((python|pypy)[\d.]*t?)");
}

// Whether the words start a covered program, or give a covered script to its interpreter.
bool starts_covered(const std::vector<std::string>& words, const std::vector<fs::path>& covered,
                    const fs::path& root) {
  const auto language_at = [&](const fs::path& word) {
    const auto is_word = [&](const fs::path& file) { return is_same_place(root / word, file); };
    return std::ranges::any_of(covered, is_word) ? language_of(root / word) : Language::data;
  };
  const fs::path program = words.front();
  // A bare name is looked for on the PATH, even if a script in the project has it too.
  if (program.has_parent_path() && language_at(program) != Language::data) return true;
  const Language script = words.size() > 1 ? language_at(words[1]) : Language::data;
  if (is_python(program)) return script == Language::python;
  if (program.filename() == "node") return script == Language::javascript;
  return is_any(program.filename().native(), {"sh", "bash", "dash"}) && script == Language::shell;
}

// Every command must be known to be harmless, so that whatever is not understood counts as other code.
std::optional<std::string> shell_way_to_other_code(const std::string& source,
                                                   const std::vector<fs::path>& covered,
                                                   const fs::path& root) {
  static const RE2 no_command(R"((?m)^\s*#.*$|\d?>&\d)", RE2::Latin1);
  static const RE2 quoted_word(R"( '[^'\n]*')", RE2::Latin1);  // an apostrophe inside a word opens none
  static const RE2 next_command(R"(([^\n;|&(`]+))", RE2::Latin1);
  static const RE2 next_word(R"(([^\s"]+))", RE2::Latin1);
  std::string commands = source;
  RE2::GlobalReplace(&commands, no_command, "");
  RE2::GlobalReplace(&commands, quoted_word, " '…'");
  re2::StringPiece rest = commands;
  for (re2::StringPiece command; RE2::FindAndConsume(&rest, next_command, &command);) {
    std::vector<std::string> words;
    for (std::string word; RE2::FindAndConsume(&command, next_word, &word);) {
      if (!words.empty() || !is_among(word, " exec if then elif else fi while do done "))
        words.push_back(word);
    }
    if (words.empty() || is_among(words.front(), " set read echo printf cat grep test [ true exit "))
      continue;
    if (!starts_covered(words, covered, root))
      return fmt::format("runs `{}`", shortened(join(words, " "), 60));
  }
  return std::nullopt;
}

std::optional<std::string> javascript_way_to_other_code(const std::string& source) {
  static const RE2 loader(
      R"re(\b(child_process|worker_threads|chdir|createRequire|eval\(|(?:require|import)\((?:[^'"]|['"][^)]*\+)))re",
      RE2::Latin1);
  std::string name;
  return RE2::PartialMatch(source, loader, &name) ? std::optional(fmt::format("uses `{}`", name))
                                                  : std::nullopt;
}

// A name on a line that imports, which is a module in a folder where the fingerprint does not look.
std::optional<fs::path> module_on_python_path(re2::StringPiece source, const fs::path& beside,
                                              const fs::path& root) {
  static const RE2 import_line(R"(((?:\bfrom +\w+)?[\w.]* *\bimport .*))", RE2::Latin1);
  static const RE2 first_name(R"((?:^from|^ *import|,) +(\w+))", RE2::Latin1);
  const char* const python_path = std::getenv("PYTHONPATH");
  if (!python_path) return std::nullopt;
  std::vector<fs::path> folders;
  for (const std::string_view entry : split(python_path, ':')) {
    const auto is_entry = [&](const fs::path& followed) { return is_same_place(root / entry, followed); };
    if (std::ranges::none_of(std::vector{root, root / "src", beside}, is_entry))
      folders.push_back(root / entry);
  }
  for (re2::StringPiece line; RE2::FindAndConsume(&source, import_line, &line);) {
    for (std::string name; RE2::FindAndConsume(&line, first_name, &name);) {
      if (name == "assize") continue;  // the Python package is no part of a judge
      for (const fs::path& folder : folders) {
        for (const fs::path& module : {folder / name, folder / (name + ".py")}) {
          if (std::error_code unreadable; fs::exists(module, unreadable)) return module;
        }
      }
    }
  }
  return std::nullopt;
}

// How Python code gets at more code than the imports that the fingerprint follows.
std::optional<std::string> python_way_to_other_code(const std::string& source, const fs::path& beside,
                                                    const fs::path& root) {
  static const RE2 loader(
      R"(\b(sys\.(?:meta_)?path|PYTHONPATH|addsitedir|chdir|import_module|__import__|spec_from_\w+|\w+FileLoader)"
      R"(|runpy|ctypes|cffi|subprocess(?:[._]\w+| as| import)|os\.(?:system|popen|exec|spawn|posix_spawn)\w*)"
      R"(|import (?:sys|os) as|from sys import .*path|from os import .*(?:system|popen|exec|spawn)\w*))"
      R"(|(?:^|[^.\w])(exec)\()",
      RE2::Latin1);
  if (std::string name, builtin; RE2::PartialMatch(source, loader, &name, &builtin))
    return fmt::format("uses `{}{}`", name, builtin);
  if (const auto module = module_on_python_path(source, beside, root))
    return fmt::format("imports {} through PYTHONPATH", module->string());
  return std::nullopt;
}

std::optional<std::string> way_to_other_code(const fs::path& file, const std::vector<fs::path>& covered,
                                             const fs::path& root) {
  switch (language_of(file)) {
    case Language::python: return python_way_to_other_code(read_file(file), file.parent_path(), root);
    case Language::javascript: return javascript_way_to_other_code(read_file(file));
    case Language::shell: return shell_way_to_other_code(read_file(file), covered, root);
    case Language::other_script: return "is in a language whose imports are not followed";
    case Language::compiled:
    case Language::data: break;
  }
  return std::nullopt;
}

std::optional<std::string> doubt_about_code(const JudgeConfig& judge, const JudgeIdentity& identity,
                                            const Project& project) {
  if (identity.code_unknown) return "no script or program was found in its command";
  if (judge.adapter != "command" || find_by(judge.settings, "depends", &Setting::name)) return std::nullopt;

  std::vector<std::string> command;
  for (const json::Value& item : find_by(judge.settings, "command", &Setting::name)->value.as_array())
    command.push_back(item.as_string());
  const std::vector<fs::path> covered = covered_files(fingerprint_of(identity.inputs), project.root);
  // The fingerprint follows -m and -c in the command itself, though not in a script.
  const auto in_python = [](const fs::path& file) { return language_of(file) == Language::python; };
  if (is_python(command.front()) && std::ranges::any_of(covered, in_python)) {
    if (const auto way = python_way_to_other_code(join(command, "\n"), project.root, project.root))
      return "its command " + *way;
  } else if (!starts_covered(command, covered, project.root)) {
    return fmt::format("`{}` may start other code", command.front());
  }
  for (const fs::path& file : covered) {
    if (const auto way = way_to_other_code(file, covered, project.root))
      return fmt::format("{} {}", file.lexically_relative(project.root).string(), *way);
  }
  return std::nullopt;
}

}  // namespace

void require_known_code(const PreparedMetric& metric, const Project& project) {
  for (const Judge* judge : metric.judges) {
    const std::optional<std::string> doubt = doubt_about_code(judge->config(), judge->identity(), project);
    if (!doubt) continue;
    throw Refusal(
        fmt::format("the gate might not notice a change to the code of the judge {0}: {1}. List its files "
                    "under [judges.{0}] in "
                    "{2}, as in depends = [\"Makefile\", \"judge.py\"], then calibrate again. If `assize "
                    "explain {3}` already "
                    "lists them all, write depends = [].",
                    judge->config().name, *doubt, project.file.string(), metric.facts.name));
  }
}

}  // namespace assize
