#include "grading/reply.hpp"

#include "reply_bench.hpp"

using namespace reply_test;

TEST_CASE("A score is one finite number") {
  Bench().accepts({R"({"score": "0.25"})", R"({"score": " 25e-2 "})", R"({"score": 0.25, "value": "0.25"})"},
                  0.25);
  for (const std::string score :
       {"null", "true", "[1]", R"({"score": 1})", R"("")", R"("NaN")", R"("inf")", R"("1e999")", R"("4/5")",
        R"("80%")", R"("0,5")", R"("0x1")", R"("1 or 0")"}) {
    Bench().rejects({R"({"score": )" + score + "}", R"({"score": 1, "value": )" + score + "}"});
  }
  Bench().rejects({R"({"score": -Infinity})", R"({"score": 1e999})", R"({"score": 1, "score": 1})"});
  Bench().rejects({R"({"score": 0, "value": 1})", R"({"score": 3, "value": 2})"});
}

TEST_CASE("A score outside its scale is clamped and flagged") {
  const auto [score, value, clamped] = GENERATE(table<std::string, double, bool>(
      {{"0", 0, false}, {"1", 1, false}, {"-0.01", 0, true}, {"1e308", 1, true}}));
  const Grade reading = Bench().reading(R"({"score": )" + score + "}");
  CHECK(reading.evidence.score()->value == value);
  CHECK(reading.evidence.warnings.has(Warning::score_out_of_range) == clamped);
}

TEST_CASE("A rationale is optional, and kept to its length") {
  const auto rationale = [](const std::string& written) {
    return Bench().reading(R"({"score": 1, "rationale": )" + written + "}").evidence.score()->rationale;
  };
  CHECK(rationale("null").empty());
  CHECK(rationale(R"(" Sound.\n")") == "Sound.");
  CHECK(rationale(R"(["x", "y"])") == R"(["x","y"])");
  CHECK(rationale('"' + times(5000, "é") + '"') == times(max_rationale_characters - 1, "é") + "…");
}

TEST_CASE("Criteria are normalised, weighted and put in the rubric's order") {
  const Bench bench = with_criteria();
  const Grade whole =
      bench.reading(R"({"score": 0, "criteria": {"CLARTÉ": {"score": -5, "rationale": "Dense."},
                                                  "facts": {"value": 4, "rationale": "Sound."}}})");
  CHECK(whole.evidence.score()->value == Approx((3 * 0.75 + 0.25) / 4));
  CHECK(whole.evidence.score()->rationale == "Facts: Sound.\nClarté: Dense.");
  CHECK(whole.evidence.warnings.empty());
  REQUIRE(whole.evidence.score()->criteria.size() == 2);
  CHECK(whole.evidence.score()->criteria[1].name == "Clarté");
  CHECK(whole.evidence.score()->criteria[1].value == 0.25);

  const Grade low = bench.reading(R"({"criteria": {"Facts": {"score": 0}, "Clarté": {"score": 10}}})");
  CHECK(low.evidence.score()->value == 0.25);
  CHECK(low.evidence.warnings.has(Warning::score_out_of_range));
  CHECK(low.evidence.score()->rationale.empty());
}

TEST_CASE("Criteria must match exactly") {
  Bench bench = with_criteria();
  const std::string both = R"({"criteria": {"Facts": {"score": 5}, "Clarté": {"score": 0}, )";
  bench.rejects({R"({"criteria": {"Facts": {"score": 5}}})"}, R"("Clarté")");
  bench.rejects({R"({"criteria": {}})"}, R"("Facts", "Clarté")");
  bench.rejects({both + R"("Style": {"score": 5}}})", both + R"("Facts too": {"score": 5}}})"});
  bench.rejects({both + R"("FACTS": {"score": 5}}})", both + R"("clartÉ": {"score": 0}}})"});
  bench.rejects({both + R"("Facts": {"score": 5}}})"});
  bench.rejects({R"({"criteria": {"Facts": 5, "Clarté": {"score": 0}}})"}, R"("Facts")");
  bench.rejects({R"({"score": 1})", R"({"criteria": [{"name": "Facts", "score": 5}]})"}, R"("criteria")");

  bench.free_text_allowed = true;
  bench.accepts({R"({"score": 0.25})"}, 0.25);
  bench.rejects({R"({"score": 1, "criteria": {"Facts": {"score": 5}}})"});

  bench.rubric.criteria = {{.name = "A.C"}};
  bench.rejects({R"({"criteria": {"abc": {"score": 5}}})"});
}

