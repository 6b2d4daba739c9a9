// The rubric's scales, and a way to work a case out on them. It does the sum that the host does for a judge. It gives
// no label, and is not kept.

/** @typedef {{body: Content, value: () => number | undefined}} Working  `value` is on 0..1, once it is known. */

/**
 * Each whole score of a short scale, and each anchor.
 * @param {Criterion} criterion
 */
function scoresOf({ lowest, highest, anchors }) {
  const wholes = highest - lowest <= 10 ? Array.from({ length: highest - lowest + 1 }, (_, step) => lowest + step) : [];
  return [...new Set([lowest, ...wholes, highest, ...anchors.map(({ score }) => score)])].sort((a, b) => b - a);
}

/** @param {Question} question @param {Criterion} criterion @param {number} index */
function scaleOf(question, criterion, index) {
  const { name, description, lowest, highest, weight, anchors } = criterion;
  const several = question.criteria.length > 1;
  const points = scoresOf(criterion).map((score) => {
    const value = (score - lowest) / (highest - lowest);
    const meaning = anchors.find((anchor) => anchor.score === score)?.meaning;
    const input = !data.pairs && el("input", { type: "radio", name: `${question.column} ${index}`, value });
    return {
      value,
      label: el("label.point-of-scale", input, el("strong", score), el("span", { dir: "auto" }, meaning)),
    };
  });
  const passing = points.filter(({ value }) => data.pairs || reachesCut(value, question));
  return el(
    "fieldset.criterion",
    el("legend", el("span", { dir: "auto" }, name), several && el("span.chip", `weight ${weight}`)),
    el("p", { dir: "auto" }, description),
    passing.map(({ label }) => label),
    !data.pairs && el("p.pass-line", several ? "above: towards a pass" : "above: pass · below: fail"),
    points.slice(passing.length).map(({ label }) => label),
  );
}

/** @param {Question} question @returns {Working} */
function rubricWorking(question) {
  const { criteria } = question;
  const scales = criteria.map((criterion, index) => scaleOf(question, criterion, index));
  const value = () => {
    const earned = sum(
      scales.map((scale, index) => criteria[index].weight * Number(scale.querySelector(":checked")?.value)),
    );
    return Number.isNaN(earned) ? undefined : earned / sum(criteria.map(({ weight }) => weight));
  };
  return { body: scales, value };
}

/** @param {string} title @param {Content[]} items @param {(ticks: boolean[]) => number} valueOf @returns {Working} */
function tickList(title, items, valueOf) {
  const boxes = items.map(() => el("input", { type: "checkbox" }));
  const labels = items.map((item, index) =>
    el("label.point-of-scale", boxes[index], el("span", { dir: "auto" }, item)),
  );
  return {
    body: el("fieldset.criterion", el("legend", title), labels),
    value: () => valueOf(boxes.map((box) => box.checked)),
  };
}

/** @param {SheetCase} one */
function checklistWorking(one) {
  const criteria = criteriaIn(structureOrText(textOf(one, "criteria") ?? "[]"));
  const items = criteria.map(({ description, weight }) => [description, " ", weightChip(weight)]);
  return tickList("Tick those that hold", items, (ticks) => {
    const possible = sum(criteria.map(({ weight }) => Math.max(weight, 0)));
    const earned = sum(criteria.map(({ weight }, index) => (ticks[index] ? weight : 0)));
    return possible > 0 ? Math.max(earned / possible, 0) : 1 - earned / sum(criteria.map(({ weight }) => weight));
  });
}

/** @param {SheetCase} one */
function passagesWorking(one) {
  const context = structureOrText(textOf(one, "context") ?? "[]");
  const items = (Array.isArray(context) ? context : [context]).map((_, index) => `Passage ${index + 1}`);
  return tickList("Tick the relevant ones", items, (ticks) => {
    const places = ticks.flatMap((ticked, index) => (ticked ? [index + 1] : []));
    return sum(places.map((place, before) => (before + 1) / place)) / Math.max(places.length, 1);
  });
}

/** @type {Partial<Record<Question["grader"], (one: SheetCase) => Working>>} */
const workingsOfCase = { checklist: checklistWorking, passages: passagesWorking };

/** @param {Question} question @param {SheetCase} [one] */
function worksheet(question, one) {
  const ofCase = workingsOfCase[question.grader];
  const { body, value } = ofCase && one ? ofCase(one) : rubricWorking(question);
  const result = el("output.worked-out");
  const showResult = () => {
    const worth = value();
    if (worth === undefined) return;
    const [scale] = question.criteria;
    const figure = scale && onOneScale(question) ? scoreAt(scale, worth) : worth;
    const tone = reachesCut(worth, question) ? "pass" : "fail";
    fill(result, `That comes to ${brief(figure)}: `, badge(tone));
  };
  return el(".worksheet", { onchange: showResult }, body, result);
}
