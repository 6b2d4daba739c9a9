#include "reports/case_texts.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "console/log.hpp"
#include "reports/packed_lines.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

constexpr std::size_t excerpt_characters = 2000;
constexpr std::string_view shortened_ending = R"(,"shortened":true})";

std::string line_opening(std::size_t position, std::uint64_t text_key) {
  return fmt::format(R"({{"position":{},"text_key":"{:016x}")", position, text_key);
}

void append_fields(std::string& line, const CaseText& text) {
  for (const auto& [name, field] : text) {
    line.append(",\"").append(name_of(name)).append("\":");
    json::append_quoted(line, field.text);
  }
}

// A stored line's position and fields.
Case read_stored_case(const json::Value& line) {
  Case subject{.facts = {.position = line.at("position").as_count()}, .text = CaseText()};
  for (const FieldName name : all_of<FieldName>()) {
    const json::Value* text = line.find(name_of(name));
    if (text && !text->as_string().empty()) subject.text->set(name, {text->as_string()});
  }
  return subject;
}

bool is_wanted(const Case& subject, const std::vector<bool>& wanted) {
  return subject.facts.position < wanted.size() && wanted[subject.facts.position];
}

bool was_cut(const NamedField& named) {
  return named.field.text.ends_with("…") && count_characters(named.field.text) == excerpt_characters;
}

}  // namespace

std::string text_line(const Case& subject) {
  if (!subject.text) return "";
  std::string line = line_opening(subject.facts.position, subject.facts.text_key);
  std::size_t bytes = line.size();
  for (const auto& [name, field] : *subject.text) bytes += field.text.size();
  line.reserve(2 * bytes);  // for the names and escapes too
  append_fields(line, *subject.text);
  line += '}';
  return line;
}

bool is_shortened(std::string_view text_line) { return text_line.ends_with(shortened_ending); }

json::Value texts_document(const CaseText& text) {
  json::Object texts;
  for (const FieldName name : all_of<FieldName>()) {
    const Field* field = text.find(name);
    texts.push_back({std::string(name_of(name)), field ? field->text : ""});
  }
  return texts;
}

CaseText text_in(std::string_view text_line) { return read_stored_case(json::parse(text_line)).text.value(); }

std::string excerpt_line(std::size_t position, const CaseText& text) {
  std::string line = fmt::format(R"({{"position":{})", position);
  for (const FieldName name : all_of<FieldName>()) {
    const Field* field = text.find(name);
    line.append(",\"").append(name_of(name)).append("\":");
    json::append_quoted(line, field ? shortened(field->text, excerpt_characters) : "");
  }
  return line += "}\n";
}

StoredTexts::StoredTexts(std::span<const RunFolder> folders, const std::vector<bool>& wanted)
    : offsets_(wanted.size(), lines_.append("")) {
  if (std::ranges::find(wanted, true) == wanted.end()) return;
  for (const RunFolder& folder : folders) {
    read_excerpts(folder, wanted);
    const fs::path file = folder.path() / case_texts_file;
    if (!present(file)) continue;
    if (read_whole_texts(file, wanted)) continue;
    log::warn(fmt::format("{} cannot be read to its end, so the page lacks some cases' text. Copy it again.",
                          file.string()));
  }
}

// An excerpt names no key, since it is sealed. So it is kept without its opening.
void StoredTexts::read_excerpts(const RunFolder& folder, const std::vector<bool>& wanted) {
  SealedReader excerpts = folder.excerpts();
  while (const std::optional<Case> excerpt = excerpts.next(read_stored_case)) {
    if (!is_wanted(*excerpt, wanted)) continue;
    std::string rest;
    append_fields(rest, excerpt->text.value());
    rest += std::ranges::any_of(excerpt->text.value(), was_cut) ? shortened_ending : "}";
    offsets_[excerpt->facts.position] = lines_.append(rest);
  }
}

bool StoredTexts::read_whole_texts(const fs::path& file, const std::vector<bool>& wanted) try {
  keep_as_private_as(file);
  std::string line;
  return unpack_blocks(file, [&](std::string_view piece) {
    for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;
         piece.remove_prefix(end + 1)) {
      line += piece.substr(0, end);
      const Case subject = read_stored_case(json::parse(line));
      if (is_wanted(subject, wanted) && line.starts_with('{'))
        offsets_[subject.facts.position] = lines_.append(line);
      line.clear();
    }
    line += piece;
  });
} catch (const SetupError&) {
  return false;
} catch (const json::Error&) {
  return false;
}

std::string StoredTexts::line_of(std::size_t position, std::uint64_t text_key) const {
  const std::string_view stored = lines_.read(offsets_.at(position));
  if (stored.empty()) return "";
  std::string opening = line_opening(position, text_key);
  if (!stored.starts_with('{')) return opening += stored;
  return std::string(stored.starts_with(opening) ? stored : "");
}

}  // namespace assize
