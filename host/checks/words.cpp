// words and token_f1.
#include <fmt/core.h>
#include <re2/re2.h>
#include <algorithm>

#include "checks/checks.hpp"
#include "checks/reading.hpp"
#include "support/folding.hpp"
#include "support/text.hpp"

namespace assize {
namespace {

// Punctuation ends a word, except as in "it's", "well-known" and "1,000", where it is dropped. In a script
// that has no spaces, each letter counts as a word.
std::vector<std::string> words_of(std::string text) {
  static const RE2 inner(R"((--|\.\.)|[-‐‑'’._&@\p{Cf}]|\b(?:,(\d{3})|:(\d\d))\b)");
  static const RE2 unspaced(R"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\pM*)");
  static const RE2 outer(R"([^\pL\pM\pN ]+)");
  RE2::GlobalReplace(&text, inner, R"(\1\2\3)");
  RE2::GlobalReplace(&text, outer, " ");
  RE2::GlobalReplace(&text, unspaced, R"( \0 )");
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// A number keeps its sign and its point, as capitals, which folded text lacks. A dash between two parts them.
std::vector<std::string> tokens_of(std::string_view written) {
  static const RE2 bare_point(R"((^|[^\pL\pN.])\.(\d))");
  static const RE2 point(R"((\d)\.(\d))");
  static const RE2 range(R"((\d)[-‐‑](\d))");
  static const RE2 sign(R"((^|[^\pL\pN%)-])[-‐‑‒–−]\p{Sc}?(\d))");
  std::string text = folded_case(written);
  RE2::GlobalReplace(&text, bare_point, R"(\10.\2)");
  RE2::GlobalReplace(&text, point, R"(\1P\2)");
  RE2::GlobalReplace(&text, range, R"(\1 \2)");
  RE2::GlobalReplace(&text, sign, R"(\1M\2)");
  return words_of(std::move(text));
}

// As SQuAD's, but a reference such as the choice "A" is not dropped for an article.
Score token_f1(std::vector<std::string> output, std::vector<std::string> reference) {
  const auto is_article = [](const std::string& word) { return is_any(word, {"a", "an", "the"}); };
  const bool drop_articles = !std::ranges::all_of(reference, is_article);
  for (std::vector<std::string>* words : {&output, &reference}) {
    if (drop_articles) std::erase_if(*words, is_article);
    std::ranges::sort(*words);
  }
  std::vector<std::string> shared;
  std::ranges::set_intersection(output, reference, std::back_inserter(shared));
  return {2 * static_cast<double>(shared.size()) / static_cast<double>(output.size() + reference.size()),
          fmt::format("{} of the output's {} are among the reference's {}.", shared.size(),
                      counted(output.size(), "word"), reference.size())};
}

}  // namespace

Check words_check(std::size_t least, std::size_t most) {
  return [=](const CaseText& subject) {
    const std::size_t count = words_of(answer_of(&subject.output())).size();
    const std::string miss = count < least  ? fmt::format(", fewer than {}", least)
                             : count > most ? fmt::format(", more than {}", most)
                                            : "";
    return found(miss.empty(), fmt::format("The output has {}{}.", counted(count, "word"), miss));
  };
}

Check token_f1_check() {
  return [](const CaseText& subject) {
    const std::vector<std::string> output = tokens_of(answer_of(&subject.output()));
    std::optional<Score> best;
    for (const std::string& text : reference_texts(subject)) {
      std::vector<std::string> reference = tokens_of(text);
      if (reference.empty()) continue;
      Score score = token_f1(output, std::move(reference));
      if (!best || score.value > best->value) best = std::move(score);
    }
    return best ? *best : throw lacks("reference with a word in it");
  };
}

}  // namespace assize
