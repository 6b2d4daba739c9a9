// The cases and questions of the labelling page. Its document is made in labelling_page.cpp.

/**
 * @typedef {object} Question
 * @property {string} column  Where its labels go.
 * @property {?string} metric
 * @property {"rubric" | "checklist" | "claims" | "passages"} grader
 * @property {string} headline  The rubric's own question, if it asks one.
 * @property {string} instructions
 * @property {Criterion[]} criteria
 * @property {number} pass_score
 * @property {string} of  The field whose claims are checked.
 * @property {string} against
 * @property {string[]} withholds  The fields that have no part in it.
 */
/**
 * @typedef {object} Criterion
 * @property {string} name
 * @property {string} description
 * @property {number} lowest
 * @property {number} highest
 * @property {number} weight
 * @property {{score: number, meaning: string}[]} anchors
 */
/**
 * @typedef {object} SheetCase
 * @property {string} id
 * @property {number} number  Its place among all the cases to label, from 1.
 * @property {Map<string, string>} cells  Each as JSON, which goes into the download as it came: JavaScript would round
 *   long numbers and reorder keys.
 * @property {Question[]} questions  Those that it is asked.
 * @property {boolean} swapped  A pair's B is shown first.
 */

/** @type {Question[]} */
const questions = data.questions;

/** @type {SheetCase[]} */
const drawnCases = data.rows.map((/** @type {any} */ row) => {
  const cells = new Map(row.cells);
  const asked = questions.filter(({ column }) => cells.get(column) === '""');
  return { id: JSON.parse(cells.get("id")), number: 0, cells, questions: asked, swapped: row.swapped };
});
const casesById = new Map(drawnCases.map((one) => [one.id, one]));

// A metric's `where` may leave a drawn case with no question.
const sheetCases = drawnCases.filter((one) => one.questions.length > 0);
sheetCases.forEach((one, index) => (one.number = index + 1));

/** @param {SheetCase} one @param {string} name */
function textOf(one, name) {
  const cell = one.cells.get(name);
  return cell?.startsWith('"') ? JSON.parse(cell) : cell;
}

/** @param {SheetCase} one */
const sidesOf = (one) => (one.swapped ? ["b", "a"] : ["a", "b"]);

/**
 * Labels are words, which mean the same whatever `label_scale` is.
 * @param {SheetCase} one
 */
function choicesFor(one) {
  if (!data.pairs) {
    return [
      { key: "p", words: "Pass", label: "pass", tone: "pass", sign: signs.pass },
      { key: "f", words: "Fail", label: "fail", tone: "fail", sign: signs.fail },
    ];
  }
  const [first, second] = sidesOf(one);
  return [
    { key: "1", words: "1 is better", label: first, tone: "informational", sign: "1" },
    { key: "t", words: "Tie", label: "tie", tone: "informational", sign: "=" },
    { key: "2", words: "2 is better", label: second, tone: "informational", sign: "2" },
  ];
}

/** @param {SheetCase} one @param {string} label */
const choiceOf = (one, label) => choicesFor(one).find((choice) => choice.label === label);

/** @typedef {{part: number, parts: number}} Share  The cases are dealt out in turn, so each share is a random one. */

/** @param {Share} share */
const nameOfShare = ({ part, parts }) => `${part} of ${parts}`;

/** @param {string} name @returns {Share | undefined} */
function shareNamed(name) {
  const [part, parts] = name.split(" of ").map(Number);
  return part >= 1 && part <= Math.min(parts, sheetCases.length) ? { part, parts } : undefined;
}

/** @param {Share} share */
const casesOfShare = ({ part, parts }) => sheetCases.filter((_, index) => index % parts === part - 1);
