// Conversations, tool traces and content blocks, in the forms of OpenAI's and Anthropic's APIs.

/** @typedef {Record<string, any>} Members */
/** @typedef {Map<string, string>} ToolNames  The tool of each call so far, by the call's id. */

/** @param {any} value @returns {value is Members} */
const isRecord = (value) => Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;

/** @param {string} title @param {Content} body */
const folded = (title, body) => el("details.folded", el("summary", title), body);

// These say nothing to a reader.
const plumbingMembers = new Set(["type", "id", "index", "signature", "encrypted_content", "cache_control"]);

/**
 * What a form below does not know is still shown.
 * @param {Members} members @param {ToolNames} tools
 */
function otherMembers(members, tools) {
  const shown = Object.entries(members).filter(
    ([key, value]) => !plumbingMembers.has(key) && value !== null && value.length !== 0,
  );
  return shown.length > 0 && memberList(shown, tools);
}

/** @param {Members} call @param {ToolNames} tools */
function toolCall(call, tools) {
  const { function: inner, ...outer } = call;
  const { name, arguments: given, input, id, call_id = id, ...rest } = isRecord(inner) ? { ...outer, ...inner } : call;
  const tool = typeof name === "string" ? name : "a tool";
  if (call_id) tools.set(call_id, tool);
  return el(
    ".step.call",
    el(".role", "Calls ", el("code", tool), typeof call_id === "string" && el("small", call_id)),
    (given ?? input) !== undefined && toolData(given ?? input, tools),
    otherMembers(rest, tools),
  );
}

/** @param {Members} result @param {ToolNames} tools */
function toolResult(result, tools) {
  const { role: _role, name, content, output, is_error, tool_call_id, tool_use_id, call_id, ...rest } = result;
  const call = tool_call_id ?? tool_use_id ?? call_id;
  const tool = tools.get(call) ?? name;
  return el(
    ".step.returned",
    el(
      ".role",
      typeof tool === "string" ? ["Result of ", el("code", tool)] : "Tool result",
      is_error === true && badge("fail", "error"),
      typeof call === "string" && el("small", call),
    ),
    toolData(content ?? output ?? "", tools),
    otherMembers(rest, tools),
  );
}

/**
 * A tool's arguments and results are data, so they are not read as Markdown.
 * @param {any} value @param {ToolNames} tools
 */
function toolData(value, tools) {
  const decoded = typeof value === "string" ? structureOrText(value) : value;
  return isRecord(decoded) && Object.keys(decoded).length > 0
    ? memberList(Object.entries(decoded), tools)
    : readableData(decoded, tools);
}

/** @param {Members} message @param {ToolNames} tools */
function chatMessage({ role, content = null, tool_calls, function_call, ...rest }, tools) {
  const calls = [tool_calls, function_call].flat().filter(Boolean);
  const body = [
    content !== null && (content !== "" || calls.length === 0) && readable(content, tools),
    calls.map((call) => (isRecord(call) ? toolCall(call, tools) : readable(call, tools))),
    otherMembers(rest, tools),
  ];
  if (role === "system" || role === "developer") return folded(`The ${role} prompt`, body);
  // Anthropic's form has the user hand in the tools' results.
  const onlyResults =
    Array.isArray(content) && content.length > 0 && content.every((one) => one?.type === "tool_result");
  return onlyResults ? body : el(role === "user" ? ".step.user" : ".step", el(".role.speaker", role), body);
}

/**
 * An image or a file is named, and never fetched.
 * @param {Members} block
 */
function attachment(block) {
  const source = block.image_url ?? block.source ?? block.file ?? block;
  const name = [source.url ?? source, source.filename, block.title, source.media_type].find(
    (one) => typeof one === "string",
  );
  return el("p.muted", `[${spaced(block.type)}${name ? `: ${name.replace(/^(data:[^;,]*).*/s, "$1")}` : ""}]`);
}

/** @param {string} pattern @returns {(value: Members) => boolean} */
const ofType = (pattern) => (value) => typeof value.type === "string" && new RegExp(`^(${pattern})$`).test(value.type);

/**
 * How each form is known, and how it is shown. The first that fits is taken.
 * @type {[(value: Members) => boolean, (value: Members, tools: ToolNames) => Content][]}
 */
const stepForms = [
  [(value) => value.role === "tool" || value.role === "function", toolResult],
  [
    (value) =>
      typeof value.role === "string" && ("content" in value || "tool_calls" in value || "function_call" in value),
    chatMessage,
  ],
  [(value) => typeof value.function?.name === "string", toolCall],
  [ofType("(server_|mcp_)?tool_use|function_call"), toolCall],
  [ofType("\\w*tool_result|function_call_output"), toolResult],
  [
    (value) => ofType("(input_|output_|summary_)?text")(value) && typeof value.text === "string",
    ({ text, ...rest }, tools) => [readable(text, tools), otherMembers(rest, tools)],
  ],
  [
    ofType("(redacted_)?thinking|reasoning"),
    ({ thinking, summary, data: _data, ...rest }, tools) =>
      folded("Thinking", [readable(thinking ?? summary ?? "", tools), otherMembers(rest, tools)]),
  ],
  [
    (value) =>
      ofType("(input_)?(image|image_url|audio|file|document)")(value) &&
      ["image_url", "source", "file", "input_audio", "file_data"].some((key) => value[key]) &&
      value.source?.type !== "text",
    attachment,
  ],
  [
    (value) => areSteps(value.messages),
    ({ system, messages, ...rest }, tools) => [
      system && folded("The system prompt", readable(system, tools)),
      readable(messages, tools),
      otherMembers(rest, tools),
    ],
  ],
];

/** @param {any} value */
const stepFormOf = (value) => (isRecord(value) ? stepForms.find(([fits]) => fits(value))?.[1] : undefined);

/** @param {any} value @returns {boolean} */
const areSteps = (value) => Array.isArray(value) && value.some(stepFormOf);
