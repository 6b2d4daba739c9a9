#include <assize/json.hpp>

#include <endian.h>
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <utility>

namespace assize::json {
namespace {

bool needs_escape(char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20; }

// Tests sixteen bytes at a time: prompts are long and escapes are rare.
std::size_t plain_prefix(std::string_view text) {
  using Block = unsigned char __attribute__((vector_size(16)));
  std::size_t at = 0;
  for (Block block{}; at + sizeof block <= text.size(); at += sizeof block) {
    std::memcpy(&block, text.data() + at, sizeof block);
    const auto [first, second] =
        std::bit_cast<std::array<std::uint64_t, 2>>((block < 0x20) | (block == '"') | (block == '\\'));
    if ((first | second) != 0)
      return at + (first != 0 ? 0 : 8) + std::countr_zero(le64toh(first != 0 ? first : second)) / 8;
  }
  while (at < text.size() && !needs_escape(text[at])) ++at;
  return at;
}

void append_escape(std::string& out, char c) {
  constexpr std::string_view hex = "0123456789abcdef";
  switch (c) {
    case '"': out += "\\\""; break;
    case '\\': out += "\\\\"; break;
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default: out += {'\\', 'u', '0', '0', hex[c >> 4 & 15], hex[c & 15]};
  }
}

struct Layout {
  std::string_view comma;
  std::string_view colon;
};

void append_flat(std::string& out, const Value& value, Layout layout) {
  std::string_view separator;
  if (const std::string* text = value.if_string()) {
    append_quoted(out, *text);
  } else if (const Number* number = value.if_number()) {
    out += number->written;
  } else if (const Object* members = value.if_object()) {
    out += '{';
    for (const Member& member : *members) {
      out += std::exchange(separator, layout.comma);
      append_quoted(out, member.key);
      out += layout.colon;
      append_flat(out, member.value, layout);
    }
    out += '}';
  } else if (const Array* items = value.if_array()) {
    out += '[';
    for (const Value& item : *items) {
      out += std::exchange(separator, layout.comma);
      append_flat(out, item, layout);
    }
    out += ']';
  } else {
    out += value.is_null() ? "null" : value.as_bool() ? "true" : "false";
  }
}

void append_indented(std::string& out, const Value& value, const std::string& margin) {
  constexpr Layout spaced{", ", ": "};
  const std::string inner = margin + "  ";
  std::string_view separator;
  if (const Object* members = value.if_object(); members && !members->empty()) {
    out += '{';
    for (const Member& member : *members) {
      out.append(std::exchange(separator, ",")).append(inner);
      append_quoted(out, member.key);
      out += spaced.colon;
      append_indented(out, member.value, inner);
    }
    out += margin + '}';
  } else if (const Array* items = value.if_array(); items && !items->empty() && items->front().if_object()) {
    out += '[';
    for (const Value& item : *items) {
      out.append(std::exchange(separator, ",")).append(inner);
      append_flat(out, item, spaced);
    }
    out += margin + ']';
  } else {
    append_flat(out, value, spaced);
  }
}

// This text is printed, so it escapes what a CI log ("##[") or a terminal (C1 controls) would obey.
std::string inert(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool control = byte >= 0x80 && byte < 0xA0 && out.ends_with('\xC2');
    if (control) out.pop_back();
    if (control || (c == '#' && out.ends_with('#'))) {
      append_escape(out, c);
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const std::size_t plain = plain_prefix(text);
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    append_escape(out, text[plain]);
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

void append_number(std::string& out, double number) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void append(std::string& out, const Value& value) { append_flat(out, value, {",", ":"}); }

std::string dump(const Value& value) {
  std::string out;
  append(out, value);
  return out;
}

std::string dump_pretty(const Value& value) {
  std::string out;
  append_indented(out, value, "\n");
  return inert(out) + '\n';
}

}  // namespace assize::json
