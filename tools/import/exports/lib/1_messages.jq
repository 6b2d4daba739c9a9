# Chat messages, however a tool writes them, in one form: {role, content, tool_calls, tool_call_id}.
# All else is dropped, since it often names the model.

# A table cannot tell an empty cell from none.
def given: if . == "" or . == [] or . == {} then null else . end;
def without_nulls: with_entries(select(.value != null));
# The value of f, or null where this is not of a type that has it.
def probe(f): [f?][0];

def role:
  (.role // .from // .type // "" | tostring) as $name
  | {system: "system", developer: "developer", user: "user", human: "user", assistant: "assistant",
     ai: "assistant", AIMessageChunk: "assistant", gpt: "assistant", chatgpt: "assistant", bot: "assistant",
     model: "assistant", function_call: "assistant", tool: "tool", function: "tool", observation: "tool",
     function_call_output: "tool"}
  | .[$name] // .[$name | ascii_downcase];

# LangChain and OpenInference each wrap a message in their own way.
def bare_message:
  if type == "array" then {role: .[0], content: .[1]}
  elif .lc then {type: (.id[-1] | rtrimstr("Message") | ascii_downcase)} + .kwargs
  elif .type and (.data | type) == "object" then {type} + .data
  else (.message | objects) // . end;

def is_message:
  probe(bare_message | role and (has("content") or has("parts") or has("contents") or has("tool_calls")
                                 or has("toolCalls") or has("value") or has("call_id"))) // false;

# Where no known key holds the arguments, the unknown keys stay, so that a check does not take it for no arguments.
def tool_call:
  if type == "string" then {name: .} else .tool_call // .functionCall // .toolUse // . end
  | (if (.function | type) == "object" then .function else . end) as $call
  | ($call | .arguments // .args // .input // .inputParameters // .input_parameters // .parameters // .params // .kwargs
             // .tool_input) as $arguments
  | {id: (.call_id // .id // .toolCallId // .toolUseId), type: "function",
     function: ({name: ($call.name // .toolName // .function), arguments: $arguments} | without_nulls)}
    + if $arguments then {}
      else . + $call | del(.id, .call_id, .toolCallId, .toolUseId, .type, .function, .name, .toolName, .index,
                           .description, .reasoning, .output) end
  | without_nulls;

def part_kind:
  (.type | strings // "") as $type
  | if ($type | endswith("tool_use")) or $type == "tool_call" or $type == "tool-call" or .functionCall or .toolUse
    then "call"
    elif ($type | endswith("tool_result")) or $type == "tool_call_response" or $type == "tool-result"
         or .functionResponse or .toolResult then "result"
    elif $type == "reasoning" or $type == "thinking" or $type == "redacted_thinking" or .thought then "thought"
    else "text" end;

# The names of a message's members and parts that are not understood and may be calls. A check then gives no result.
def unread_calls($parts):
  def members: to_entries[] | select(.value | (arrays, objects) | length > 0) | .key;
  [(del(.content, .tool_calls, .toolCalls, .function_call) | members),
   (select(.tool_calls | given | not) | .additional_kwargs | objects | members),
   (select(role == null) | .type | strings),
   ($parts[] | select(part_kind == "text" and .type != "text") | (.type | strings), members)
   | select(test("tool|function|call"; "i"))];

# An image or a file is named, not sent.
def part_text:
  (.text // .refusal // (select(.type == "text") | .content) | strings)
  // if .type then "[\(.type)]" elif .inlineData or .inline_data then "[file]" else tojson end;

# One message, after those for the tool results that it holds.
def normal_messages:
  bare_message
  | (.content // .parts // .contents // .value // .output // .refusal) as $content
  | [$content | arrays[] | if type == "object" then .message_content // . else {text: tostring} end] as $parts
  | ($parts | map(select(part_kind == "result"))) as $results
  | ((.tool_calls | given) // (.toolCalls | given) // ($parts | map(select(part_kind == "call")) | given)
     // [.function_call | objects]
        + [select(.type == "function_call")]
        + [select(.from == "function_call") | .value | decoded | objects, arrays[]]) as $calls
  | (if .from == "function_call" and $calls != [] then null
     elif ($content | type) == "array" then [$parts[] | select(part_kind == "text") | part_text] | join("\n")
     else $content end) as $text
  | unread_calls($parts) as $unread
  | ($results[] | .toolResult // .
     | {role: "tool", tool_call_id: (.tool_use_id // .id // .toolCallId // .toolUseId),
        content: (.content // .response // .result // .output // .functionResponse.response)} | without_nulls),
    (select(.type != "reasoning" and ($results == [] or $calls != [] or ($text | given)))
     | {role: (role // .role // .from // (select($unread != []) | "assistant") // .type)}
       + if $unread == [] then {} else {unread_calls: $unread} end
       + if $calls != [] then {content: ($text | given), tool_calls: ($calls | map(tool_call))} | without_nulls
         elif .tool_call_id // .call_id then {tool_call_id: (.tool_call_id // .call_id), content: ($text // "")}
         else {content: ($text // "")} end);

# An object like the commonest messages, which hold no call and are no API's response. jq is slow, so they skip the
# rules for those.
def is_simple: keys_unsorted - ["role", "content", "parts", "name", "refusal", "annotations", "finish_reason"] == [];

def transcript:
  def lone_text:
    .content // .parts
    | if type == "array" and length == 1 then .[0] | objects | select(length == 2 and .type == "text") | .text // .content
      else . end
    | strings;
  [.[] | (objects | select(is_simple and (.role == "user" or .role == "assistant" or .role == "system"))
          | {role, content: lone_text})
         // normal_messages];

# The rest take a transcript.
def last_turn_of($role): map(.role == $role) | indices(true)[-1];
def since_last_question: .[(last_turn_of("user") // -1) + 1:];

# The assistant's text, or all its steps if it called tools. Null if it said nothing.
def as_output:
  if any(.tool_calls or .unread_calls) then . else map(select(.role == "assistant"))[-1].content end;

def then_answer($answer):
  if . == [] or $answer == null then $answer else . + [{role: "assistant", content: $answer}] end;

# Null if the user spoke last: an earlier reply does not answer that turn.
def last_reply: last_turn_of("assistant") as $last | if $last > last_turn_of("user") then $last else null end;

def split_at_last_reply:
  last_reply as $last
  | if $last then {input: (.[:$last] | given), output: ([.[$last]] | as_output)}
    else {input: given, output: null} end;

# From a list of calls that hold their own `output`.
def calls_and_results:
  [.[] | {role: "assistant", tool_calls: [tool_call]},
         (objects | select(.output != null) | {role: "tool", tool_call_id: .id, content: .output} | without_nulls)];

# An answer, after the calls that led to it.
def after_calls($calls):
  . as $answer
  | if $calls | given then [$calls | if type == "array" then .[] else objects // error("the calls are not a list") end]
                           | calls_and_results | then_answer($answer | given) // .
    else . end;

# For `select`: a row whose column of calls is joined to its column of answers.
def with_calls($answers; $calls):
  .[$answers] = (.[$calls] as $made | .[$answers] | after_calls($made | decoded)) | del(.[$calls]);
