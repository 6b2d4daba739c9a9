"""Other tools under the stopwatch. Each grades outputs that already exist, with one call a case."""

import json
import shutil
import subprocess
from pathlib import Path

from rig import HERE, MODEL, RATIONALE, RUBRIC, BenchError, expect

TELEMETRY_OFF = {
    "DO_NOT_TRACK": "1",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
}


def require_loopback_alone():
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    if [link["ifname"] for link in links if link] != ["lo"]:
        raise BenchError("other tools run only in a network namespace with loopback alone. Use scripts/bench.")


def rows_of(path):
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


class Peer:
    has_store = True

    def __init__(self, rig, installed: Path):
        require_loopback_alone()
        self.rig = rig
        self.installed = installed
        self.folder = rig.folder(self.name)
        self.store = self.folder / "store"

    def forget(self):
        shutil.rmtree(self.store, ignore_errors=True)

    def time(self, command, provider, **env):
        if provider:
            env |= {"OPENAI_BASE_URL": provider.url, "OPENAI_API_KEY": "unused"}
        return self.rig.time(command, self.folder, env | TELEMETRY_OFF)

    def expect_scores(self, scores, cases):
        expect(f"cases that {self.name} scored", len(scores), cases.count)
        expect(f"cases that {self.name} passed", sum(scores), cases.passing)


class NodePeer(Peer):
    @property
    def version(self):
        return json.loads((self.installed / "node/node_modules" / self.name / "package.json").read_bytes())["version"]


def chose(choice):
    call = {"name": "select_choice", "arguments": json.dumps({"reasons": RATIONALE, "choice": choice})}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "type": "function", "function": call}]}


class Autoevals(NodePeer):
    """The library alone, from a script that writes no report."""

    name = "autoevals"
    has_store = False
    messages = (chose("Y"), chose("N"))

    def __init__(self, rig, installed):
        super().__init__(rig, installed)
        (self.folder / "node_modules").symlink_to(installed / "node/node_modules")
        shutil.copy(HERE / "peers/autoevals.mjs", self.folder)

    def judge(self, cases, provider, concurrency):
        usage, out = self.time(["node", "autoevals.mjs", cases.path, MODEL, RUBRIC, concurrency], provider)
        self.expect_scores(json.loads(out), cases)
        return usage


class Promptfoo(NodePeer):
    """As its troubleshooting page advises for large runs: no table, and results as JSON Lines."""

    name = "promptfoo"
    messages = tuple(
        {"role": "assistant", "content": json.dumps({"reason": RATIONALE, "pass": passed, "score": int(passed)})}
        for passed in (True, False)
    )

    def evaluate(self, cases, columns, default_test, *options, provider=None):
        """Gives the Usage and the rows of results. `cases` is a file, of which `columns` become variables."""
        with cases.open("rb") as lines, (self.folder / "tests.jsonl").open("w") as tests:
            for case in map(json.loads, lines):
                print(json.dumps({"vars": {column: case[column] for column in columns}}), file=tests)
        config = {
            "prompts": ["{{output}}"],
            "providers": ["echo"],
            "defaultTest": default_test,
            "tests": "file://tests.jsonl",
        }
        (self.folder / "promptfooconfig.json").write_text(json.dumps(config))
        results = self.folder / "results.jsonl"
        results.unlink(missing_ok=True)
        program = self.installed / "node/node_modules/.bin/promptfoo"
        usage, _ = self.time(
            [program, "eval", "--no-table", "--no-progress-bar", "--output", results, *options],
            provider,
            PROMPTFOO_CACHE_PATH=str(self.store),
            PROMPTFOO_FAILED_TEST_EXIT_CODE="0",
            PROMPTFOO_PASS_RATE_THRESHOLD="0",
            NODE_OPTIONS="--max-old-space-size=16384",
        )
        return usage, rows_of(results)

    def judge(self, cases, provider, concurrency):
        test = {
            "options": {"provider": f"openai:chat:{MODEL}"},
            "assert": [{"type": "llm-rubric", "value": RUBRIC + " The question: {{input}}"}],
        }
        options = ["--max-concurrency", concurrency]
        usage, rows = self.evaluate(cases.path, ("input", "output"), test, *options, provider=provider)
        self.expect_scores([row["score"] for row in rows], cases)
        return usage


class PythonPeer(Peer):
    @property
    def version(self):
        (record,) = self.installed.glob(f"python/lib/*/site-packages/{self.package}-*.dist-info")
        return record.stem.split("-")[1]

    def script(self, name, cases, provider, concurrency, **env):
        command = [self.installed / "python/bin/python", HERE / "peers" / name, cases.path, MODEL, RUBRIC, concurrency]
        usage, out = self.time(command, provider, **env)
        return usage, json.loads(out)


class Deepeval(PythonPeer):
    """The library alone, from a script that writes no report."""

    name = package = "deepeval"
    has_store = False
    messages = tuple(
        {"role": "assistant", "content": json.dumps({"reason": RATIONALE, "score": score})} for score in (1, 0)
    )

    def judge(self, cases, provider, concurrency):
        usage, scores = self.script("deepeval_measure.py", cases, provider, concurrency)
        self.expect_scores(scores, cases)
        return usage


class Inspect(PythonPeer):
    name = "Inspect"
    package = "inspect_ai"
    messages = tuple({"role": "assistant", "content": f"{RATIONALE}\n\nGRADE: {grade}"} for grade in "CI")

    def judge(self, cases, provider, concurrency):
        usage, result = self.script("inspect_task.py", cases, provider, concurrency, INSPECT_CACHE_DIR=str(self.store))
        expect("cases that Inspect scored", result["scored"], cases.count)
        expect("cases that Inspect passed", round(result["accuracy"] * cases.count), cases.passing)
        return usage


PEERS = (Promptfoo, Inspect, Deepeval, Autoevals)
