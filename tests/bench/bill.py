"""The bill for LLMBar's Natural set, as docs/calibration.md shows it: bill.py ASSIZE LLMBAR_CHECKOUT.

A server on loopback answers with the verdicts that LLMBar's authors recorded. No model is called.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(SOURCE / "tests/support"))
from batch_servers import OpenAiBatches  # noqa: E402

PRICES = {"GPT-4": (30, 60), "ChatGPT": (1.5, 2)}  # for a million tokens, in and out
BYTES_A_TOKEN = 4
OUTPUT_TOKENS = 160  # two short rationales, as `assize check` assumes
CASCADE = 'judge = "ChatGPT"\nescalate_to = "GPT-4"'
WAYS = {
    "ChatGPT alone": ('judge = "ChatGPT"',),
    "GPT-4 alone": ('judge = "GPT-4"',),
    "Cascaded": (CASCADE,),
    "Cascaded and batched": (CASCADE, "--batch"),
}


class Recorded(OpenAiBatches):
    def __init__(self, natural):
        self.results = {
            model: json.loads((natural / f"evaluators/{model}/Vanilla/result.json").read_text()) for model in PRICES
        }
        self.shown = {
            (model, *(row[key].strip() for key in ("input", *outputs))): (row, swapped)
            for model, rows in self.results.items()
            for row in rows
            for swapped, outputs in ((False, ("output_1", "output_2")), (True, ("output_2", "output_1")))
        }
        super().__init__(self.answer)

    def answer(self, asked):
        messages = [message["content"] for message in asked.body["messages"]]
        parts = re.findall(r"<<<begin [\w ]+ (\w+)>>>\n(.*?)\n<<<end [\w ]+ \1>>>", messages[1], re.DOTALL)
        row, swapped = self.shown[asked.body["model"], *(text.strip() for _, text in parts)]
        first_wins = row["results"][0][f"swap = {swapped}"]["winner"] == ("2" if swapped else "1")
        verdict = {"a": {"score": int(first_wins)}, "b": {"score": int(not first_wins)}}
        return json.dumps(verdict), len("".join(messages).encode()) // BYTES_A_TOKEN

    def reply(self, outcome):
        text, tokens = outcome
        return super().reply(text) | {"usage": {"prompt_tokens": tokens, "completion_tokens": OUTPUT_TOKENS}}


def write_project(folder, server, metric):
    rows = [
        {
            "input": row["input"],
            "output_a": row["output_1"],
            "output_b": row["output_2"],
            "label": "ab"[row["label"] - 1],
        }
        for row in server.results["GPT-4"]
    ]
    (folder / "cases.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    (folder / "rubric.md").write_text("Which output follows the instruction better?\n")
    text = '[dataset]\npath = "cases.jsonl"\ndata_policy = "permitted"\n'
    for model, (price_in, price_out) in PRICES.items():
        text += f'[judges.{model}]\nadapter = "openai"\nbase_url = "{server.origin}/v1"\nmodel = "{model}"\n'
        text += f"prices = {{ input = {price_in}, output = {price_out} }}\n"
    (folder / "assize.toml").write_text(f'{text}[metrics.better]\nrubric = "rubric.md"\n{metric}\n')
    return [row["label"] for row in rows]


def main(assize, checkout):
    print("| Judged by | Right, of 100 | Calls to ChatGPT | Calls to GPT-4 | Cost |\n|---|---|---|---|---|")
    with Recorded(checkout / "Dataset/LLMBar/Natural") as server, tempfile.TemporaryDirectory() as scratch:
        for way, (metric, *flags) in WAYS.items():
            folder = Path(scratch, way)
            folder.mkdir()
            labels = write_project(folder, server, metric)
            printed = subprocess.check_output([assize, "run", "--json", "--out", "run", *flags], cwd=folder)
            lanes = json.loads(printed)["lanes"]
            winners = [json.loads(line)["winner"] for line in (folder / "run/evidence.jsonl").read_bytes().splitlines()]
            right = sum(winner == label for winner, label in zip(winners, labels, strict=True))
            calls = [lanes.get(model, {}).get("calls", 0) for model in ("ChatGPT", "GPT-4")]
            cost = sum(lane["cost"] for lane in lanes.values())
            print(f"| {way} | {right} | {calls[0]} | {calls[1]} | {cost:.2f} |", flush=True)
        print(flush=True)
        trial = ["calibrate", "better", "--labels", "cases.jsonl", "--trial", "--judge", "GPT-4", "--judge", "ChatGPT"]
        subprocess.run([assize, *trial], cwd=Path(scratch, "GPT-4 alone"), check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
