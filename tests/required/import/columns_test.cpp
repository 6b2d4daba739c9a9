#include <fmt/core.h>

#include "catch.hpp"
#include "datasets_as_text.hpp"

using namespace import_test;
using namespace std::string_literals;

TEST_CASE("a map renames columns") {
  const DatasetConfig config =
      mapped({{"input", "Ticket"}, {"output", "reply"}, {"reference", "output"}, {"label", "human"}});
  const BothReadings cases = read("c.csv", "ticket,prompt,reply,output\nq,x,r,gold\n", config);
  CHECK(shown(cases) == "1|q|r|reference=gold");
  CHECK_THROWS_WITH(cases.label(0, "tone"), ContainsSubstring("`human`"));
  CHECK(read("c.csv", "ticket,reply,output,human,label\nq,r,gold,yes,no\n", config).label(0, "tone") == 1);
  CHECK(shown(read("c.csv", "q,output\nx,r\n", mapped({{"id", "q"}, {"input", "q"}}))) == "x|x|r");

  SECTION("but not those that `assize sample` wrote") {
    const BothReadings drawn =
        read("c.csv", "id,input,reference,output,label,sample\na,q,gold,r,no,v1_n1_s0\n", config);
    CHECK(shown(drawn) == "a|q|r|reference=gold");
    CHECK(drawn.label(0, "tone") == 0);
    CHECK(drawn.sample(0) == "v1_n1_s0");
  }
  SECTION("which a column of the user's own called `sample` does not suggest") {
    const DatasetConfig exchanged = mapped({{"reference", "output"}, {"output", "answer"}});
    CHECK(shown(read("c.csv", "id,sample,output,answer\na,7,'=1,r\n", exchanged)) == "a|-|r|reference='=1");
    CHECK(shown(read("c.jsonl", R"({"id": "a", "sample": 7, "output": "g", "answer": "r"})", exchanged)) ==
          "a|-|r|reference=g");
  }
  SECTION("and one that no case has is an error") {
    CHECK_THROWS_WITH(read("c.csv", "ticket,output\nq,r\n", config), ContainsSubstring("`reply`"));
    const std::string rows = "{\"output\": \"r\"}\n{\"output\": \"s\", \"docs\": \"d\"}\n";
    CHECK(shown(read("c.jsonl", rows, mapped({{"context", "docs"}}))) == "1|-|r; 2|-|s|context=d");
    CHECK_THROWS_WITH(read("c.jsonl", rows, mapped({{"data_policy", "privacy"}})),
                      ContainsSubstring("`privacy`"));
  }
}

TEST_CASE("a case's data policy is read from its cell") {
  for (const DataPolicy policy : all_of<DataPolicy>()) {
    const BothReadings cases =
        read("c.csv", "output,Data Policy\nr,\nr,permitted\nr,Redacted\nr, FORBIDDEN\nr,unknown\n",
             {.policy = policy});
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const bool sent = i < 3 && (policy == DataPolicy::permitted || policy == DataPolicy::redacted);
      CHECK(cases.at(i).facts.withheld == !sent);
      CHECK(cases.at(i).text.has_value() == sent);
    }
  }
}

TEST_CASE("a mapped policy does not silence the column that is called data_policy") {
  const BothReadings cases =
      read("c.csv",
           "output,privacy,data_policy\nr,permitted,forbidden\nr,,forbidden\nr,forbidden,"
           "permitted\nr,permitted,\n",
           mapped({{"data_policy", "privacy"}}));
  for (std::size_t i = 0; i < 4; ++i) CHECK(cases.at(i).text.has_value() == (i == 3));
}

