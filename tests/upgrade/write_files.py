"""Makes written.tar.xz: projects with all that version 0.1.0 (commit 213c3a5) stored for them, and its manual.

PYTHONPATH=tests/support python3 tests/upgrade/write_files.py OLD_PREFIX OLD_SOURCE
"""

import json
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from gating import approve
from provider import Provider, Reply, completion
from sdk import shell
from workspace import Workspace

GOOD, BAD = "It ships on Monday.", "It ships on some day or other."
CRITERIA = '[[criteria]]\nname = "Exact"\ndescription = "It names the day."\nscale = [1, 5]\n'
SCRIPT = """import json, sys

for line in sys.stdin:
    case = json.loads(line)
    print(json.dumps({"rationale": "Looked for the day", "score": int("Monday" in case["output"])}), flush=True)
"""


def single(name, good):
    return {"id": name, "model": "bot-1", "input": f"Ticket {name}", "output": GOOD if good else BAD}


def conversation(name, good):
    turns = [{"role": "system", "content": "Be exact."}, {"role": "user", "content": f"Ticket {name}"}]
    return single(name, good) | {"input": turns, "context": ["Orders ship weekly.", "Küche: 5 €"], "reference": "Soon"}


def pair(name, good):
    a, b = (GOOD, BAD) if good else (BAD, GOOD)
    return {"id": name, "input": f"Ticket {name}", "context": GOOD, "output_a": a, "output_b": b}


def answer(asked):
    good = GOOD in json.dumps(asked.body["messages"])
    if asked.path.endswith("/chat/completions"):
        return completion(json.dumps({"criteria": {"Exact": {"rationale": "Read it", "score": 5 if good else 1}}}))
    content = [{"type": "text", "text": json.dumps({"rationale": "Read it", "score": int(good)})}]
    return Reply({"type": "message", "model": "judge-1", "content": content, "stop_reason": "end_turn"})


def install_signed_plugin(project, prefix, source):
    library = project.root / "assize-my-judge.so"
    starter = source / "plugins/custom/c/plugin.c"
    shell("cc", "-Os", "-s", "-shared", "-fPIC", f"-I{prefix}/include", starter, "-o", library)
    shell("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", project.root / "key")
    project.write("allowed_signers", f"platform-team {(project.root / 'key.pub').read_text()}")
    project.assize("plugin", "pack", library, "--key", "key", "--out", "my-judge.bundle")
    for name in (library.name, "key", "key.pub"):
        (project.root / name).unlink()
    project.assize("plugin", "install", "my-judge.bundle", "--signers", "allowed_signers")


def gate_and_run(project, make):
    words = ("a", "b") if make is pair else ("pass", "fail")
    project.write("labels.jsonl", [make(f"s{i}", i < 40) | {"label": words[i >= 40]} for i in range(60)])
    project.write("cases.jsonl", [make(f"r{i}", i < 57) for i in range(60)])
    project.assize("calibrate", "accuracy", "--labels", "labels.jsonl", "--out", "study.html")
    approve(project, "--threshold", 0.7)
    project.assize("run", "--allow-synthetic", "--out", "run")
    for number in (1, 2):
        project.assize("run", "--allow-synthetic", "--shard", f"{number}/2", "--out", f"shard-{number}")
    for name in ("sample.jsonl", "sample.csv"):
        project.assize("sample", "--size", 60, "--out", name)
    shutil.rmtree(project.root / "xdg", ignore_errors=True)
    for page in project.root.rglob("*.html"):
        page.unlink()


def write_projects(top, prefix, source, provider):
    command = {"adapter": "command", "command": ["python3", "judge.py"], "persistent": True}
    for name, make, judge, settings in (
        ("command", single, command, {}),
        ("pairs", pair, None, {}),
        ("openai", conversation, provider.judge(), {"rubric": CRITERIA}),
        ("anthropic", single, provider.judge(adapter="anthropic", base_url=provider.origin), {}),
        ("bundle", single, {"adapter": "my-judge", "max_words": 4}, {"metrics__accuracy": {"pass_score": 0.9}}),
    ):
        project = Workspace(top / name)
        project.program = prefix / "bin/assize"
        project.configure(judge, **settings)
        if name == "command":
            project.write("judge.py", SCRIPT)
        if name == "bundle":
            install_signed_plugin(project, prefix, source)
        gate_and_run(project, make)


def without_owner(entry):
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main(prefix, source):
    with tempfile.TemporaryDirectory() as folder, Provider(answer) as provider:
        top = Path(folder)
        write_projects(top, prefix, source, provider)
        (top / "manual").mkdir()
        for page in (source / "README.md", *source.glob("docs/*.md")):
            if "```sh\n" in page.read_text():
                shutil.copy(page, top / "manual")
        with tarfile.open(Path(__file__).with_name("written.tar.xz"), "w:xz") as archive:
            for part in sorted(top.iterdir()):
                archive.add(part, part.name, filter=without_owner)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
