#include <algorithm>
#include <random>

#include "catch.hpp"
#include "core/lookup.hpp"
#include "import/exports.hpp"
#include "reading.hpp"

namespace exports_test {

struct Sample {
  std::string format, content, cases;
  const char* file = "c.jsonl";
};

std::vector<Sample> samples() {
  const std::string vote = "{'result':[{'from_name':'ok','value':{'choices':['Good']}}]}";
  const std::string against = replace_all(vote, "Good", "Bad");
  const std::string two_turns = "[['user','q'],['assistant','X1'],['user','p'],['assistant','X2']]";
  const std::string battle = "'conversation_a':" + replace_all(two_turns, "X", "a") +
                             ",'conversation_b':" + replace_all(two_turns, "X", "b") + ",'model_a':'m'}";
  const std::string inspected =
      "'input':'q','output':{'choices':[{'message':{'role':'assistant','content':'r'}}]}";
  return {
      {"alpaca",
       "[{'instruction':'Do','input':'this','output':'r'},{'instruction':'q','input':'','output':'s'}]",
       "1|input=Do\n\nthis|output=r; 2|input=q|output=s"},
      {"alpaca_history", "{'instruction':'q','input':'','output':'r','history':[['p','o']]}",
       "1|input=<user: p, assistant: o, user: q>|output=r"},
      {"anthropic_batch",
       rows({"{'custom_id':'a','result':{'type':'succeeded','message':{'role':'assistant','model':'m','"
             "content':"
             "[{'type':'thinking','thinking':'hm'},{'type':'text','text':'r'}]}}}",
             "{'custom_id':'b','result':{'type':'expired'}}"}),
       "a|output=r|model=m; b|no output"},
      {"arena",
       rows({"{'question_id':81,'turn':1,'winner':'tie (bothbad)','judge':'expert_1'," + battle,
             "{'question_id':81,'turn':2,'winner':'model_a','judge':'gpt4_pair'," + battle}),
       "1|input=<user: q>|output=a1|output_b=b1|model=m|label=0.5; 2|input=<user: q>|output=<assistant: a1, "
       "user: p, assistant: a2>|output_b=<assistant: b1, user: p, assistant: b2>|model=m"},
      {"azure", "{'query':'q','response':'r','context':'c','ground_truth':'g'}",
       "1|input=q|output=r|reference=g|context=c"},
      {"deepeval",
       rows({"{'input':'q','actual_output':'r','retrieval_context':['seen'],'context':['ideal']}",
             "{'input':'p','actual_output':'s','retrieval_context':null,'context':['ideal']}"}),
       "1|input=q|output=r|context=['seen']; 2|input=p|output=s"},
      {"deepeval_tools",
       rows({"{'input':'q','actual_output':1.50,'tools_called':null,'expected_tools':null}",
             "{'input':'p','actual_output':'r','tools_called':[{'name':'f','inputParameters':{'n':"
             "9007199254740993},'output':'o'}],'expected_tools':[{'name':'f','input_parameters':{}}]}"}),
       "1|input=q|output=1.50; 2|input=p|output=<assistant: f({'n':9007199254740993}), tool: o, assistant: r>"
       "|reference=<assistant: f({})>"},
      {"deepeval_conversations",
       "{'scenario':'s','expected_outcome':'g','turns':[{'role':'user','content':'q'},{'role':'assistant',"
       "'content':'r','retrieval_context':['c']}]}",
       "1|input=<user: q>|output=r|reference=g|context=['c']"},
      {"inspect",
       "{'status':'success','eval':{'task':'t','model':'m'},'samples':[{'id':7,'epoch':1,'target':'A','"
       "choices':"
       "['x','y'],'scores':{'match':{'value':'C'}}," +
           inspected + "},{'id':7,'epoch':2,'error':{'message':'e'}," + inspected + "}]}",
       "7|input=q\n\nA) x\nB) y|output=r|reference=A|model=m; 7/2|no output|model=m"},
      {"label_studio",
       rows({"{'id':1,'data':{'answer':'r','label':'fail'},'annotations':[" + vote + "," + against + "," +
                 vote + "]}",
             "{'id':2,'data':{'answer':'s'},'annotations':[" + vote + "," + against + "]}",
             "{'id':3,'data':{'answer':'t'},'annotations':[{'was_cancelled':true," + vote.substr(1) +
                 "],'predictions':[" + vote + "]}"}),
       "1|output=r|label=1; 2|output=s; 3|output=t"},
      {"langfuse",
       rows({"id,timestamp,name,input,output,metadata,tags", "a,t,n,q,[1],{},[]",
             "b,t,n,q,'" + replace_all(completion, "'", "''") + "',{},[]", "c,t,n,,,{},[]"}),
       "a|input=q|output=[1]; b|input=q|output=r; c|no output", "c.csv"},
      {"langsmith",
       rows({"{'id':'k','trace_id':'a','parent_run_id':'a','run_type':'retriever','inputs':{},'outputs':"
             "{'documents':[{'page_content':'c'}]}}",
             "{'id':'b','run_type':'chain','inputs':{'input':'p'},'outputs':{'output':'half'},'error':'"
             "Timeout'}",
             "{'id':'a','trace_id':'a','run_type':'chain','inputs':{'question':'q'},'outputs':{'question':'q'"
             ",'answer':'r'}}"}),
       "a|input=q|output=r|context=['c']; b|no output"},
      {"messages",
       rows(
           {"{'id':9007199254740993,'label':true,'system':'s','messages':" + exchange + "}",
            "{'messages':[{'role':'user','content':[{'type':'text','text':'q'},{'type':'image_url','image_"
            "url':{}}]},"
            "{'role':'assistant','content':null,'tool_calls':[{'function':{'name':'f','arguments':'{}'}}]}]}",
            "{'messages':[{'role':'assistant','content':[{'type':'tool_use','name':'f','input':{}}]},{'role':"
            "'user',"
            "'content':[{'type':'tool_result','content':'o'}]},{'role':'assistant','content':'r'}]}",
            "{'label':true,'messages':[{'role':'user','content':'q'}]}"}),
       "9007199254740993|input=<system: s, user: q>|output=r|label=1; 2|input=<user: q\n[image_url]>|output="
       "<assistant: f({})>; 3|input=<assistant: f({}), tool: o>|output=r; 4|no output"},
      {"openai_batch",
       rows({"{'custom_id':'a','response':null,'error':{'message':'expired'}}",
             "{'custom_id':'b','response':{'status_code':200,'body':" + completion + "},'error':null}",
             "{'custom_id':'c','response':{'status_code':429,'body':" + error_body + "},'error':null}"}),
       "a|no output; b|output=r|model=m; c|no output"},
      {"otlp",
       "{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'h','name':'GET "
       "/health'},{'traceId':'t','attributes':["
       "{'key':'gen_ai.operation.name','value':{'stringValue':'chat'}},{'key':'gen_ai.request.model','value':"
       "{'stringValue':'m'}},"
       "{'key':'gen_ai.prompt.0.role','value':{'stringValue':'user'}},{'key':'gen_ai.prompt.0.content','"
       "value':{'stringValue':'q'}},"
       "{'key':'gen_ai.output.messages','value':{'stringValue':'[{\\'role\\':\\'assistant\\',\\'parts\\':[{"
       "\\'type\\':\\'text\\',\\'content\\':\\'r\\'}]}]'}}]},"
       "{'traceId':'u','status':{'code':2},'attributes':[{'key':'gen_ai.operation.name','value':{'"
       "stringValue':'chat'}}]}]}]}]}",
       "t|input=q|output=r|model=m; u|no output"},
      {"pandas", "{'question':{'3':'q','10':'p'},'answer':{'3':'r','10':null}}",
       "1|input=q|output=r; 2|no output"},
      {"pandas", "{'0':{'input':'q','output':'r'},'1':{'input':'p','output':'s'}}",
       "1|input=q|output=r; 2|input=p|output=s"},
      {"pandas", "{'columns':['id','messages'],'index':[0],'data':[[100000," + exchange + "]]}",
       "100000|input=<user: q>|output=r"},
      {"pandas", "{'schema':{'fields':[]},'data':[{'index':0,'output':'r'}]}", "1|output=r"},
      {"pandas",
       "{'context.span_id':{'f1':'f1'},'context.trace_id':{'f1':'t'},'span_kind':{'f1':'LLM'},'attributes."
       "gen_ai':{'f1':{'request':{'model':'m'}}},"
       "'attributes.llm.output_messages':{'f1':[{'message.role':'assistant','message.content':'r','message':{"
       "'finish_reason':'stop'}}]}}",
       "t|output=r|model=m"},
      {"promptfoo",
       "{'results':{'results':[{'id':'a','provider':{'id':'m','label':''},'prompt':{'raw':'q'},'vars':{'"
       "context':'c'},"
       "'response':{'output':'r'},'success':false,'error':'Expected "
       "x'},{'id':'b','testIdx':0,'promptIdx':1,'provider':{'id':'m',"
       "'label':'cold'},'prompt':{'raw':'q'},'response':{'error':'429'}}]}}",
       "a|input=q|output=r|context=c|model=m; 0/1|no output|model=cold"},
      {"ragas", "{'user_input':'q','response':'r','retrieved_contexts':['c'],'faithfulness':1}",
       "1|input=q|output=r|context=['c']"},
      {"ragas_conversations",
       "{'user_input':[{'type':'human','content':'q'},{'type':'ai','content':'','tool_calls':[{'name':'f','"
       "args':{}}]},"
       "{'type':'ai','content':'r'}],'reference_tool_calls':[{'name':'g','args':{}}]}",
       "1|input=<user: q>|output=<assistant: f({}), assistant: r>|reference=<assistant: g({})>"},
      {"sharegpt",
       "{'id':'a','conversations':[{'from':'human','value':'q'},{'from':'function_call','value':'{\\'name\\':"
       "\\'f\\',"
       "\\'arguments\\':{}}'},{'from':'observation','value':'o'},{'from':'gpt','value':'r'}]}",
       "a|input=<user: q, assistant: f({}), tool: o>|output=r"},
      {"spans",
       rows({"name,span_kind,parent_id,context.span_id,context.trace_id,attributes.input.value,attributes."
             "output.value,attributes.retrieval.documents",
             "find,RETRIEVER,1,2,t,q,,'[{''document.content'':''c''}]'", "ask,CHAIN,,1,t,q,r,"}),
       "t|input=q|output=r|context=['c']", "c.csv"},
  };
}

std::string span(const std::string& trace, int start, int end, const std::string& kind,
                 const std::string& attributes) {
  return "{'context':{'trace_id':'" + trace + "','span_id':'" + std::to_string(start) +
         "'},'parent_id':" + (start == 0 ? "null" : "'0'") + ",'start_time':" + std::to_string(start) +
         ",'end_time':" + std::to_string(end) + ",'name':'f','span_kind':'" + kind + "','attributes':{" +
         attributes + "}}";
}

TEST_CASE("each export is known by its rows, and can be named") {
  for (const Sample& sample : samples()) {
    CAPTURE(sample.format, sample.content);
    const BothReadings file = imported(sample.content, {}, sample.file);
    CHECK(file.reading.format == sample.format);
    CHECK(summary(file) == sample.cases);
    CHECK(read_as(sample.content, {.format = sample.format}, sample.file) == sample.cases);
  }
  for (const Export& known : known_exports()) {
    CAPTURE(known.name);
    CHECK(std::ranges::count(samples(), known.name, &Sample::format) > 0);
  }
}

TEST_CASE("an export's columns and roles may be spelled as people retype them") {
  CHECK(read_as("Input, Actual Output, Tools Called\nq, r, '[{''name'':''f'',''args'':1}]'", {}, "c.csv") ==
        "1|input=q|output=<assistant: f(1), assistant: r>");
  CHECK(read_as("{'Messages':[{'role':'User','content':'q'},{'role':'Assistant','content':'r'}]}") ==
        "1|input=<user: q>|output=r");
}

TEST_CASE("naming a column makes neither a data frame one case nor an error an output") {
  const DatasetConfig config{.columns = {{"output", "v2"}}};
  CHECK(read_as("{'q':{'0':'q','1':'p'},'v2':{'0':'r','1':'s'}}", config) == "1|output=r; 2|output=s");
  for (const DatasetConfig& any : {config, DatasetConfig()})
    CHECK_THROWS_WITH(read_as("{'q':['q','p'],'v2':['r','s']}", any),
                      ContainsSubstring(R"(format = "pandas")"));
  CHECK_THROWS_WITH(read_as("{'v2':" + error_body + "}", config), ContainsSubstring("v2.error.message"));
}

TEST_CASE("a data frame's index of texts gives the ids, unless a column does") {
  for (const char* frame : {"{'a':{'input':'q','output':'r'},'b':{'input':'p','output':'s'}}",
                            "{'input':{'a':'q','b':'p'},'output':{'a':'r','b':'s'}}",
                            "{'ID':{'x':'a','y':'b'},'input':{'x':'q','y':'p'},'output':{'x':'r','y':'s'}}"})
    CHECK(read_as(frame, {.format = "pandas"}) == "a|input=q|output=r; b|input=p|output=s");
}

TEST_CASE("a trace is one case, in whatever order its spans come") {
  std::vector<std::string> spans;
  for (const std::string trace : {"a", "b"}) {
    spans.push_back(span(trace, 0, 9, "AGENT", "'input.value':'q','output.value':'" + trace + "'"));
    spans.push_back(
        span(trace, 1, 2, "RETRIEVER",
             "'retrieval.documents.0.document.content':'c','retrieval.documents.1.document.content':'d'"));
    spans.push_back(span(trace, 3, 4, "TOOL", "'input.value':'1','output.value':'o'"));
    spans.push_back(span(trace, 5, 6, "TOOL", "'input.value':'2','tool.name':'g'"));
    spans.push_back(
        span(trace, 7, 8, "LLM", "'llm.model_name':'m','input.value':'inner','output.value':'draft'"));
  }
  const auto whole = [](const std::string& trace) {
    return trace + "|input=q|output=<assistant: f(1), tool: o, assistant: g(2), assistant: " + trace +
           ">|context=['c','d']|model=m";
  };
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::ranges::shuffle(spans, std::mt19937(seed));
    const bool a_first = spans[0].find("'trace_id':'a'") != std::string::npos;
    CHECK(read_as(join(spans, "\n")) == whole(a_first ? "a" : "b") + "; " + whole(a_first ? "b" : "a"));
  }
}