TEST_CASE("labels are read as typed") {
  const auto single = [](const std::string& typed) {
    return read("c.csv", "output;label\nr;" + typed).label(0, "tone");
  };
  const auto pair = [](const std::string& typed) {
    return read("c.csv", "output_a;output_b;label\nr;s;" + typed).label(0, "tone");
  };
  for (const char* typed : {"Pass", " YES ", "TRUE", "1", "1.0", "100 %"}) CHECK(single(typed) == 1);
  for (const char* typed : {"FAIL", "no", "False", "0", "0,0"}) CHECK(single(typed) == 0);
  for (const char* typed : {"0.25", "0,25", ".25", "25%"}) CHECK(single(typed) == 0.25);
  for (const char* typed : {"", " ", "N/A", "NaN"}) CHECK(!single(typed));
  for (const char* typed : {"4", "-1", "maybe", "a", "inf"})
    CHECK_THROWS_WITH(single(typed), ContainsSubstring("c.csv:2: "));
  CHECK(pair(" A") == 1);
  CHECK(pair("Tie") == 0.5);
  CHECK(pair("Output B") == 0);
  CHECK_THROWS_WITH(pair("1"), ContainsSubstring("c.csv:2: "));

  const BothReadings cases =
      read("c.jsonl", R"({"output": "r", "label": true, "Label Good-Tone": 0.5, "label_length": null})");
  CHECK(cases.label(0, "good-tone") == 0.5);
  CHECK(cases.label(0, "accuracy") == 1);
  CHECK(!cases.label(0, "length"));
}

