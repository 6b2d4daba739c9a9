// Prints the score of every case, judging `concurrency` of them at a time.
import { readFileSync } from "node:fs";
import { ClosedQA } from "autoevals";

const [path, model, criteria, concurrency] = process.argv.slice(2);
const lines = readFileSync(path, "utf8").trimEnd().split("\n").values();
const scores = [];

async function judgeTheRest() {
  for (const line of lines) {
    const { input, output } = JSON.parse(line);
    scores.push((await ClosedQA({ input, output, criteria, model })).score);
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, judgeTheRest));
console.log(JSON.stringify(scores));
