#include "support/folding.hpp"

#include <utf8proc.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/text.hpp"

namespace assize {
namespace {

// Unicode's own folding keeps look-alikes apart, and drops the tag characters, which models can read.
utf8proc_int32_t ascii_twin(utf8proc_int32_t c, void*) {
  if (c < 0x80) return c;
  const std::size_t twin = std::u32string_view(U"аеіјорсѕухαιο“”").find(utf8proc_tolower(c));
  if (twin != std::u32string_view::npos) return R"(aeijopcsyxaio"")"[twin];
  return c > 0xE0000 && c < 0xE007F ? c - 0xE0000 : c;
}

// Tests eight bytes at a time, since most text is ASCII.
std::size_t ascii_prefix(std::string_view text) {
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (at < text.size() && (text[at] & 0x80) == 0) ++at;
  return at;
}

std::string fold(std::string_view mixed, int options, utf8proc_custom_func first) {
  options |= UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  const std::string lower = lower_ascii(mixed);
  std::string all;
  all.reserve(lower.size());
  std::vector<utf8proc_int32_t> points;
  for (std::string_view text = lower;;) {
    // Only what is not ASCII goes to the library, with the letter before it, which an accent may join.
    const auto other = text.begin() + ascii_prefix(text);
    if (other == text.end()) return std::move(all.append(text));
    const auto start = other - (other == text.begin() ? 0 : 1);
    // The library's time is quadratic in a run of accents, so a long run goes in parts.
    auto end = other;
    while (end != text.end() && (*end & 0x80) && (end - start < 512 || !(*end & 0x40))) ++end;
    constexpr std::ptrdiff_t most_from_one = 18;  // U+FDFA
    points.resize(std::max(std::ssize(points), most_from_one * (end - start) + 1));
    const auto flags = static_cast<utf8proc_option_t>(options);
    const auto count =
        utf8proc_decompose_custom(reinterpret_cast<const utf8proc_uint8_t*>(start), end - start,
                                  points.data(), std::ssize(points), flags, first, nullptr);
    all.append(text.begin(), start);
    if (count > 0)
      all.append(reinterpret_cast<char*>(points.data()), utf8proc_reencode(points.data(), count, flags));
    text = {end, text.end()};
  }
}

}  // namespace

std::string unescaped(std::string_view text) {
  std::string all;
  all.reserve(text.size());
  std::uint16_t last = 0;
  for (std::size_t at = 0; (at = text.find('\\')) != std::string_view::npos;) {
    all += text.substr(0, at);
    text = after_any(text.substr(at), "\\");
    const std::string_view hex = text.starts_with('u') ? text.substr(1, 4) : "";
    if (std::uint16_t unit = 0; std::from_chars(hex.begin(), hex.end(), unit, 16).ptr - hex.begin() == 4) {
      // A character above U+FFFF takes two escapes, and is written at the second.
      const int code = unit >> 10 == 0x37 ? 0x10000 + ((last & 0x3FF) << 10 | (unit & 0x3FF)) : unit;
      std::array<utf8proc_uint8_t, 4> bytes{};
      if (unit >> 10 != 0x36)
        all.append(bytes.data(), bytes.data() + utf8proc_encode_char(code, bytes.data()));
      last = unit;
      text.remove_prefix(5);
    } else if (text.substr(0, 1).find_first_of("nrtbf") == 0) {
      all += text.starts_with('n') ? '\n' : ' ';
      text.remove_prefix(1);
    }
  }
  return std::move(all += text);
}

std::string folded_case(std::string_view text) { return fold(text, 0, nullptr); }

std::string plain_text(std::string_view text) {
  return fold(unescaped(text), UTF8PROC_STRIPMARK | UTF8PROC_LUMP, ascii_twin);
}

}  // namespace assize
