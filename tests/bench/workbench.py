"""A project in which the features are timed, through the command or through the Python package."""

import json
import sys

from assize_tool import Assize, openai
from measuring import AT_ONCE
from rig import HERE, RUBRIC, expect

encode = json.JSONEncoder(ensure_ascii=False).encode


class Workbench:
    def __init__(self, rig, count):
        self.rig = rig
        self.count = count
        self.cases = rig.cases(count, sliced=True)
        self.assize = Assize(rig)
        self.folder = self.assize.folder
        self.usages = {}  # by title

    def clear(self):
        self.assize.forget()
        (self.folder / "rubric.md").write_text(RUBRIC)

    def file(self, name, shape):
        """The cases as `shape(number, row)` gives them, without those for which it gives None. It is written once."""
        path = self.rig.folder(f"files-{self.count}") / f"{name}.jsonl"
        if not path.exists():
            with self.cases.path.open("rb") as lines, path.open("w", encoding="utf-8") as file:
                rows = (shape(number, json.loads(line)) for number, line in enumerate(lines, 1))
                file.writelines(encode(row) + "\n" for row in rows if row)
        return str(path)

    def configure(self, metrics, judges=None, data=None, **dataset):
        tables = {"dataset": {"path": data or str(self.cases.path), "data_policy": "permitted", **dataset}}
        tables |= {f"judges.{name}": judge for name, judge in (judges or {}).items()}
        self.assize.write_project(tables | {f"metrics.{name}": metric for name, metric in metrics.items()})

    def configure_judged(self, provider, metric=None, **dataset):
        """One metric, `accuracy`, with three judges to choose from."""
        judges = {name: openai(provider, AT_ONCE) | {"model": name} for name in ("small", "medium", "large")}
        self.configure({"accuracy": {"judge": "small", "rubric": "rubric.md"} | (metric or {})}, judges, **dataset)

    def command(self, name, *operands, statuses=(0,), **options):
        words = ["calibrate", "--trial"] if name == "trial" else [name]
        for option, given in options.items():
            for value in given if isinstance(given, list) else [given]:
                words += [f"--{option}"] if value is True else [f"--{option}", value]
        return self.assize.command(*words, *operands, statuses=statuses)

    call = command

    def time(self, title, name, *operands, **options):
        """Gives the result's document."""
        self.usages[title], document = self.call(name, *operands, **options)
        return document

    def expect_passed(self, metric, passed, scored=None):
        expect("cases scored", metric["scored"], scored or self.count)
        expect("cases passed", round(metric["judge_pass_rate"] * metric["scored"]), passed)


class PythonWorkbench(Workbench):
    def call(self, name, *operands, statuses=(0,), **options):
        command = [sys.executable, HERE / "call.py", json.dumps([name, operands, options])]
        env = {
            "PYTHONPATH": str(HERE.parents[1] / "python"),
            "PYTHONPYCACHEPREFIX": str(self.rig.folder("compiled")),
            "ASSIZE_PROGRAM": str(self.assize.program),
        }
        usage, out = self.rig.time(command, self.folder, env)
        return usage, json.loads(out)
