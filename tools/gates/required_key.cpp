// TOML has several ways to spell one table. So this tries the edits that suit any of them, and keeps the
// first whose result parses to the wanted document.
#include "gates/required_key.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <toml++/toml.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::string_view line_breaks = "\r\n";
constexpr std::string_view blanks = " \t";

struct Edit {
  std::size_t begin;
  std::size_t end;
  std::string replacement;
};

// Where `key = value` stands. Of a dotted key, `key` is the last part.
struct Assignment {
  std::size_t line_begin;
  std::size_t key;
  std::size_t value;
  std::size_t value_end;
  std::size_t line_end;  // before the line break
};

std::optional<toml::table> parsed(std::string_view text) {
  try {
    return toml::parse(unix_line_endings(text));
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

// Empty at the end of the text.
std::string_view line_break_at(std::string_view text, std::size_t offset) {
  return text.substr(offset, text.substr(offset).starts_with("\r\n") ? 2 : 1);
}

std::size_t end_of_line(std::string_view text, std::size_t offset) {
  return std::min(text.find_first_of(line_breaks, offset), text.size());
}

// toml++ counts lines and characters from 1.
std::size_t offset_of(std::string_view text, toml::source_position position) {
  std::size_t offset = 0;
  for (std::size_t line = 1; line < position.line; ++line) {
    offset = end_of_line(text, offset);
    offset += line_break_at(text, offset).size();
  }
  return offset + first_characters(text.substr(offset), position.column - 1).size();
}

Assignment locate(std::string_view text, const toml::key& key, const toml::node& value) {
  const std::size_t value_end = offset_of(text, value.source().end);
  return {offset_of(text, {key.source().begin.line, 1}), offset_of(text, key.source().begin),
          offset_of(text, value.source().begin), value_end, end_of_line(text, value_end)};
}

// After the table's last value: on a line of its own, or else within braces.
std::vector<Edit> insertions(std::string_view text, const toml::table& table, std::string_view metric) {
  std::optional<Assignment> last;
  for (const auto& [key, value] : table) {
    if (value.is_table()) continue;  // it may stand under a header of its own
    const Assignment one = locate(text, key, value);
    if (!last || one.key > last->key) last = one;
  }
  if (!last) return {};
  const std::string_view own_break = line_break_at(text, last->line_end);
  const std::string_view first_break = line_break_at(text, end_of_line(text, 0));
  const std::string_view line_break = !own_break.empty()     ? own_break
                                      : !first_break.empty() ? first_break
                                                             : "\n";
  const std::string_view lead =
      text.substr(last->line_begin, last->key - last->line_begin);  // indent and dotted path
  std::vector<Edit> edits{
      {last->line_end, last->line_end, fmt::format("{}{}required = true", line_break, lead)}};
  for (const std::string& path : {std::string(), fmt::format("\"{}\".", metric)})
    edits.push_back({last->value_end, last->value_end, fmt::format(", {}required = true", path)});
  return edits;
}

std::vector<Edit> removals(std::string_view text, const Assignment& at) {
  std::vector<Edit> edits;
  const std::size_t next = std::min(text.find_first_not_of(blanks, at.value_end), text.size());
  const std::size_t previous = text.find_last_of(",{", at.key);
  if (next < at.line_end && text[next] == '#') {
    edits.push_back({text.find_first_not_of(blanks, at.line_begin), next, ""});
  } else if (next == at.line_end && next < text.size()) {
    edits.push_back({at.line_begin, next + line_break_at(text, next).size(), ""});
  } else if (next == at.line_end && at.line_begin > 0) {
    edits.push_back({at.line_begin - (text.substr(0, at.line_begin).ends_with("\r\n") ? 2 : 1), next, ""});
  } else if (previous != std::string_view::npos) {
    edits.push_back({previous, at.value_end, ""});
    edits.push_back({previous + 1, next + 1, ""});  // the first within its braces takes the comma after it
  }
  return edits;
}

// The text with `required` as wanted; none if no edit achieves that.
std::optional<std::string> edited(std::string_view text, std::string_view metric, bool required) {
  std::optional<toml::table> wanted = parsed(text);
  toml::table* table = wanted ? (*wanted)["metrics"][metric].as_table() : nullptr;
  if (!table) return std::nullopt;
  if ((*table)["required"].value_or(false) == required) return std::string(text);

  std::vector<Edit> edits;
  if (const auto entry = table->find("required"); entry == table->end()) {
    edits = insertions(text, *table, metric);
  } else {
    const Assignment at = locate(text, entry->first, entry->second);
    edits = required ? std::vector<Edit>{{at.value, at.value_end, "true"}} : removals(text, at);
  }
  table->erase("required");
  if (required) table->insert("required", true);
  for (const Edit& edit : edits) {
    std::string result = std::string(text).replace(edit.begin, edit.end - edit.begin, edit.replacement);
    if (parsed(result) == wanted) return result;
  }
  return std::nullopt;
}

// Atomically, with the same mode and, as far as the user may give it, the same owner. 0, or else errno.
int replace_content(const fs::path& file, std::string_view content) {
  struct stat status{};
  // Renaming would get round a file that was made read-only.
  if (::access(file.c_str(), W_OK) != 0 || ::stat(file.c_str(), &status) != 0) return errno;
  std::string draft = file.parent_path() / ".draft-XXXXXX";
  const Descriptor out(::mkostemp(draft.data(), O_CLOEXEC));
  if (!out) return errno;
  [[maybe_unused]] const bool kept_group = ::fchown(out.get(), status.st_uid, status.st_gid) == 0 ||
                                           ::fchown(out.get(), ::geteuid(), status.st_gid) == 0;
  if (::fchmod(out.get(), status.st_mode & ALLPERMS) == 0 && write_all(out.get(), content) &&
      ::fsync(out.get()) == 0 && ::rename(draft.c_str(), file.c_str()) == 0) {
    return 0;
  }
  const int error = errno;
  ::unlink(draft.c_str());
  return error;
}

}  // namespace

bool set_required(const Project& project, std::string_view metric, bool required) {
  const auto failure = [&](std::string_view cause) {
    return SetupError(
        {project.file.string()},
        fmt::format("cannot change the file: {}. {} `required = true` {} [metrics.{}] yourself.", cause,
                    required ? "Add" : "Remove", required ? "to" : "from",
                    metric.find('.') == std::string_view::npos ? std::string(metric)
                                                               : fmt::format("\"{}\"", metric)));
  };
  const std::string content = read_file(project.file);
  const std::string_view text = without_byte_order_mark(content);
  const std::optional<std::string> result = edited(text, metric, required);
  if (!result) throw failure("the metric's table is not in a form that can be edited");
  if (*result == text) return false;
  const std::string mark = content.substr(0, content.size() - text.size());
  if (const int error = replace_content(fs::canonical(project.file), mark + *result); error != 0)
    throw failure(std::generic_category().message(error));
  return true;
}

}  // namespace assize
