"""Drives the built executable in a scratch project, as a user would."""

import json
import os
import re
import resource
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASSIZE_BUILD", SOURCE / "build/release")).resolve()
SANITIZED = bool(os.environ.get("ASSIZE_SANITIZE"))


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def within_a_gigabyte():
    """For preexec_fn: the limit of `ulimit -v`, with threads' stacks at their usual 8 MB."""
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_STACK, (2**23, 2**23))


def numbers(text):
    """The figures of a message, in order."""
    return [float(figure.replace(",", "")) for figure in re.findall(r"\b\d+(?:,\d{3})*(?:\.\d+)?\b", text)]


def assert_keeps(rows, earlier_rows):
    """Rows may have gained members since."""
    assert [{key: row[key] for key in then} for row, then in zip(rows, earlier_rows, strict=True)] == earlier_rows


def assert_names(message, *values):
    """The message holds each value whole, whatever words stand around it."""
    lacking = [value for value in values if not re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", message)]
    assert not lacking, f"{lacking} not in: {message}"


def case(name, **columns):
    return {"id": name, "input": f"Ticket {name}", "output": f"Reply to {name}", **columns}


def scored(name, score, **script):
    """A line of the fake judge's script."""
    return {"id": name, "reply": json.dumps({"rationale": f"Grounds for {name}", "score": score}), **script}


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    folder: Path | None = None

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def metric(self):
        return self.json["metrics"]["accuracy"]

    @property
    def lane(self):
        return self.json["lanes"]["main"]

    @property
    def rows(self):
        return jsonl(self.folder / "evidence.jsonl")

    @property
    def by_id(self):
        return {row["id"]: row for row in self.rows if row["metric"] == "accuracy"}


class Workspace:
    """The usual project has one metric, `accuracy`, on one judge, `main`."""

    def __init__(self, root):
        self.root = root
        self.program = BUILD / "bin/assize"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("JUDGE_", "ASSIZE_")) and not name.lower().endswith("_proxy")
        } | {"XDG_DATA_HOME": str(root / "xdg")}
        self.runs = 0

    def write(self, name, content):
        """Writes bytes, text, or a list as JSON Lines."""
        if isinstance(content, list):
            content = "".join(f"{json.dumps(row)}\n" for row in content)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, judge=None, cases=None, rubric="Is the reply accurate?\n", **tables):
        """`judge` defaults to the fake one. A keyword such as metrics__accuracy amends that table; None drops a key."""
        rubric_file = "rubric.toml" if "[[criteria]]" in rubric else "rubric.md"
        self.write(rubric_file, rubric)
        if cases is not None:
            self.write("cases.jsonl", cases)
        config = {
            "dataset": {"path": "cases.jsonl", "data_policy": "permitted"},
            "judges__main": judge or {"adapter": "fake"},
            "metrics__accuracy": {"judge": "main", "rubric": rubric_file},
        }
        text = ""
        for table in config | tables:
            keys = config.get(table, {}) | tables.get(table, {})
            text += f"[{table.replace('__', '.')}]\n"
            text += "".join(f"{key} = {toml(value)}\n" for key, value in keys.items() if value is not None)
        self.write("assize.toml", text)

    def scripted(self, lines, **settings):
        """A fake judge that follows `lines`."""
        self.write("replies.jsonl", lines)
        return {"adapter": "fake", "replies": "replies.jsonl", **settings}

    def start(self, *arguments, env=None, stdin=subprocess.DEVNULL, **options):
        command = [self.program, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.root, env=self.env | (env or {}), stdin=stdin, **options)

    def assize(self, *arguments, code=0, timeout=120, **options):
        """Runs a command and expects the exit status `code`; None accepts any."""
        with self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            finally:
                process.kill()
        outcome = Outcome(process.returncode, out.decode(), err.decode())
        assert code in (None, outcome.code), f"exit {outcome.code}\n{outcome.err[-2000:]}\n{outcome.out[-2000:]}"
        return outcome

    def run(self, *arguments, command="run", **options):
        """`run` or `verdict`, as JSON, into a new folder."""
        self.runs += 1
        folder = self.root / f"run{self.runs}"
        outcome = self.assize(command, *arguments, "--json", "--out", folder, **options)
        outcome.folder = folder
        return outcome

    def private_installation(self):
        """Switches to a copy of the executable and its plugins, and returns the copy's plugin folder."""
        prefix = self.root / "prefix"
        shutil.copytree(BUILD / "bin", prefix / "bin")
        self.program = prefix / "bin/assize"
        return shutil.copytree(BUILD / "lib/assize/plugins", prefix / "lib/assize/plugins")
