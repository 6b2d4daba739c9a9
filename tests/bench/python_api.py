"""Each call from Python beside its command. Python's CPU includes the interpreter's start, and the command."""

import json
import shutil
import statistics
import sys

import table
from assize_tool import Assize, openai
from measuring import AT_ONCE
from rig import HERE, expect
from table import duration

sys.path.append(str(HERE.parent / "support"))
from environments import python_with  # noqa: E402

TARGET, TARGET_CASES = 1.5, 10_000
SIGNED = {"approver": "bench", "rationale": "Timing"}


class Sides:
    def __init__(self, rig, size):
        self.assize, self.rounds = Assize(rig), size.rounds
        self.python = python_with("python", HERE.parent / "python/requirements.txt")
        self.env = {
            "ASSIZE_PROGRAM": str(self.assize.program),
            "PYTHONPATH": str(HERE.parents[1] / "python"),
            "PYTHONPYCACHEPREFIX": str(rig.scratch / "compiled"),
        }
        self.call("assize.grade('{}', check='json')", "none", "")  # pip would have compiled the modules

    def call(self, call, form, file):
        words = [self.python, HERE / "python_caller.py", form, file, call]
        usage, out = self.assize.rig.time(words, self.assize.folder, self.env)
        document, loading = json.loads(out)
        return usage.cpu - loading, document

    def compare(self, title, cases, words, call, figure, form="none", before=lambda: None, target=None):
        """They take turns, and must agree on a `figure` of their result."""
        commands, calls = [], []
        for _ in range(self.rounds):
            before()
            usage, wanted = self.assize.command(*words)
            before()
            cpu, document = self.call(call, form, cases.path if cases else "")
            expect(f"the result of {call}", figure(document), figure(wanted))
            commands.append(usage.cpu)
            calls.append(cpu)
        command, python = statistics.median(commands), statistics.median(calls)
        remark = f" (target {target}×), {table.met(python <= target * command)}" if target else ""
        count = f"{cases.count if cases else 1:,}"
        table.row(title, count, duration(command), duration(python), f"{python / command:.2f}×{remark}")


def tally(verdict):
    metric = verdict["metrics"]["accuracy"]
    return verdict["dataset"]["digest"], metric["scored"], metric["mean"]


def runs(sides, cases, provider):
    sides.assize.configure(openai(provider, AT_ONCE), cases)

    def forget():
        shutil.rmtree(sides.assize.folder / ".assize", ignore_errors=True)

    target = TARGET if cases.count >= TARGET_CASES else None
    for form, title in ("list", "`run`, a list"), ("frame", "`run`, a DataFrame"):
        sides.compare(title, cases, ["run"], "assize.run(cases)", tally, form, forget, target)
        provider.expect_requests(title, 2 * sides.rounds * cases.count)


def other_calls(sides, cases):
    def compare(words, call, figure, form="none"):
        sides.compare(f"`{words[0]}`" + ", a list" * (form == "list"), cases, words, f"assize.{call}", figure, form)

    words = ["calibrate", "accuracy", "--labels", cases.path]
    compare(words, "calibrate('accuracy', cases)", lambda study: (study["tp"], study["tn"]), "list")
    words = ["approve", "accuracy", "--threshold=0.5", *(f"--{name}={text}" for name, text in SIGNED.items())]
    compare(words, f"approve('accuracy', cases=cases, threshold=0.5, **{SIGNED})", lambda one: one["terms"], "list")
    for out in ("old", "new"):
        sides.assize.command("run", "--out", out)
    compare(["verdict", "new"], "verdict('new')", tally)
    for name in ("compare", "rank", "trend"):
        compare([name, "old", "new"], f"{name}('old', 'new')", lambda document: document["metrics"])


def python(rig, size):
    table.start("From Python", "Call", "Cases", "The command's CPU", "Python's CPU", "Ratio")
    sides = Sides(rig, size)
    sides.assize.forget()
    usual = rig.cases(max(size.large // 10, size.small))
    with rig.provider(sides.assize.messages) as provider:
        for cases in (rig.cases(size.large), usual):
            runs(sides, cases, provider)
        other_calls(sides, usual)
        words, call = ["grade", "--output=Hello", "--metric=accuracy"], "assize.grade('Hello', metric='accuracy')"
        sides.compare("`grade`", None, words, call, lambda grade: grade["value"])