TEST_CASE("a trace that ends in an error has no output, whatever was said before") {
  const std::string draft = span("a", 1, 2, "LLM", "'output.value':'draft'");
  const auto failed = [](const std::string& one) { return "{'status_code':'ERROR'," + one.substr(1); };
  const std::string fine = span("b", 0, 1, "LLM", "'output.value':'r'");
  for (const std::string& last : {failed(span("a", 0, 9, "UNKNOWN", "")), failed(span("a", 3, 4, "LLM", ""))})
    CHECK(read_as(rows({draft, last, fine})) == "a|no output; b|output=r");
  CHECK(read_as(rows({failed(draft), span("a", 3, 4, "LLM", "'output.value':'retried'")})) ==
        "a|output=retried");
}

TEST_CASE("Label Studio's labels go by their questions where there are several") {
  const std::string task =
      "{'data':{'output':'r'},'annotations':[{'result':[{'from_name':'NAME','value':VALUE}]}]}";
  const auto answer = [&](const char* name, const char* value) {
    return replace_all(replace_all(task, "NAME", name), "VALUE", value);
  };
  CHECK(read_as(rows({answer("tone", "{'choices':['no']}"), answer("facts", "{'choices':['yes']}")})) ==
        "1|output=r|label=0; 2|output=r");
  CHECK_THROWS_WITH(read_as(answer("tone", "{'rating':1}")), ContainsSubstring("1 stars"));
}

}  // namespace exports_test
