#include <fmt/core.h>
#include <algorithm>
#include <random>
#include <utility>

#include "catch.hpp"
#include "datasets_as_text.hpp"
#include "import/table.hpp"
#include "support/text.hpp"

using namespace import_test;
using namespace std::string_literals;

namespace {

std::string quoted_cell(const std::string& cell) { return '"' + replace_all(cell, "\"", "\"\"") + '"'; }

class RandomCases {
 public:
  explicit RandomCases(unsigned seed) : random_(seed) {
    for (std::size_t left = 1 + below(70); left > 0; --left) {
      const json::Value context =
          below(2) == 0 ? json::Value("") : json::Array{text(), json::Object{{"k", text()}}};
      rows_.emplace_back(json::Object{{"id", "00" + std::to_string(left)},
                                      {"input", text() + "?" + text()},
                                      {"output", text()},
                                      {"context", context}});
    }
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  const json::Array& rows() const { return rows_; }

  std::string lines() const {
    std::string file;
    for (const json::Value& row : rows_) file += json::dump(row) + "\n";
    return file;
  }

  std::string table(const std::string& delimiter) {
    std::string file = replace_all("id,input,output,context\n", ",", delimiter);
    for (const json::Value& row : rows_) {
      std::vector<std::string> cells;
      for (const auto& [key, value] : row.as_object()) {
        const std::string cell = value.if_string() ? value.as_string() : json::dump_pretty(value);
        const bool must_quote =
            cell.starts_with('"') || cell.find_first_of(delimiter + "\n") != std::string::npos;
        cells.push_back(must_quote || below(3) == 0 ? quoted_cell(cell) : cell);
      }
      file += join(cells, delimiter) + "\n";
    }
    return file;
  }

  std::string as_saved(const std::string& file) {
    const std::array endings{"\n", "\r\n", "\r"};
    const std::string ended = below(2) == 0 ? file : file.substr(0, file.size() - 1);
    return (below(2) == 0 ? "" : "\uFEFF") + replace_all(ended, "\n", endings.at(below(3)));
  }

 private:
  std::string text() {
    const std::array parts{"word", " ",  ",", ";", "\t", "\"", "\n",     "é",
                           "😀",   "\\", "}", "]", "'",  "=",  "output", "id"};
    std::string made;
    for (std::size_t left = below(8); left > 0; --left) made += parts.at(below(parts.size()));
    return made;
  }

  std::mt19937 random_;
  json::Array rows_;
};

}  // namespace

TEST_CASE("the same cases read alike in every format, wherever the pieces are cut") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    RandomCases cases(seed);
    const BothReadings clean = read("c.jsonl", cases.lines());
    REQUIRE(clean.size() == cases.rows().size());
    for (std::size_t i = 0; i < clean.size(); ++i)
      REQUIRE(clean.at(i).text->output().text == cases.rows()[i]["output"].as_string());

    const std::vector<std::pair<std::string, std::string>> files{{"c.jsonl", cases.lines()},
                                                                 {"c.json", json::dump_pretty(cases.rows())},
                                                                 {"c.json", json::dump(cases.rows()) + "\n"},
                                                                 {"c.csv", cases.table(",")},
                                                                 {"c.csv", cases.table(";")},
                                                                 {"c.tsv", cases.table("\t")}};
    for (const auto& [name, content] : files) {
      CAPTURE(name, content);
      const BothReadings other =
          read(name, cases.as_saved(content), open_data, seed % 4 == 0 ? 1 : 1 + cases.below(200));
      REQUIRE(shown(other) == shown(clean));
      REQUIRE(other.facts().digest == clean.facts().digest);
    }
  }
}

