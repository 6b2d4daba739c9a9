"""Assize under the stopwatch, with its defaults: the store and every report are included."""

import json
import shutil
import sys

from rig import HERE, MODEL, RATIONALE, RUBRIC, expect


def said(reply):
    return {"role": "assistant", "content": json.dumps(reply)}


PASSED, FAILED = ({"rationale": RATIONALE, "score": score} for score in (1, 0))
FAKE = {"adapter": "fake"}
ONE_SHOT = {"adapter": "command", "command": [sys.executable, "-I", str(HERE / "judge.py"), RATIONALE]}
PERSISTENT = ONE_SHOT | {"persistent": True}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def openai(provider, concurrency):
    trust = {"ca_file": str(provider.pem)} if provider.pem else {}
    return {"adapter": "openai", "base_url": provider.url, "model": MODEL, "concurrency": concurrency, **trust}


class Assize:
    name = "Assize"
    has_store = True
    messages = (said(PASSED), said(FAILED))
    pair_messages = (said({"a": PASSED, "b": PASSED}),) * 2

    def __init__(self, rig, launcher=()):
        self.rig = rig
        self.launcher = launcher
        self.folder = rig.folder("assize")
        self.program = rig.build / "bin/assize"
        self.version = rig.time([self.program, "--version"], self.folder)[1].split()[-1]

    def forget(self):
        shutil.rmtree(self.folder)
        self.folder.mkdir()

    def configure(self, judge, cases, **metric):
        slices = {"slices": ["tier", "language"]} if cases.sliced else {}
        tables = {
            "dataset": {"path": str(cases.path), "data_policy": "permitted", **slices},
            "judges.main": judge,
            "metrics.accuracy": {"judge": "main", "rubric": "rubric.md", **metric},
        }
        (self.folder / "rubric.md").write_text(RUBRIC)
        self.write_project(tables)

    def write_project(self, tables):
        with (self.folder / "assize.toml").open("w", encoding="utf-8") as file:
            for table, keys in tables.items():
                print(f"[{table}]", file=file)
                file.writelines(f"{key} = {toml(value)}\n" for key, value in keys.items())

    def command(self, *arguments, statuses=(0,)):
        usage, out = self.rig.time([*self.launcher, self.program, *arguments, "--json"], self.folder, statuses=statuses)
        return usage, json.loads(out)

    def approve(self, *terms):
        return self.command("approve", "accuracy", "--approver", "bench", "--rationale", "Timing", *terms)

    def run(self, judge, cases, out="run"):
        self.configure(judge, cases)
        shutil.rmtree(self.folder / out, ignore_errors=True)
        usage, verdict = self.command("run", "--out", out)
        metric = verdict["metrics"]["accuracy"]
        expect("cases that Assize scored", metric["scored"], cases.count)
        if judge != FAKE and not cases.pairs:
            expect("cases that Assize passed", round(metric["judge_pass_rate"] * cases.count), cases.passing)
        return usage

    def judge(self, cases, provider, concurrency):
        return self.run(openai(provider, concurrency), cases)
