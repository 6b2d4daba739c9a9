#include "grading/answer_search.hpp"

#include <re2/re2.h>
#include <algorithm>
#include <optional>
#include <vector>

#include "grading/quotation.hpp"
#include "grading/thinking.hpp"
#include "support/folding.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

bool marks_an_answer(std::span<const std::string_view> keys, const auto& has_key) {
  return std::ranges::any_of(keys, has_key) || (has_key("a") && has_key("b"));
}

// For text that need not be JSON. Quoted code is full of a, b and value, so those count only in quotes.
bool writes_key(std::string_view plain, std::string_view key) {
  for (std::size_t at = 0; (at = plain.find(key, at + 1)) != std::string_view::npos;) {
    const std::string_view rest = plain.substr(at + key.size());
    if (plain[at - 1] >= 'a' && plain[at - 1] <= 'z') continue;
    if (rest.starts_with('"')) return true;
    if (!is_any(key, {"a", "b", "value"}) && after_any(rest, " \t'").starts_with(':')) return true;
  }
  return false;
}

// The outermost objects, in JSON or a looser notation. One that is cut off takes all that follows.
std::vector<std::string_view> objects_in(std::string_view text) {
  // A key in quotes ends at the next object's first quote at the latest, so the search is linear.
  static const RE2 opening(
      R"(^\{\s*(?:"\w+"|(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$\x80-\xFF-]+)\s*[:=]))", RE2::Latin1);
  std::vector<std::string_view> objects;
  while (!(text = text.substr(std::min(text.find('{'), text.size()))).empty()) {
    const bool opens = RE2::PartialMatch(text, opening);
    if (opens) objects.push_back(text.substr(0, json::Extent().feed(text).value_or(text.size())));
    text.remove_prefix(opens ? objects.back().size() : 1);
  }
  return objects;
}

// Valid JSON that nobody means: \b, \f, and LaTeX's commands that begin as a tab or a line break would.
bool hides_latex(std::string_view text) {
  static const RE2 command(
      R"((?:^|[^\\])(?:\\\\)*\\(?:[bf]|text[a-z]*\{|(?:t(?:imes|heta|au|anh?|op?|ilde|frac|riangle|herefore)|)"
      R"(n(?:eq|eg|abla|otin)|r(?:ho|ight(?:arrow)?|angle|ceil|floor))(?:[^a-zA-Z]|$)))",
      RE2::Latin1);
  return text.find('\\') != text.npos && RE2::PartialMatch(text, command);
}

// Escapes what can only be meant as text: a line break or a tab in a string, and LaTeX's backslashes. Those
// start no escape, or \b or \f, which nobody means. In a string that has one, or a command such as \times,
// so is every other before two letters. Every string ends where it did.
std::string with_text_escaped(re2::StringPiece rest) {
  static const RE2 piece(R"(([^"\\\n\r\t]+|\\(?:["\\/]|[nrt][a-z]?|u[[:xdigit:]]{4})|(?s:.)))", RE2::Latin1);
  static const RE2 no_latex(R"re(^((?:[^"\\]|\\(?:["\\/nrt]|u[[:xdigit:]]{4}))*)")re", RE2::Latin1);
  std::string escaped;
  bool in_string = false, in_latex = false;
  for (std::string next; RE2::Consume(&rest, piece, &next); escaped += next) {
    if (next == "\"") in_string = !in_string;
    if (std::string body; next == "\"")
      in_latex = in_string && (!RE2::PartialMatch(rest, no_latex, &body) || hides_latex(body));
    if (in_latex && next.size() == 3 && next.starts_with('\\')) escaped += '\\';
    if (in_string && is_any(next, {"\\", "\n", "\r", "\t"})) next = json::dump(next).substr(1, 2);
  }
  return escaped;
}

json::Value decoded(std::string_view object) try {
  return hides_latex(object) ? json::parse(with_text_escaped(object)) : json::parse(object);
} catch (const json::Error& error) {
  if (const std::string escaped = with_text_escaped(object); escaped != object) return decoded(escaped);
  throw UnreadableReply("the verdict is not valid JSON: " + shortened(error.what(), 200));
}

json::Value answer_in_prose(std::string_view text, std::span<const std::string_view> keys) {
  // A judge may repeat the shape that it was asked for, placeholders and all, before it fills it in.
  static const RE2 placeholder(R"([{,]\s*"\w+":\s*<[a-zA-Z])", RE2::Latin1);
  static const RE2 number(R"(":\s*"?(?:\d|true|false))", RE2::Latin1);
  // After `"key":`, in an object whose start was dropped or not recognised. `On "Lisbon":` is no key.
  static const RE2 member(R"((?:^|[^a-zA-Z ]) *"[^"]*"\s*:[\s\[]*$)", RE2::Latin1);

  const char* const thinking_end = text.begin() + length_of_thinking(text);
  std::vector<std::string_view> objects = objects_in(text);
  const auto after_drafts = std::ranges::lower_bound(objects, thinking_end, {}, &std::string_view::begin);
  // An object overrules the drafts only if no words introduce it: they could introduce a quotation.
  if (after_drafts != objects.end() && is_only_markup({thinking_end, after_drafts->begin()})) {
    objects.erase(objects.begin(), after_drafts);
  }

  std::optional<json::Value> answer;
  std::string_view last;
  for (const std::string_view object : objects) {
    const std::string plain = plain_text(object);
    if (!marks_an_answer(keys, [&](std::string_view key) { return writes_key(plain, key); })) continue;
    if (!answer && RE2::PartialMatch(object, placeholder) && !RE2::PartialMatch(object, number)) continue;
    json::Value value = decoded(object);
    if (!marks_an_answer(keys, [&](std::string_view key) { return value.find(key) != nullptr; })) continue;
    if (answer && *answer != value) throw UnreadableReply("the reply holds verdicts that differ");
    answer = std::move(value);
    last = object;
  }
  if (!answer) throw UnreadableReply("the reply holds no JSON object with a verdict");
  if (last.begin() < thinking_end) {
    throw UnreadableReply("the only verdict is a draft, inside the reply's thinking");
  }
  const std::string_view before(thinking_end, last.begin());
  if (RE2::PartialMatch(before, member)) throw UnreadableReply("the verdict lies inside another object");
  if (!is_final(before, {last.end(), text.end()})) {
    throw UnreadableReply("the verdict may be a draft, because it is not the end of the reply");
  }
  return std::move(*answer);
}

}  // namespace

json::Value find_answer(std::string_view reply, std::span<const std::string_view> keys,
                        const CaseText& shown) {
  reply = trim(without_byte_order_mark(reply));
  const std::string_view before = reply.substr(0, reply.find('{'));
  const std::string_view rest = reply.substr(before.size());
  if (const auto size = json::Extent().feed(rest); size && trim(rest.substr(1)).starts_with('"')) {
    if (*size == reply.size() || is_plain_fence(before, rest.substr(*size)))
      return decoded(rest.substr(0, *size));
  }

  // A chat template may have written the opening tag, so this marking needs none.
  constexpr std::string_view end_tag = "</think>";
  if (const std::size_t end = reply.find(end_tag); end != std::string_view::npos) {
    reply.remove_prefix(end + end_tag.size());
  }
  json::Value answer = answer_in_prose(reply, keys);
  if (is_quoted_from(shown, answer)) {
    throw UnreadableReply("the only verdict also stands in the case's own text, so it counts as a quotation");
  }
  return answer;
}

}  // namespace assize