TEST_CASE("files are read as people save them") {
  struct Form {
    std::string name, content, cases = "a|q|r";
  };
  const std::vector<Form> forms{
      {"c.csv", "sep=;\nid;input;output\na;q;r\n"},
      {"c.csv", "sep=,\noutput\nr\n", "1|-|r"},
      {"c.csv", "March export,,\n,,\nModel,gpt\n\nid,input,output\n,,\na,q,r\n , ,\n\n"},
      {"c.csv", "\"Two\nlines\"\nAnswer\nid,input,output\na,q,r\n"},
      {"c.csv", "id,\"Notes\n(optional)\",input,\"Actual\noutput\"\na,,q,r\n"},
      {"c.csv", ",id,input,output\n0,a,q,r\n"},
      {"C.CSV", " Example ID ,QUESTION,\u00A0actualOutput\n a ,q,r"},
      {"c.csv", "id, input, output\na, \"q\", r\n"},
      {"c.csv", "id,input,output\na,q,\"r\"  \n"},
      {"c.csv", "id,input,output\na,q,r,\nb,q,r,\n", "a|q|r; b|q|r"},
      {"c.csv", "id,input,output,,\na,q,r\n"},
      {"c.csv", "id,input,output\na,q,r\n\uFEFFid,input,output\nb,q,r\n", "a|q|r; b|q|r"},
      {"c.csv", "id\tinput\toutput\na\tq\tr\n"},
      {"c.csv", "note,output\nx,\"see\nquestion,answer\n\"\n", "1|-|see\nquestion,answer\n"},
      {"c.tsv", "id\tinput\toutput\na\ta 5\" screen\t r, \"s\" \n", "a|a 5\" screen| r, \"s\" "},
      {"c.csv", "id,input,output,reference\n007,q,,\n,,r,\n", "007|q|; 2|-|r"},
      {"c.csv", "input,output\n\"[{\"\"a\"\": 1}]\",[1]\n[x],'=1\n", "1|*[{\"a\":1}]|[1]; 2|[x]|'=1"},
      {"c.csv", "id,input,output,sample\n'-1,'=q,[1],v1_n2_s0\n''b,'tis,\"[1, 2]\",\n",
       "-1|=q|*[1]; 'b|'tis|[1, 2]"},
      {"c.csv", "prompt,input,task,response_a,Response B\nx,q,y,r,\n", "1|q|r|b="},
      {"c.jsonl", "\n{\"ID\": \"a\", \" Prompt\": \"q\", \"Answer\": \"r\", \"other\": [1]}\n \n"},
      {"c.jsonl", "{\"output\": \"r\"}\n\uFEFF{\"input\": \"q\", \"output\": \"\"}", "1|-|r; 2|q|"},
      {"c.jsonl", R"({"id": 9007199254740993, "input": NaN, "output": 1.50, "context": ""})",
       "9007199254740993|-|1.50"},
      {"c.jsonl", R"({"output": {"b": 1, "a": [true]}, "expected": 4, "contexts": ["x"], "sample": {}})",
       R"(1|-|*{"b":1,"a":[true]}|reference=4|context=*["x"])"},
      {"c.ndjson", R"([{"id": "a", "input": "q", "output": "r"}])"},
      {"c.jsonl", "{\n \"output\": \"r\"\n}\n{\n \"output\": \"s\"\n}\n", "1|-|r; 2|-|s"},
      {"c.json", "{\"output\": \"r\"}\n{\"output\": \"s\"}\n", "1|-|r; 2|-|s"},
  };
  for (const Form& form : forms) {
    CAPTURE(form.content);
    CHECK(shown(read(form.name, form.content)) == form.cases);
  }
}

