// Any value that a case may hold, made readable: a text, a list of passages, steps (steps.js) or other JSON.

/**
 * Numbers keep their spelling where the browser can: a long id would otherwise be shown rounded.
 * @param {string} text
 */
function structureOrText(text) {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return JSON.parse(text, (_key, value, context) =>
      typeof value === "number" && JSON.rawJSON ? JSON.rawJSON(context.source) : value,
    );
  } catch {
    return text;
  }
}

/**
 * Whether JSON would escape a line break in it, or bury a step or a long text.
 * @param {any} value @returns {boolean}
 */
function holdsProse(value) {
  if (typeof value === "string") return value.length > 80 || value.includes("\n");
  return (
    Boolean(stepFormOf(value)) || ((Array.isArray(value) || isRecord(value)) && Object.values(value).some(holdsProse))
  );
}

const emptyText = () => el(".text.muted", "(empty)");

/** @param {Content[]} items */
const numberedList = (items) =>
  el(
    "ol.numbered",
    items.map((item) => el("li", item)),
  );

/** @param {[string, any][]} members @param {ToolNames} tools */
const memberList = (members, tools) =>
  el(
    "dl.members",
    members.map(([key, value]) => el("div", el("dt", key), el("dd", readableData(value, tools)))),
  );

/**
 * Like `readable`, but a text stays as it is.
 * @param {any} value @param {ToolNames} tools @returns {Content}
 */
const readableData = (value, tools) => (typeof value === "string" && value ? plainText(value) : readable(value, tools));

/** @param {any} value @param {ToolNames} tools @returns {Content} */
function readable(value, tools) {
  if (typeof value === "string") return value.trim() ? markdown(value) : emptyText();
  const form = stepFormOf(value);
  if (form) return form(value, tools);
  if (Array.isArray(value) && value.length > 0) {
    const items = () => value.map((item) => readable(item, tools));
    if (areSteps(value)) return el(".steps", items());
    if (holdsProse(value) || value.every((item) => typeof item === "string")) return numberedList(items());
  }
  if (holdsProse(value)) return memberList(Object.entries(value), tools);
  return el("pre.text", { dir: "ltr" }, JSON.stringify(value, null, 2));
}
