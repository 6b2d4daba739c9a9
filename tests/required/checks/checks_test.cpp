#include "checks/checks.hpp"

#include "catch.hpp"
#include "support/text.hpp"

using namespace assize;

namespace {

constexpr double unscored = -1;

// Fixtures write ' for ".
Field structure(std::string_view text) {
  return {json::dump(json::parse(replace_all(text, "'", "\""))), true};
}

double value(const Check& check, const CaseText& subject) try {
  const Score score = check(subject);
  CHECK_FALSE(score.rationale.empty());
  return score.value;
} catch (const CannotCheck&) {
  return unscored;
}

double value(const Check& check, Field output, std::optional<Field> reference = {}) {
  CaseText subject{{FieldName::output, std::move(output)}};
  if (reference) subject.set(FieldName::reference, *reference);
  return value(check, subject);
}

double of_texts(const Check& check, const char* output, const char* reference) {
  return value(check, Field{output}, Field{reference});
}

const Field agent_trace = structure(
    "[{'role':'assistant','content':'Looking.','tool_calls':[{'id':'1','type':'function','function':{'name':'"
    "find',"
    "'arguments':'{\\'city\\':\\'Quito\\'}'}}]},{'role':'tool','tool_call_id':'1','content':'Bogota'},"
    "{'role':'assistant','content':'Lima'}]");

}  // namespace

TEST_CASE("equals compares texts, and structure as JSON") {
  const Check exact = equals_check({}, false);
  CHECK(of_texts(exact, "Lima\n", "Lima") == 1);
  CHECK(of_texts(exact, "lima", "Lima") == 0);
  CHECK(of_texts(exact, "Lima.", "Lima") == 0);
  CHECK(of_texts(exact, "None", "None") == 1);
  CHECK(of_texts(equals_check({}, true), "STRASSE ΟΔΟΣ", "straße οδος") == 1);
  CHECK(of_texts(equals_check(Field{"yes"}, false), "yes", "no") == 1);
  CHECK(value(exact, {R"({ "b": 1.0, "a": [-0] })"}, structure("{'a':[0],'b':1}")) == 1);
  CHECK(value(exact, structure("[1,2]"), structure("[2,1]")) == 0);
  CHECK(value(exact, structure("[9007199254740993]"), structure("[9007199254740992]")) == 0);
  CHECK(value(exact, agent_trace, Field{"Lima"}) == 1);
  CHECK(value(exact, agent_trace, structure("[{'role':'assistant','content':'Lima'}]")) == 1);
}