TEST_CASE("keys survive a spreadsheet, and nothing else") {
  const auto facts = [](const char* row) { return read("c.jsonl", row).at(0).facts; };
  const CaseFacts original = facts(R"({"id": 1, "input": [{"a": 1}], "output": "x\r\ny"})");
  const CaseFacts resaved =
      facts(R"({"id": "1", "input": "[ {\"a\": 1} ]", "output": " x\ny\n", "context": "", "model": "m"})");
  CHECK(resaved.input_key == original.input_key);
  CHECK(resaved.text_key == original.text_key);
  CHECK(resaved.model == "m");
  for (const char* row : {R"({"input": [{"a": 1}], "output": "x y"})",
                          R"({"input": [{"a": 1}], "output": "", "context": "x\ny"})",
                          R"({"input": [{"a": 1}], "output": "x\ny", "reference": "z"})"}) {
    CHECK(facts(row).input_key == original.input_key);
    CHECK(facts(row).text_key != original.text_key);
  }
  for (const char* row : {R"({"id": 2, "input": [{"a": 1}], "output": "x\ny"})",
                          R"({"input": [{"a": 2}], "output": "x\ny"})"}) {
    CHECK(facts(row).input_key != original.input_key);
    CHECK(facts(row).text_key != original.text_key);
  }
  CHECK(read("c.csv", "id,output\na,r\nb,s").facts().digest !=
        read("c.csv", "id,output\nb,s\na,r").facts().digest);
}

TEST_CASE("a known good answer is never judged in place of the output") {
  const std::string whole = R"({"question": "q", "answer": "gold", "output": "r"})"
                            "\n";
  const std::string lacking = R"({"question": "q", "answer": "gold"})"
                              "\n";
  CHECK(shown(read("c.jsonl", whole)) == "1|q|r");
  CHECK_THROWS_WITH(read("c.jsonl", whole + lacking), ContainsSubstring("c.jsonl:2: "));
  CHECK_THROWS_WITH(read("c.jsonl", lacking + lacking + whole), ContainsSubstring("c.jsonl:1: "));

  for (const std::string weak : {"answer", "Response"}) {
    for (const std::string rival : {"prediction", "generated_answer", "modelOutput", "completion",
                                    "pred_gpt4", "result", "generated_text", "Output 2", "predictions"}) {
      for (const char* text : {"r", "", "7"}) {
        const std::string table = fmt::format("question,{},{}\nq,4,{}\n", weak, rival, text);
        CAPTURE(table);
        CHECK_THROWS_WITH(read("c.csv", table),
                          ContainsSubstring(fmt::format(R"(output = "{}", reference = "{})", rival, weak)));
        CHECK(shown(read("c.csv", table, mapped({{"output", weak}}))) == "1|q|4");
        CHECK(shown(read("c.csv", table, mapped({{"output", rival}, {"reference", weak}}))) ==
              "1|q|"s + text + "|reference=4");
      }
    }
  }
  for (const char* empty :
       {R"("output": "")", R"("output": null)", R"("actual_output": null)", R"("output_a": null)"})
    CHECK_THROWS_WITH(read("c.jsonl", R"({"answer": "gold", )"s + empty + "}"),
                      ContainsSubstring("output = \"answer\""));
  CHECK_THROWS_WITH(read("c.jsonl", lacking + R"({"answer": "gold", "prediction": "r"})"),
                    ContainsSubstring("c.jsonl:2: "));
}

TEST_CASE("an answer beside columns that only describe it is the output") {
  CHECK(shown(read("c.csv", "question,answer,contexts,ground_truth\nq,r,c,g\n")) ==
        "1|q|r|reference=g|context=c");
  CHECK(shown(read("c.csv",
                   "question,answer,answer_relevancy,response_id,generated_at,gold_answer,answers,category\n"
                   "q,r,0.9,x1,Monday,g,g,billing\n")) == "1|q|r");
}

TEST_CASE("a column that is empty in every row hides no other name for it") {
  for (const std::string empty : {"null", "\"\"", "[]"}) {
    CHECK(shown(read("c.jsonl", R"({"output": "r", "retrieval_context": ["c"], "context": )" + empty +
                                    "}")) == R"(1|-|r|context=*["c"])");
  }
  CHECK(shown(read("c.csv", "prompt,question,output,actual_output,context,retrieval_context\n,q,,r, ,c\n")) ==
        "1|q|r|context=c");
  CHECK(shown(read("c.csv", "output,docs,context\nr,,c\n", mapped({{"context", "docs"}}))) == "1|-|r");
}

TEST_CASE("columns are settled for the file, whatever the order of its rows") {
  const std::string own = R"({"input": "q", "output": "r"})"
                          "\n";
  const std::string other = R"({"question": "p", "output": "s"})"
                            "\n";
  CHECK_THROWS_WITH(read("c.jsonl", own + other),
                    ContainsSubstring("c.jsonl:2: ") && ContainsSubstring("input = \"question\""));
  CHECK_THROWS_WITH(read("c.jsonl", other + own), ContainsSubstring("c.jsonl:1: "));
  CHECK(shown(read("c.jsonl", own + other, mapped({{"input", "input"}}))) == "1|q|r; 2|-|s");
  CHECK(shown(read("c.jsonl", own + R"({"Output": "s", " INPUT": "p"})")) == "1|q|r; 2|p|s");

  std::string unique_keys;
  for (int i = 0; i < 1500; ++i) unique_keys += R"({"answer": "r", "key )" + std::to_string(i) + "\": 1}\n";
  CHECK(read("c.jsonl", unique_keys).size() == 1500);
  CHECK_THROWS_WITH(read("c.jsonl", unique_keys + R"({"answer": "g", "prediction_new": "r"})"),
                    ContainsSubstring("c.jsonl:1501: "));
}

TEST_CASE("only the mark of a draw sets the map aside") {
  const DatasetConfig exchanged = mapped({{"output", "reference"}, {"reference", "output"}});
  const std::string header = "id,output,reference,sample\n";
  CHECK(shown(read("c.csv", header + "a,gold,r,\n", exchanged)) == "a|-|r|reference=gold");
  CHECK(shown(read("c.csv", header + "a,r,gold,\nb,s,,v1_n2_s0\n", exchanged)) ==
        "a|-|r|reference=gold; b|-|s");
  CHECK_THROWS_WITH(read("c.jsonl",
                         R"({"id": "a", "output": "r", "sample": "v1_n1_s0"})"
                         "\n"
                         R"({"id": "b", "output": "gold", "reference": "r"})",
                         exchanged),
                    ContainsSubstring("c.jsonl:2: "));
}

TEST_CASE("a group and the tags that are asked for reach the case") {
  DatasetConfig config = mapped({{"group", "thread"}});
  const std::string table = "input,output,thread,Tier\np,a,7,gold \nq,b,7,\n";
  CHECK(read("c.csv", table, config).at(0).facts.tags.empty());
  config.tags = {"tier"};
  const BothReadings cases = read("c.csv", table, config);
  CHECK(cases.at(1).facts.group == 0);
  CHECK(cases.at(0).facts.tags.at(0).name + "=" + cases.at(0).facts.tags.at(0).text == "tier=gold");
  CHECK(cases.at(1).facts.tags.empty());
}