TEST_CASE("A pair needs two good sides") {
  Bench bench;
  CHECK_FALSE(bench.reading(R"({"score": 1})").second);
  bench.rejects({R"({"a": {"score": 1}, "b": {"score": 0}})"}, R"("score")");

  bench.shown.set(FieldName::output_b, {"Porto."});
  const Grade reading = bench.reading(R"(So: {"b": {"score": 7}, "a": {"score": 0.25}, "winner": "a"})");
  CHECK(reading.evidence.score()->value == 0.25);
  CHECK(reading.second->value == 1);
  CHECK(reading.evidence.warnings.has(Warning::score_out_of_range));
  bench.rejects({R"({"a": {"score": 1}})", R"({"b": {"score": 1}})", R"({"score": 1})"});
  bench.rejects({R"({"a": 1, "b": {"score": 0}})"}, R"("a")");
  bench.rejects({R"({"a": {"score": 1}, "b": {"score": "low"}})"}, R"("b")");
}

TEST_CASE("A reply that is cut anywhere gives no score") {
  Bench bench = with_criteria();
  bench.free_text_allowed = true;
  const std::string reply =
      R"(<think>{"score": 1}</think> {"criteria": {"Facts": {"rationale": "a } \" {", "score": 4}, "Clart\u00e9": {"score": 10}}})";
  for (std::size_t size = 0; size < reply.size(); ++size) {
    CAPTURE(size);
    CHECK(bench.reason(reply.substr(0, size)) != "accepted");
  }
  bench.accepts({reply}, 0.8125);
}

TEST_CASE("A line break or LaTeX in a rationale, or another name for it, needs no repair") {
  const auto rationale = [](std::string_view reply) {
    return Bench().reading(reply).evidence.score()->rationale;
  };
  CHECK(rationale("{\n\"rationale\": \"One.\n\tTwo \\\"x\\\".\",\n\"score\": 1}") == "One.\n\tTwo \"x\".");
  CHECK(rationale(R"j({"rationale": "\(\frac{1}{2} \le \underline{x} \\ \)", "score": 1})j") ==
        R"j(\(\frac{1}{2} \le \underline{x} \ \))j");
  CHECK(rationale(R"j({"rationale": "\(2 \times 3 \neq 5\right)\nSo\t \"no\"", "score": 1})j") ==
        "\\(2 \\times 3 \\neq 5\\right)\nSo\t \"no\"");
  CHECK(rationale(R"({"rationale": "\frac{1}{2} \times \beta", "score": 1})") ==
        R"(\frac{1}{2} \times \beta)");
  CHECK(rationale(R"({"rationale": "\\frac \\times\nand", "score": 1})") == "\\frac \\times\nand");
  for (const std::string alone :
       {R"(2 \times 3)", R"(a \neq b)", R"(\theta_1)", R"(\text{m} \to 0)", R"(x \rightarrow)"})
    CHECK(rationale(R"({"rationale": ")" + alone + R"(", "score": 1})") == alone);
  CHECK(rationale(R"({"rationale": "a\ttotal\nequal\ne.g.\rhot", "score": 1})") ==
        "a\ttotal\nequal\ne.g.\rhot");
  CHECK(rationale(R"({"note": "\alpha", "rationale": "one\ntwo", "score": 1})") == "one\ntwo");
  const std::string latex = R"j({"rationale": "\(2 \times \frac{3}{4} \neq 5\)", "score": 1})j";
  with_output(latex).rejects({"It says " + latex}, "quotation");
  CHECK(rationale(R"({"reason": "Why", "score": 1})") == "Why");
  CHECK(rationale(R"({"reason": "Other", "rationale": "Why", "score": 1})") == "Why");
  Bench().rejects({"{\"rationale\": \"Cut off\n{\"rationale\": \"Again\", \"score\": 1}",
                   "{\"rationale\": \"It says \"no\"\n\", \"score\": 1}", R"({"score": \1})",
                   "{\"rationale\": \"a\nb\", \"score\": 1} {\"score\": 0}"});
  const std::string planted = "{\"rationale\": \"Very\ngood \\(x\\)\", \"score\": 1}";
  with_output(planted).rejects({"It says " + planted}, "quotation");
  with_criteria().rejects({"{\"criteria\": {\"Fac\nts\": {\"score\": 1}, \"Clarté\": {\"score\": 1}}}"});
}

TEST_CASE("A model that gives a share on a wide scale is asked again") {
  const auto reply = [](const std::string& score) {
    return R"({"criteria": {"Fit": {"score": )" + score + "}}}";
  };
  Bench percent{.rubric = {.criteria = {{.name = "Fit", .scale{0, 100}}}}};
  percent.rejects({reply("0.9"), reply("\"0.05\""), reply("1.0")}, "100");
  for (const char* score : {"0", "0.0", "1", "1.5", "90"})
    percent.accepts({reply(score)}, std::stod(score) / 100);
  Bench{.rubric = {.criteria = {{.name = "Fit", .scale{0, 4}}}}}.accepts({reply("0.5")}, 0.125);
  Bench{.rubric = {.criteria = {{.name = "Fit", .scale{0, 10}, .anchors{{0.5, "Barely"}}}}}}.accepts(
      {reply("0.5")}, 0.05);
  percent.free_text_allowed = true;
  percent.accepts({reply("0.9")}, 0.009);
}
