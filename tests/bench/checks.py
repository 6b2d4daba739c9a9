"""Built-in checks beside promptfoo's same assertions. Both must give each case the result that it was made to have."""

import json
import random
import shutil
from dataclasses import dataclass

import table
from assize_tool import Assize
from measuring import typical
from peer_tools import rows_of
from rig import WORDS, expect
from table import duration, megabytes

SCHEMA = {
    "type": "object",
    "required": ["status", "total", "reply"],
    "properties": {"status": {"enum": ["open", "closed"]}, "total": {"type": "number"}, "reply": {"type": "string"}},
    "additionalProperties": False,
}
CARD = r"\d{4}-\d{4}-\d{4}-\d{4}"
MOST_WORDS = 100
TARGET = 50


@dataclass(frozen=True)
class Check:
    ours: dict
    theirs: dict
    fails_every: int  # so many cases


CHECKS = {
    "fits": Check({"check": "json", "schema": "schema.json"}, {"type": "is-json", "value": SCHEMA}, 5),
    "signed": Check(
        {"check": "contains", "text": "kind regards", "ignore_case": True},
        {"type": "icontains", "value": "kind regards"},
        7,
    ),
    "no_card": Check({"check": "regex", "pattern": CARD, "negate": True}, {"type": "not-regex", "value": CARD}, 11),
    "brief": Check({"check": "words", "max": MOST_WORDS}, {"type": "word-count", "value": {"max": MOST_WORDS}}, 13),
    "same": Check({"check": "equals"}, {"type": "equals", "value": "{{reference}}"}, 17),
}


def failed_checks(number):
    return {name for name, check in CHECKS.items() if number % check.fails_every == 0}


def write_cases(path, count):
    """Each output is a JSON reply of about 500 characters."""
    chance = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, count + 1):
            failed = failed_checks(number)
            words = chance.choices(WORDS, k=MOST_WORDS if "brief" in failed else 70)
            words += ["4111-1111-1111-1111"] * ("no_card" in failed) + ["Kind regards"] * ("signed" not in failed)
            reply = {"status": "open", "total": "n/a" if "fits" in failed else number, "reply": " ".join(words)}
            output = json.dumps(reply, ensure_ascii=False)
            reference = output.replace("open", "closed") if "same" in failed else output
            case = {"id": str(number), "input": f"Ticket {number}", "output": output, "reference": reference}
            print(json.dumps(case, ensure_ascii=False), file=file)


def expect_results(tool, results, count):
    """`results` gives a case's number, a check's name and whether it passed."""
    right = {(number, name) for number, name, passed in results if passed == (name not in failed_checks(number))}
    expect(f"right results from {tool}", len(right), count * len(CHECKS))


def by_assize(assize, cases, count):
    (assize.folder / "schema.json").write_text(json.dumps(SCHEMA))
    metrics = {f"metrics.{name}": check.ours for name, check in CHECKS.items()}
    assize.write_project({"dataset": {"path": str(cases), "data_policy": "permitted"}, **metrics})
    shutil.rmtree(assize.folder / "run", ignore_errors=True)
    usage, _ = assize.command("run", "--out", "run")
    rows = rows_of(assize.folder / "run/evidence.jsonl")
    expect_results("Assize", ((int(row["id"]), row["metric"], row["value"] == 1) for row in rows), count)
    return usage


def by_promptfoo(promptfoo, cases, count):
    assertions = [check.theirs | {"metric": name} for name, check in CHECKS.items()]
    usage, rows = promptfoo.evaluate(cases, ("id", "output", "reference"), {"assert": assertions}, "--no-cache")
    results = (
        (int(row["vars"]["id"]), part["assertion"]["metric"], part["pass"])
        for row in rows
        for part in row["gradingResult"]["componentResults"]
    )
    expect_results("promptfoo", results, count)
    return usage


def checks(rig, size, promptfoo):
    count, cases = size.large, rig.scratch / "replies.jsonl"
    write_cases(cases, count)
    assize = Assize(rig)
    ours = typical(lambda: by_assize(assize, cases, count), size)

    def row(tool, usage, remark=""):
        cells = duration(usage.wall), duration(usage.cpu / count), megabytes(usage.memory)
        table.row(f"{tool.name} {tool.version}", f"{count:,}", *cells, remark)

    table.start(f"Checks, {len(CHECKS)} a case", "Tool", "Cases", "Wall", "CPU a case", "Memory", "")
    row(assize, ours)
    if promptfoo:
        theirs = by_promptfoo(promptfoo, cases, count)
        row(promptfoo, theirs, f"CPU: {table.ratio(theirs.cpu, ours.cpu, TARGET)}")
