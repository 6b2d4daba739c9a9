#include "project/case_text.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

void add(Hasher& hasher, std::string_view label, const Field& field) {
  const std::string_view text = trim(field.text);
  if (text.empty()) return;
  if (const std::optional<json::Value> structure = field.structured ? std::nullopt : structure_in(text)) {
    hasher.field(label, json::dump(*structure));
  } else if (text.find('\r') != std::string_view::npos) {
    hasher.field(label, unix_line_endings(text));
  } else {
    hasher.field(label, text);
  }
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
  Hasher asked;
  asked.field("id", id.find('\r') == std::string_view::npos ? std::string(id) : unix_line_endings(id));
  if (text.input) add(asked, "input", *text.input);
  const Digest input = asked.finish();

  Hasher whole;
  whole.bytes(input.view());
  add(whole, "output", text.output);
  if (text.output_b) add(whole, "output_b", *text.output_b);
  if (text.reference) add(whole, "reference", *text.reference);
  if (text.context) add(whole, "context", *text.context);
  return {input.prefix(), whole.finish().prefix()};
}

}  // namespace assize
