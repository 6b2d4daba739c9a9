// Reads replies under one rubric and case.
#pragma once

#include "catch.hpp"
#include "grading/reply.hpp"
#include "support/text.hpp"

namespace reply_test {

using namespace assize;

struct Bench {
  Rubric rubric;
  CaseText shown{{FieldName::output, {"Lisbon."}}};
  bool free_text_allowed = false;

  auto read(std::string_view reply) const { return read_reply(reply, {rubric, shown, free_text_allowed}); }

  std::string reason(std::string_view reply) const {
    const auto result = read(reply);
    return result.evidence.unscored() ? result.evidence.unscored()->reason : "accepted";
  }

  std::optional<double> value(std::string_view reply) const {
    const auto result = read(reply);
    const Score* score = result.evidence.score();
    return score ? std::optional(score->value) : std::nullopt;
  }

  Grade reading(std::string_view reply) const {
    CAPTURE(shortened(reply, 300));
    REQUIRE(reason(reply) == "accepted");
    return read(reply);
  }

  void accepts(std::initializer_list<std::string_view> replies, double expected) const {
    for (const std::string_view reply : replies) {
      CAPTURE(shortened(reply, 300));
      CHECK(reading(reply).evidence.score()->value == Approx(expected));
    }
  }

  void rejects(std::initializer_list<std::string_view> replies, const std::string& naming = "") const {
    for (const std::string_view reply : replies) {
      CAPTURE(shortened(reply, 300));
      CHECK_FALSE(value(reply));
      CHECK_THAT(reason(reply), ContainsSubstring(naming));
    }
  }
};

inline Bench with_criteria() {
  return {.rubric = {.criteria = {{.name = "Facts", .scale{1, 5}, .weight = 3},
                                  {.name = "Clarté", .scale{-10, 10}}}}};
}

inline Bench with_output(std::string output) { return {.shown = {{FieldName::output, {std::move(output)}}}}; }

inline std::string times(std::size_t count, std::string_view piece) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

}  // namespace reply_test