TEST_CASE("what is ambiguous is refused with its file and line") {
  struct Fault {
    std::string place, content, named;
  };
  const std::string fine = "{\"output\": \"r\"}\n";
  const std::vector<Fault> faults{
      {"c.xlsx", "PK"},
      {"c.jsonl", " \n"},
      {"c.json", "[]"},
      {"c.csv", ""},
      {"c.csv", "id,output\n,\n"},
      {"c.csv:1", "a,q,r\nb,q,r\n"},
      {"c.csv:1", "a,q,r\nb,q,answer\nc,q,r\n"},
      {"c.csv:2", "output\n\"see\nquestion,answer\n\"\n"},
      {"c.csv:4", "id,output\na,\"r\nr\"\nb,one, two\n", "3 cell"},
      {"c.csv:3", "id,input,output\na,q,r\nb,r\n", "2 cell"},
      {"c.csv:3", "input,output,label\nq,r,\none, two,r,\n", "4 cell"},
      {"c.csv:2", "input,output,label\none, two,r,\nq,r,\n", "4 cell"},
      {"c.csv:2", "input,output,\none, two,r\n", "3 cell"},
      {"c.csv:2", "id,output\na,\"r\nb,s\n"},
      {"c.csv:2", "id,output\na,\"r\nb,\"s\"\n", "line 3"},
      {"c.csv:2", "id,output\na,\"r\" \"s\"\n", "line 2"},
      {"c.csv:3", "id,output\r\na,r\r\nb,caf\xE9\r\n", "UTF-8"},
      {"c.csv:1", "\xFF\xFEi\0d\0"s, "UTF-8"},
      {"c.jsonl:1", "{\0\"\0"s, "UTF-8"},
      {"c.jsonl:2", fine + "{\"output\": \"caf\xE9\"}", "UTF-8"},
      {"c.csv:1", "prompt,question,output\nq,q,r\n", "input = \"prompt\""},
      {"c.csv:1", "Output,output\nr,r\n", "output = \"Output\""},
      {"c.csv:3", "id,input,output,label\na,q,r,1\nTotal,,,1\n"},
      {"c.csv:2", "output,data_policy\nr,no\0\n"s, "permitted"},
      {"c.csv:2", "id,reply\na,r\n", "id, reply"},
      {"c.csv:2", "id,label\na,pass\n", "assize sample"},
      {"c.jsonl:1", R"({"id": "a", "label_tone": "pass", "note": "ok"})", "assize sample"},
      {"c.csv:2", "input,reply,label\nq,r,pass\n", "columns = { output"},
      {"c.csv:2", "id,output_a\na,r\n", "`output_b`"},
      {"c.csv:2", "answer,output_a,output_b\nr,r,r\n", "`answer`"},
      {"c.csv:2", "output,data_policy\nr,secret\n", "secret"},
      {"c.csv:5", "id,output\na,r\nb,r\nc,r\nb,r\na,r\n", "line 3"},
      {"c.jsonl:3", "{\"id\": \"2\", \"output\": \"r\"}\n\n" + fine, "line 1"},
      {"c.jsonl:2", fine + R"({"output": null})", "`output`"},
      {"c.jsonl:2", fine + R"({"output_a": "r", "output_b": "s"})"},
      {"c.jsonl:2", fine + R"({"id": [1], "output": "r"})", "`id`"},
      {"c.jsonl:2", fine + R"({"output": "r", "output": "s"})"},
      {"c.jsonl:2", fine + R"({"outp)"},
      {"c.jsonl:2", fine + "\"r\""},
      {"c.jsonl:1", "{\"output\": " + std::string(201, '[') + std::string(201, ']') + "}", "200"},
      {"c.json:3", "[\n" + fine + ", 7]"},
      {"c.json:2", "[\n{\"output\":\n\"r]"},
      {"c.json:2", "[\n" + fine},
  };
  for (const Fault& fault : faults) {
    CAPTURE(fault.content);
    CHECK_THROWS_WITH(read(fault.place.substr(0, fault.place.find(':')), fault.content),
                      ContainsSubstring(fault.place + ": ") && ContainsSubstring(fault.named));
  }
}

TEST_CASE("a stray byte in JSON never loses a case silently") {
  const std::string_view strays = "\"\n,;{}[]\\ \xFF";
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomCases cases(seed);
    for (auto [name, content] : {std::pair("c.jsonl", cases.lines()), {"c.json", json::dump(cases.rows())}}) {
      content[cases.below(content.size())] = strays[cases.below(strays.size())];
      CAPTURE(content);
      try {
        const BothReadings dataset = read(name, content);
        CHECK(dataset.size() == cases.rows().size());
      } catch (const SetupError& error) {
        CHECK_THAT(error.what(), ContainsSubstring(name + ":"s));
      }
    }
  }
}

TEST_CASE("an endless case is refused at the limit") {
  const std::string filler(65536, 'x');
  for (const auto& [name, start] : {std::pair("c.jsonl", "{\"output\": \""), {"c.csv", "output\n\""}}) {
    std::size_t given = 0;
    const auto pieces = [&, opening = std::string_view(start)] {
      return given++ == 0 ? opening : std::string_view(filler);
    };
    Observer silent;
    CHECK_THROWS_WITH(import_cases(name, pieces, open_data, silent), ContainsSubstring("32 MB"));
    CHECK(given <= max_case_bytes / filler.size() + 2);
  }
}
