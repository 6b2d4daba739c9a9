#include "support/folding.hpp"

#include <assize/json.hpp>
#include <random>

#include "catch.hpp"

using namespace assize;

TEST_CASE("Case folds in any alphabet, and accents and backslashes stay") {
  CHECK(folded_case("").empty());
  CHECK(folded_case("\uFDFA\uFDFA").size() == 66);  // the longest that a character can become
  CHECK(folded_case("Straße ΟΔΟΣ Привет ＡＢ ﬁn") == "strasse οδοσ привет ab fin");
  CHECK(folded_case("CAFE\u0301 \\n") == "caf\u00E9 \\n");
  CHECK(folded_case(std::string("É\0É", 5)) == std::string("é\0é", 5));
}

TEST_CASE("Plain text undoes what hides a word") {
  CHECK(plain_text("s\u200Bc\u00ADo\u0301\uFEFFre\u00A0“Ｘ’ \U0001D400\U000E0042 \u0410") ==
        "score \"x' ab a");
  CHECK(plain_text(R"(\"\\u0041\\\n\u00e9\u4e2d\ud83d\ude00 \udb40\udc42 \u12 \)") == "\"a\ne中😀 b u12 ");
}

TEST_CASE("Folding any text gives UTF-8, and folding its case again changes nothing") {
  const std::vector<std::string> pieces{"A",      "é", "ß",  "中",      "😀",      "\u0301",
                                        "\u200B", " ", "\\", "\\ud83d", "\\ude00", "u"};
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto left = random() % 8; left > 0; --left) text += pieces[random() % pieces.size()];
    CAPTURE(text);
    REQUIRE(json::is_utf8(plain_text(text)));
    if (text.find("\u200B") == std::string::npos)
      REQUIRE(folded_case(folded_case(text)) == folded_case(text));
  }
}

// This would not end within the suite's time limit if the work grew with the square of the text.
TEST_CASE("A long run of accents takes linear time, and is cut only between characters") {
  std::string text;
  for (int round = 0; round < 300'000; ++round) text += "\u0301\u0323";
  CHECK(folded_case("中" + text).size() == text.size() + 3);
}
