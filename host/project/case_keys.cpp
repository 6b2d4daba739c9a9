#include "project/case_keys.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// The text as the keys see it. A changed text is kept in `storage`.
std::string_view normalised(const Field& field, std::string& storage) {
  const std::string_view text = trim(field.text);
  if (const std::optional<json::Value> structure = field.structured ? std::nullopt : structure_in(text))
    return storage = json::dump(*structure);
  if (text.find('\r') != std::string_view::npos) return storage = unix_line_endings(text);
  return text;
}

// Blind to letter case, spacing and the order of a list's texts, such as passages.
std::uint64_t loose_hash(std::string_view text, bool is_list) {
  std::string kept = lower_ascii(text);
  std::size_t size = 0;
  for (const char c : kept) {
    kept[size] = c;
    size += static_cast<unsigned char>(c) > ' ' ? 1 : 0;
  }
  kept.resize(size);
  if (!is_list) return std::hash<std::string_view>()(kept);
  std::uint64_t sum = 0;
  for (const std::string_view piece : split(kept, '"')) sum += std::hash<std::string_view>()(piece);
  return sum;
}

std::uint64_t folded_in(std::uint64_t key, FieldName name, std::uint64_t text_hash) {
  const std::array words{key, static_cast<std::uint64_t>(name), text_hash};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(words.data()), sizeof words});
}

std::uint64_t digest_of(const Field* field) {
  if (!field) return 0;
  const std::string_view text = trim(field->text);
  return (text.find('\r') == text.npos ? sha256(text) : sha256(unix_line_endings(text))).prefix();
}

}  // namespace

std::optional<json::Value> structure_in(std::string_view text) {
  text = trim(text);
  const bool bracketed =
      (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'));
  // A failed parse is slow, and prose such as "[no reply]" is common.
  constexpr std::string_view openers = "\"{}[]-0123456789tfnN";
  if (!bracketed || openers.find(trim(text.substr(1)).front()) == std::string_view::npos) return std::nullopt;
  try {
    return json::parse(text, json::NaN::as_null);
  } catch (const json::Error&) {
    return std::nullopt;
  }
}

CaseKeys keys_of(std::string_view id, const CaseText& text) {
  std::array<std::string, names_of(FieldName{}).size()> storage;
  std::array<std::string_view, storage.size()> texts;
  const auto index = [](FieldName name) { return static_cast<std::size_t>(name); };
  for (const auto& [name, field] : text) texts[index(name)] = normalised(field, storage[index(name)]);

  Hasher asked;
  asked.field("id", id.find('\r') == std::string_view::npos ? std::string(id) : unix_line_endings(id));
  if (const std::string_view input = texts[index(FieldName::input)]; !input.empty())
    asked.field("input", input);
  const Digest input = asked.finish();

  CaseKeys keys{.input = input.prefix()};
  Hasher whole;
  whole.bytes(input.view());
  for (const FieldName name : all_of<FieldName>()) {
    const std::string_view one = texts[index(name)];
    if (one.empty()) continue;
    if (name != FieldName::input) whole.field(name_of(name), one);
    const std::uint64_t hash =
        name == FieldName::input ? loose_hash(one, false) : std::hash<std::string_view>()(one);
    keys.content = folded_in(keys.content, name, hash);
    if (name == FieldName::input) keys.question = folded_in(keys.question, name, hash);
    if (name == FieldName::context) keys.question = folded_in(keys.question, name, loose_hash(one, true));
    if (name == FieldName::output || name == FieldName::output_b)
      keys.outputs = folded_in(keys.outputs, name, hash);
  }
  keys.text = whole.finish().prefix();
  return keys;
}

Measures measures_of(const CaseText& text) {
  const Field* second = text.find(FieldName::output_b);
  Measures measures{digest_of(text.find(FieldName::input)), digest_of(text.find(FieldName::context)),
                    count_characters(text.output().text), second ? count_characters(second->text) : 0};
  for (const auto& [name, field] : text) measures.filled |= field.says_nothing() ? 0 : bit_of(name);
  return measures;
}

}  // namespace assize
