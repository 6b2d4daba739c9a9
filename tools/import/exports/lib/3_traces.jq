# One case from the spans of a trace. A span is {trace, id, root, start, end, failed, name, attributes},
# and its attributes are OpenInference's or those of OpenTelemetry's GenAI conventions.

# {"a.0.b": 1} becomes {a: [{b: 1}]}.
def nested:
  def with_lists:
    if type == "array" then map(with_lists)
    elif type != "object" then .
    elif has("0") then [range(length) as $index | .["\($index)"] | values | with_lists]
    else map_values(with_lists) end;
  def split_keys:
    if type == "array" then map(split_keys)
    elif type != "object" then .
    else reduce to_entries[] as $entry ({};
           . * ({} | setpath($entry.key | split(".")[:12]; $entry.value | split_keys))) end;
  split_keys | with_lists;

# An attribute that is a list, whether it is stored whole or as one attribute for each of its texts.
def listed($name):
  .attributes
  | if .[$name] then .[$name] | decoded | arrays | nested
    else with_entries(select(.key | startswith($name + ".")) | .key |= ltrimstr($name + ".")) | nested | arrays end
  | given | values;

def span_kind:
  .attributes
  | {LLM: "llm", chat: "llm", text_completion: "llm", generate_content: "llm",
     CHAIN: "chain", AGENT: "chain", invoke_agent: "chain", invoke_workflow: "chain",
     TOOL: "tool", execute_tool: "tool", RETRIEVER: "retriever", retrieval: "retriever"}
    [.["openinference.span.kind"] // .["gen_ai.operation.name"] // ""]
    // (select(.["gen_ai.prompt.0.content"]) | "llm")
    // (select((.["openinference.span.kind"] // "UNKNOWN") == "UNKNOWN" and .["output.value"]) | "chain")
    // "other";

def span_input:
  (.attributes["gen_ai.input.messages"] | values | decoded) as $messages
  | [.attributes["gen_ai.system_instructions"] | values | {role: "system", content: decoded}] + $messages;

def asked_in_span:
  span_input // (select(.kind == "llm") | listed("llm.input_messages") // listed("gen_ai.prompt"))
  // .attributes["input.value"] // null;

# Several output messages are alternatives.
def said_in_span:
  ((.attributes["gen_ai.output.messages"] | values | decoded)
   // (select(.kind == "llm") | listed("llm.output_messages") // listed("gen_ai.completion"))
   | .[:1] | map(bare_message | {role: "assistant", content: null} + .))
  // .attributes["output.value"] // null;

def call_in_span:
  .name as $name | .attributes
  | {id: (.["gen_ai.tool.call.id"] // .["tool.id"]), name: (.["gen_ai.tool.name"] // .["tool.name"] // $name),
     arguments: (.["gen_ai.tool.call.arguments"] // .["input.value"]),
     output: (.["gen_ai.tool.call.result"] // (.["output.value"] | answer[-1].content))};

def passages_in_span:
  listed("retrieval.documents") // (.attributes["gen_ai.retrieval.documents"] | decoded | arrays) | .[] | passage;

# The outermost span speaks for the trace: the root, or else the one that starts first or ends last.
# A trace with no model or chain in it, such as a health check, is no case.
def trace_case:
  map(.kind = span_kind) | sort_by(.start, (.root | not), .id)
  | map(select(.kind == "llm" or .kind == "chain")) as $speakers
  | select($speakers != [])
  | ($speakers | map(select(.kind == "llm"))[-1]) as $model
  | ($speakers | sort_by(.root | not) | [first(.[] | {span: ., asked: asked_in_span} | select(.asked))][0]) as $opening
  | ($speakers + map(select(.root and .failed)) | sort_by(.root, .end, .failed)
     | [first(reverse[] | select(.failed) // {kind, said: said_in_span} | select(.failed or .said))][0]) as $closing
  | (if $closing == null or $closing.failed then [] else $closing.said | answer end) as $said
  # The model's last prompt repeats its calls exactly, while a tool's span may have only their values.
  | (map(select(.kind == "tool") | call_in_span)) as $calls
  | (if $model == null or $model == $opening.span then []
     else $model | asked_in_span | decoded | chat // [] | transcript | since_last_question end) as $repeated
  | (if $said == [] or ($closing.kind == "chain" and ($said | any(.tool_calls))) then []
     elif ([$repeated[].tool_calls[]?] | length) >= ($calls | length) then $repeated
     else $calls | calls_and_results end) as $steps
  | {id: ((map(select(.root))[0].case_id | given) // .[0].trace),
     input: ($opening | if . then .asked | question else null end),
     output: ($steps + $said | as_output),
     final_answer: ($said[-1].content),
     context: ([.[] | select(.kind == "retriever") | passages_in_span] | given),
     model: ($model.attributes | .["gen_ai.request.model"] // .["gen_ai.response.model"] // .["llm.model_name"]),
     attributes: (map(select(.root))[0] // $speakers[0]).attributes};