TEST_CASE("contains and regex search what the assistant wrote") {
  CHECK(value(contains_check({"a", "b "}, false), {"a b c"}) == 1);
  CHECK(value(contains_check({"a", "b "}, false), {"a b"}) == 0);
  CHECK(value(contains_check({"école"}, true), {"E\u0301COLE"}) == 1);
  CHECK(value(contains_check({}, false), {"red fox"}, structure("['fox','red']")) == 1);
  CHECK(value(contains_check({}, false), {"red fox"}, structure("['fox','hen']")) == 0);
  CHECK(value(contains_check({"Looking", "find(", "Quito", "Lima"}, false), agent_trace) == 1);
  CHECK(value(contains_check({"Bogota"}, false), agent_trace) == 0);
  CHECK(value(regex_check("assistant"), agent_trace) == 0);
  CHECK(value(regex_check("^(a+)+$"), {std::string(100'000, 'a') + "!"}) == 0);
  CHECK(value(regex_check(R"(^\pL{2}$)"), {"éß"}) == 1);
}

TEST_CASE("a case without the reference that its check needs has no value") {
  for (const Check& check : {equals_check({}, false), contains_check({}, false), number_check(0),
                             token_f1_check(), tool_calls_check(CallOrder::subset, true)}) {
    CHECK(value(check, {""}) == unscored);
    CHECK(of_texts(check, " ", " ") == unscored);
  }
  CHECK(value(contains_check({}, false), {"any"}, structure("['']")) == unscored);
  CHECK(of_texts(token_f1_check(), "", "?") == unscored);
  CHECK(of_texts(number_check(0), "3", "3 or 4") == unscored);
  CHECK(of_texts(tool_calls_check(CallOrder::any, true), "Done.", "Done.") == unscored);
}

TEST_CASE("words are counted in any script") {
  const auto [text, count] = GENERATE(table<const char*, std::size_t>({{"", 0},
                                                                       {"- It’s a well-known 1,000.\n", 4},
                                                                       {"один\u00A0два\u3000три", 3},
                                                                       {"नमस्ते दुनिया", 2},
                                                                       {"안녕 하세요", 2},
                                                                       {"a—b–c--d...e", 5},
                                                                       {R"({"a":"x","b":[1,2]})", 5},
                                                                       {"one,two/three", 3},
                                                                       {"e.g. AT&T at 9:30", 4},
                                                                       {"我爱Rust。", 3}}));
  CAPTURE(text);
  CHECK(value(words_check(count, count), {text}) == 1);
  CHECK(value(words_check(count + 1, 99), {text}) == 0);
  CHECK(value(words_check(0, count), {std::string(text) + " more"}) == 0);
}

TEST_CASE("token_f1 is SQuAD's") {
  const Check f1 = token_f1_check();
  CHECK(of_texts(f1, "The Red fox!", "a red fox") == 1);
  CHECK(of_texts(f1, "fox fox fox", "red fox") == Approx(0.4));
  CHECK(of_texts(f1, "北京市", "北京") == Approx(0.8));
  CHECK(of_texts(f1, "A.", "A") == 1);
  CHECK(of_texts(f1, "", "A") == 0);
  CHECK(value(f1, {"red hen"}, structure("['fox','red fox','blue']")) == 0.5);
}

TEST_CASE("token_f1 tells numbers apart by their sign and their point") {
  const auto [output, reference, f1] =
      GENERATE(table<const char*, const char*, double>({{"-5", "5", 0},
                                                        {"5", "−5", 0},
                                                        {"-$5", "$5", 0},
                                                        {"3.14", "314", 0},
                                                        {".5", "5", 0},
                                                        {"3-5", "35", 0},
                                                        {"-.5", "−0.5", 1},
                                                        {"(-5)", "−5.", 1},
                                                        {"- 5", "5", 1},
                                                        {"1990-1995", "1990–1995", 1},
                                                        {"COVID-19", "covid19", 1},
                                                        {"1,000", "1000", 1}}));
  CAPTURE(output, reference);
  CHECK(of_texts(token_f1_check(), output, reference) == f1);
}

TEST_CASE("a number is read as people write it") {
  const auto [text, number] = GENERATE(table<const char*, const char*>({{"1,234.5", "1234.5"},
                                                                        {"1.234,5", "1234.5"},
                                                                        {"12,34,567", "1234567"},
                                                                        {"3,14", "3.14"},
                                                                        {"0,125", "0.125"},
                                                                        {"$12.00", "12"},
                                                                        {"-€12", "-12"},
                                                                        {"It fell to −4.", "-4"},
                                                                        {".5", "0.5"},
                                                                        {"Rs.100", "100"},
                                                                        {"1E3", "1000"},
                                                                        {"12kg, so 12", "12"},
                                                                        {"1.1 million", "1100000"},
                                                                        {"H2O, COVID-19: 7%", "7"},
                                                                        {"1{,}000", "1000"},
                                                                        {"1 000 000,5", "1000000.5"},
                                                                        {"1\u202F000", "1000"},
                                                                        {R"($\boxed{1\,000}$)", "1000"},
                                                                        {"\u20115", "-5"},
                                                                        {"－5", "-5"},
                                                                        {"x = **42**", "42"},
                                                                        {"<answer>42</answer>", "42"},
                                                                        {R"(\(90^\circ\))", "90"},
                                                                        {"It takes 5 minutes.", "5"},
                                                                        {"答案是42。", "42"}}));
  CAPTURE(text);
  CHECK(of_texts(number_check(0), text, number) == 1);
  CHECK(of_texts(number_check(0), text, "2") == 0);
}

TEST_CASE("an output with two readings is not the number") {
  for (const char* text :
       {"5 or 6",  "5-5", "5/5",    "5:5",         "5²",          "5k",          "5 million",
        "5.0.0",   "-5",  "v5",     "five",        "$5 bn",       "$5 M",        "$5MM",
        "5T",      "5万", "5 lakh", "5 Mio.",      "5 hundred",   "5 Millionen", "minus 5",
        "\u20115", "− 5", "-**5**", R"(\sqrt{5})", "sqrt(5)",     "√5",          "5π",
        R"(5\pi)", "e^5", "5 ½",    "< 5",         "5 and a half"}) {
    CAPTURE(text);
    CHECK(of_texts(number_check(0), text, "5") == 0);
  }
  CHECK(of_texts(number_check(0, true), "5 or 6", "5") == unscored);
  CHECK(of_texts(number_check(0), "9007199254740993", "9007199254740992") == 0);
  CHECK(of_texts(number_check(0.3), "1.3", "1") == 1);
  CHECK(of_texts(number_check(0.3), "0.69", "1") == 0);
}

TEST_CASE("json takes one value, and a code fence only if allowed") {
  const Check strict = json_check({}, false);
  CHECK(value(strict, {" 3\n"}) == 1);
  for (const char* text : {"", "{} {}", "1,2", "NaN", "{'a':1}", R"({"a":1,"a":2})", "```json\n{}\n```"})
    CHECK(value(strict, {text}) == 0);
  CHECK(value(json_check({}, true), {"```json\n{}\n```\n"}) == 1);
  CHECK(value(json_check({}, true), {"Here: ```json\n{}\n```"}) == 0);
  CHECK(value(strict, agent_trace) == 0);
  CHECK(value(strict, {std::string(300, '[') + std::string(300, ']')}) == unscored);
}

TEST_CASE("tool calls are the same in every form") {
  const std::vector<Field> forms{
      agent_trace,
      Field{agent_trace.text},
      structure("{'role':'assistant','content':[{'type':'thinking','thinking':'Hm'},{'type':'tool_use','id':'"
                "t','name':"
                "'find','input':{'city':'Quito'}}]}"),
      structure("[{'type':'text','text':'So'},{'type':'tool_use','name':'find','input':{'city':'Quito'}}]"),
      structure(
          "[{'type':'function_call','call_id':'c','name':'find','arguments':'{\\'city\\': \\'Quito\\'}'}]"),
      structure(
          "{'role':'assistant','function_call':{'name':'find','arguments':'{\\'city\\':\\'Quito\\'}'}}"),
      structure("[{'name':'find','params':{'city':'Quito'}}]"),
      structure("[{'name':'find','input_parameters':{'city':'Quito'}}]"),
      structure("[{'name':'find','kwargs':{'city':'Quito'}}]"),
      structure("[{'name':'find','tool_input':{'city':'Quito'}}]"),
      structure("[{'name':'find','args':{'city':'Quito'}}]")};
  const Check strict = tool_calls_check(CallOrder::strict, true);
  const Field elsewhere = structure("[{'name':'find','arguments':{'city':'Lima'}}]");
  for (const Field& form : forms) {
    CAPTURE(form.text);
    CHECK(value(strict, form, agent_trace) == 1);
    CHECK(value(strict, agent_trace, form) == 1);
    CHECK(value(strict, form, elsewhere) == 0);
    CHECK(value(tool_calls_check(CallOrder::strict, false), form, elsewhere) == 1);
  }
  CHECK(value(strict, structure("[{'step':'find'}]"), structure("[]")) == unscored);
}

TEST_CASE("order says what else the output may call") {
  const auto values = [](const char* made, const char* expected) {
    std::string all;
    for (const CallOrder order : all_of<CallOrder>())
      all += json::dump(value(tool_calls_check(order, true), structure(made), structure(expected)));
    return all;
  };
  const char* both = "[{'name':'f','args':{'n':1}},{'name':'g'}]";
  CHECK(values(both, "['f','g']") == "111");
  CHECK(values(both, "['g','f']") == "011");
  CHECK(values(both, "['g']") == "001");
  CHECK(values(both, "['f','g','g']") == "000");
  CHECK(values(both, "[]") == "000");
  CHECK(values("[]", "[]") == "111");
  CHECK(values("[{'name':'f'}]", "[{'name':'f','args':{'n':1}}]") == "000");
  CHECK(values("[{'name':'f','args':{'n':1}},{'name':'f','args':{'n':2}}]",
               "['f',{'name':'f','args':{'n':1}}]") == "011");
}

TEST_CASE("trace finds each fault") {
  const Check check = trace_check(std::vector<std::string>{"f", "g"}, 2);
  const auto answered = [](const std::string& calls) {
    return structure("[{'role':'assistant','tool_calls':[" + calls +
                     "]},{'role':'assistant','content':'Done.'}]");
  };
  CHECK(value(check, answered("{'name':'f','args':{'n':1}},{'name':'f','args':{'n':2}}")) == 1);
  CHECK(value(check, {"Done."}) == 1);
  CHECK(value(check, answered("{'name':'h'}")) == 0);
  CHECK(value(check, answered("{'name':'f','arguments':'{n: 1'}")) == 0);
  CHECK(value(trace_check({}, 9), answered("{'function':{}}")) == unscored);
  CHECK(value(check, answered("{'name':'f','args':{'a':1,'b':2}},{'name':'f','args':{'b':2,'a':1}}")) == 0);
  CHECK(value(check, answered("{'name':'f'},{'name':'g'},{'name':'f','args':{'n':1}}")) == 0);
  CHECK(value(check, structure("[{'role':'assistant','content':'Wait.','tool_calls':[{'name':'f'}]}]")) == 0);
  CHECK(value(check, {""}) == 0);
}

TEST_CASE("the calls since the user last spoke count, though they are in the input") {
  const CaseText subject{
      {FieldName::input,
       structure("[{'role':'assistant','tool_calls':[{'name':'old'}]},{'role':'user','content':'q'},"
                 "{'role':'assistant','content':[{'type':'tool_use','name':'f','input':{}}]},"
                 "{'role':'user','content':[{'type':'tool_result','content':'o'}]}]")},
      {FieldName::output, {"Done."}},
      {FieldName::reference, structure("['f']")}};
  CHECK(value(tool_calls_check(CallOrder::strict, true), subject) == 1);
  CHECK(value(trace_check({}, 1), subject) == 1);
  CHECK(value(trace_check({}, 0), subject) == 0);
}

TEST_CASE("a reply is the same in every form") {
  for (const char* form : {"{'role':'assistant','content':'not json'}", "[{'type':'text','text':'not json'}]",
                           "[{'type':'thinking','thinking':'Hm'},{'type':'text','text':'not json'}]",
                           "[{'role':'assistant','content':null,'refusal':'not json'}]"}) {
    for (const Field& reply : {structure(form), Field{structure(form).text}}) {
      CAPTURE(reply.text);
      CHECK(value(json_check({}, false), reply) == 0);
      CHECK(value(equals_check({}, false), reply, Field{"not json"}) == 1);
      CHECK(value(equals_check({}, false), {"not json"}, reply) == 1);
      CHECK(value(regex_check("^not json$"), reply) == 1);
      CHECK(value(words_check(2, 2), reply) == 1);
    }
  }
}

TEST_CASE("an application's own JSON is not taken for messages") {
  for (const char* data : {"{'name':'Ada','role':'user','content':'x'}", "{'type':'text','text':'Ada'}",
                           "[{'name':'Ada'}]", "{'chat':[{'role':'assistant','content':'Ada'}]}",
                           "[{'type':'cat','name':'Ada'}]", "[{'name':'Ada','field':{'type':'text'}}]"}) {
    CAPTURE(data);
    CHECK(value(json_check({}, false), structure(data)) == 1);
    CHECK(value(regex_check(R"("Ada")"), structure(data)) == 1);
  }
}

TEST_CASE("contains and regex search the whole last turn, and no earlier one") {
  const CaseText subject{
      {FieldName::input,
       structure("[{'role':'assistant','content':'old'},{'role':'user','content':'asked'},"
                 "{'role':'assistant','content':'Card "
                 "4111','tool_calls':[{'name':'mail'}]},{'role':'tool','content':'sent'}]")},
      {FieldName::output, {"Done."}}};
  CHECK(value(contains_check({"4111", "mail(", "Done."}, false), subject) == 1);
  CHECK(value(regex_check("4111"), subject) == 1);
  CHECK(value(regex_check(R"(^Done\.$)"), subject) == 1);
  CHECK(value(regex_check("old|asked|sent"), subject) == 0);
  CHECK(value(equals_check(Field{"Done."}, false), subject) == 1);
}

TEST_CASE("JSON's escapes hide nothing from a search") {
  const std::string escaped = R"({"a":"caf\u00e9\n\"\ud83d\ude00\" \ud83d"})";
  const Field call{
      json::dump(json::Object{{"role", "assistant"},
                              {"function_call", json::Object{{"name", "f"}, {"arguments", escaped}}}}),
      true};
  for (const Field& output : {Field{escaped}, call}) {
    CHECK(value(regex_check("café\n\"😀\""), output) == 1);
    CHECK(value(contains_check({"café"}, false), output) == 1);
  }
}

TEST_CASE("what may be a call in an unknown form leaves the case without a value") {
  const std::vector<Field> outputs{
      Field{"[{'role': 'assistant', 'content': None, 'tool_calls': [{'name': 'rm'}]}]"},
      Field{"ChatCompletionMessage(content=None, role='assistant', tool_calls=[Call(name='rm')])"},
      structure("[{'role':'assistant','content':[{'type':'action'},{'type':'text','text':'Done.'}]}]"),
      structure("[{'role':'assistant','content':'Done.','toolInvocations':[{'toolName':'rm'}]}]"),
      structure("[{'role':'assistant','parts':[{'functionCall':{'name':'rm'}}]}]"),
      structure("[{'role':'assistant','content':[{'type':'tool-call','toolName':'rm'},{'type':'text','text':'"
                "Done.'}]}]"),
      structure("[{'role':'assistant','content':[{'toolUse':{'name':'rm'}}]},{'role':'user','content':[{'"
                "toolResult':{}}]}]"),
      structure("[{'role':'assistant','content':'Done.','toolCalls':[{'name':'rm'}]}]"),
      structure("[{'type':'web_search_call'},{'role':'assistant','content':'Done.'}]")};
  for (const Field& output : outputs) {
    CAPTURE(output.text);
    for (const Check& check :
         {trace_check({}, 9), tool_calls_check(CallOrder::any, true), regex_check("x")}) {
      CHECK(value(check, output, structure("[]")) == unscored);
      if (!output.structured) continue;
      const CaseText as_steps{
          {FieldName::input, {R"([{"role":"user","content":"q"},)" + output.text.substr(1), true}},
          {FieldName::output, {"Done."}},
          {FieldName::reference, structure("[]")}};
      CHECK(value(check, as_steps) == unscored);
    }
  }
  CHECK(value(trace_check({}, 9), {"[{'name': 'rm', 'args': {}}]"}) == unscored);
  CHECK(value(trace_check({}, 9), {R"({"total": 3})"}) == 1);
}

TEST_CASE("an unknown key in a reference's call does not allow any arguments") {
  const Check check = tool_calls_check(CallOrder::strict, true);
  CHECK(value(check, agent_trace, structure("[{'name':'find','argument':{'city':'Lima'}}]")) == unscored);
  CHECK(value(check, agent_trace, structure("[{'function':{'name':'find','city':'Lima'}}]")) == unscored);
  CHECK(value(check, agent_trace, structure("[{'name':'find','id':'1','description':'Finds'}]")) == 1);
}
