#include <assize/json.hpp>
#include <random>

#include "catch.hpp"

namespace json = assize::json;

TEST_CASE("text that is not exactly one JSON value is refused") {
  for (const char* text :
       {"",         " ",      "{",         "}",         "[1,]",       "[,1]",
        "1,2",      "1] [2",  "1]",        "{} {}",     "{}x",        "nul",
        "truex",    "01",     "1.",        "-",         "+1",         ".5",
        "1e999",    "NaN",    "Infinity",  "{\"a\" 1}", "{\"a\":1,}", "{\"a\":}",
        "{a:1}",    "[1 2]",  "[1}",       "\"a\nb\"",  "\"\\x\"",    "\"\\ud83d\"",
        "\"\xff\"", "\"open", "{\"a\":1]", "[[1]",      "1,",         "{\"a\":1,\"a\":1}"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(json::parse(text), json::Error);
  }
}

TEST_CASE("members keep their order and numbers their spelling") {
  const std::string text = R"({"z":1.10,"a":[123456789012345678901234567890,-0,1e3,true,false,null],"":{}})";
  CHECK(json::dump(json::parse(" " + text + "\r\n")) == text);
  CHECK(json::parse(R"({"a": 1.0, "b": 2})") == json::parse(R"({"b": 2, "a": 1})"));
  CHECK_FALSE(json::parse(R"({"a": 1})") == json::parse(R"({"a": "1"})"));
  CHECK(json::parse("[NaN]", json::NaN::as_null).as_array().front().is_null());
}

TEST_CASE("depth is limited") {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK_NOTHROW(json::parse(nested(json::max_depth)));
  CHECK_THROWS_WITH(json::parse(nested(json::max_depth + 1)), ContainsSubstring("nested"));
  CHECK_THROWS_WITH(json::parse(nested(200000)), ContainsSubstring("nested"));
}

TEST_CASE("any text and any number read back as written") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto left = random() % 40; left > 0; --left) {
      text += random() % 9 == 0 ? "é" : std::string(1, static_cast<char>(random() % 128));
      if (random() % 9 == 0) text.append(random() % 40, 'x');
    }
    const json::Value value = json::Array{text, std::uniform_real_distribution(-1e6, 1e6)(random)};
    const std::string written = json::dump(value);
    REQUIRE(json::parse(written) == value);
    REQUIRE(json::parse(json::dump_pretty(json::Object{{text, value}}))[text] == value);

    json::Extent extent;
    const std::size_t cut = random() % written.size();
    REQUIRE_FALSE(extent.feed(written.substr(0, cut)));
    REQUIRE(extent.feed(written.substr(cut) + "]}") == written.size() - cut);
  }
}
