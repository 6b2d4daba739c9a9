# What was asked and what was answered, out of the objects that APIs and frameworks put around them.

# An application's own output may report an error too, but it has other keys.
def is_error_body:
  def is_text: type == "string" and . != "";
  if probe(.error.message) then keys - ["error", "type", "request_id", "status", "code"] == []
  elif .error | is_text then keys - ["error", "error_type", "request_id", "status_code", "statusCode"] == []
  elif (.detail | is_text) or probe(.detail[0].msg) then length == 1
  else .object == "error" and (.message | is_text) end;

# The messages in an API's response: none in an error body, and null if this is neither.
def response_messages:
  if type == "string" then if startswith("Error code: ") and test("^Error code: [0-9]* - [{]") then [] else null end
  elif type == "array" then
    if . == [] or any(type != "object" or response_messages == null) then null
    else (.[-1] | response_messages) as $last | if length == 1 or $last == [] then $last else null end end
  elif type != "object" or is_simple then null
  elif probe(.choices[0].message | objects) then [.choices[0].message | .role //= "assistant"]
  elif probe(.choices[0].finish_reason) then [{role: "assistant", content: .choices[0].text}]
  elif probe(.candidates[0].content.parts) then [.candidates[0].content | .role = "assistant"]
  elif probe(.candidates[0] | .finishReason // .finish_reason) then []
  elif probe(.promptFeedback.blockReason // .prompt_feedback.block_reason) then []
  elif .object == "response" then if .error then [] else .output end
  elif probe(.generations | flatten[0] | has("text")) then
    [.generations | flatten[0] | .message // {role: "assistant", content: .text}]
  elif (.stop_reason or .response_metadata) and has("content") then [.role = "assistant"]
  elif .done and probe(.message.role) then [.message]
  elif has("done") and has("response") and has("model") then [{role: "assistant", content: .response}]
  elif .stopReason and probe(.output.message) then [.output.message]
  elif .tokenUsage and has("output") then [{role: "assistant", content: .output}]
  elif .status_code and has("body") then
    if .status_code == 200 then .body | response_messages else [] end
  elif is_error_body then []
  else null end;

# The output in an API's response, or null for an error body. Any other value is left as it is.
def reply: (decoded | response_messages) as $messages | if $messages then $messages | transcript | as_output else . end;

def chat:
  if type == "object" then (.messages | chat) // (select(is_message) | [.]) // null
  elif type != "array" or . == [] then null
  elif .[0] | is_message then .
  else (select(length == 1) | .[0] | arrays | chat) // null end;

def lone_value($names): objects | select(length == 1 and (keys - $names) == []) | .[];

def question:
  decoded as $value
  | ($value | chat) as $chat
  | if $chat then
      [probe($value.system | values | {role: "system", content: .}) | values] + $chat | transcript
      | (probe($value | select(.messages and (has("model") | not)) | del(.messages, .system) | given)) as $more
      | if $more then $more + {messages: .}
        elif length == 1 and .[0].role == "user" then .[0].content
        else . end
    else ($value | lone_value(["input", "question", "query", "prompt"])) // (probe($value | objects | del(.model))) // .
    end;

# As a transcript, which is empty for an error body. A chain often returns its input beside its result.
def answer:
  decoded as $value
  | ($value | response_messages // chat) as $messages
  | [$value | objects | del(.input, .question, .query, .context, .source_documents, .chat_history)
     | lone_value(["output", "result", "answer", "response", "text"])] as $inner
  | if $messages then $messages | transcript | since_last_question
    elif $inner != [] then $inner[0] | answer
    elif . == null then []
    else [{role: "assistant", content: .}] end;

def passage: (objects | .document.content // .page_content // .kwargs.page_content // .content // .text) // .;
