// What every page is built from. Text only ever becomes text nodes, so none of it can be markup.

const data = JSON.parse(document.getElementById("document").textContent);

/** @typedef {Node | string | number | false | null | undefined | any[]} Content  null, false and "" are left out. */

/**
 * el("p.note", {title: "..."}, "text", child, [more])
 * @param {string} selector @param {...any} children @returns {any}
 */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** @param {HTMLElement} node @param {...Content} children */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const absent = "–";
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const whole = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value, places) => (Math.round(value * 10 ** places) / 10 ** places).toFixed(places);
const decimal = (value, places = 3) => (typeof value === "number" ? fixed(value, places) : absent);
const signed = (change, places = 3) => (change > 0 ? "+" : change < 0 ? "−" : "") + fixed(Math.abs(change), places);
const money = (cost) => decimal(cost, cost > 0 && cost < 0.1 ? 4 : 2);
const spaced = (code) => code.replaceAll("_", " ");
const moment = (stamp) => stamp.replace("T", " ").replace(/:\d\dZ$/, " UTC");

/** @param {number} share @returns {number} The places of its percentage. */
function usualPlaces(share) {
  const exact = share * 100;
  if (Math.abs(exact - Math.round(exact)) < 1e-9) return 0;
  // Nearly all is not all: near either end there are as many places as it takes to show the gap.
  const gap = Math.min(Math.abs(exact), Math.abs(100 - exact));
  return Math.max(1, Math.ceil(-Math.log10(gap) - 1e-6));
}
const percent = (share) => (typeof share === "number" ? `${fixed(share * 100, usualPlaces(share))}%` : absent);

const passes = (value, line) => value >= line - 1e-9;

/**
 * As in console/figures.cpp: as many places as it takes to show a figure below, on or above its line.
 * @param {number} value @param {number} line @param {number} places
 */
function placesBeside(value, line, places) {
  const side = (figure) => Number(passes(figure, line)) - Number(passes(line, figure));
  const shown = () => Math.sign(value) * Number(fixed(Math.abs(value), places));
  while (places < 9 && side(shown()) !== side(value)) ++places;
  return places;
}
const decimalBeside = (value, line, places = 3) => decimal(value, placesBeside(value, line, places));
const signedBeside = (change, line, places = 3) => signed(change, placesBeside(change, line, places));
const percentBeside = (share, line) => `${fixed(share * 100, placesBeside(share, line, usualPlaces(share) + 2) - 2)}%`;

// Assize's own sentences put commands in backticks.
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));

const syntheticWords = "The evidence is synthetic: a fake judge gave it, so it says nothing about quality.";
const signs = { pass: "✓", fail: "✕", blocked: "!", informational: "i" };
const badge = (tone, text = tone) => el(`span.badge.${tone}`, text);
const caveat = (text) => el("p.caveat", { role: "note" }, prose(text));
const panel = (title, ...content) => el(".panel", el("h3", title), content);
const sentences = (texts) =>
  el(
    ".sentences",
    texts.map((text) => el("p", prose(text))),
  );

function hero(tone, title, subtitle, nextStep) {
  return el(
    `section.card.hero.${tone}`,
    el(
      ".headline",
      el("span.sign", { "aria-hidden": true }, signs[tone]),
      el("div", el("h1", title), el("p.muted", subtitle)),
    ),
    // A full stop after a command that fills its line would stand alone on the next.
    nextStep && el("p.next", el("strong", "Next: "), el("span", prose(nextStep.replace(/`\.$/, "`")))),
  );
}

// [label, value, optional remark] for each figure.
function figures(items) {
  const figure = ([label, value, remark]) => el("div", el("dt", label), el("dd", value, remark && el("small", remark)));
  return el("dl.figures", items.filter(Boolean).map(figure));
}

function facts(items) {
  const known = items.filter((item) => item && item[1]);
  return el(
    "dl.facts",
    known.map(([label, value]) => [el("dt", label), el("dd", value)]),
  );
}

// A heading that starts with # is that of a column of numbers.
function table(label, headings, rows) {
  const kind = (index) => (headings[index].startsWith("#") ? ".number" : "");
  const head = el(
    "tr",
    headings.map((text, index) => el(`th${kind(index)}`, { scope: "col" }, text.replace("#", ""))),
  );
  const body = rows.map((cells) =>
    el(
      "tr",
      cells.map((cell, index) => el(`td${kind(index)}`, cell)),
    ),
  );
  return el(
    ".scroll",
    { tabindex: 0, role: "group", "aria-label": label },
    el("table", el("thead", head), el("tbody", body)),
  );
}

/**
 * Brings an element into view, and the keyboard with it.
 * @param {HTMLElement} node @param {ScrollLogicalPosition} [block]
 */
function moveFocusTo(node, block = "start") {
  if (!node.matches("a, summary")) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block });
}

/**
 * Leaves the first few children, and gives a button for the rest. They are all printed.
 * @param {HTMLElement} parent @param {number} few
 */
function foldAfter(parent, few) {
  const rest = [...parent.children].slice(few);
  if (rest.length === 0) return null;
  const unfold = () => {
    parent.append(...rest);
    button.remove();
  };
  const onclick = () => {
    unfold();
    moveFocusTo(rest[0].querySelector("a, summary") ?? rest[0], "nearest");
  };
  const button = el("button", { onclick }, `Show all ${whole(parent.children.length)}`);
  for (const child of rest) child.remove();
  addEventListener("beforeprint", unfold, { once: true });
  return button;
}

function longList(items, few = 10) {
  const list = el(".cases", items);
  return [list, foldAfter(list, few)];
}

function longTable(label, headings, rows, few = 10) {
  const node = table(label, headings, rows);
  return [node, foldAfter(node.querySelector("tbody"), few)];
}

function show(title, kind, aside, ...sections) {
  document.title = `${title} · Assize`;
  const masthead = el("header.masthead", el("span.brand", "Assize"), el("span", kind), el("span.aside", aside));
  document.body.append(masthead, el("main", sections));
}
