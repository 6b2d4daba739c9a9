"""`approve` asks for `depends` wherever the fingerprint may miss some of a command's code."""

import sys

import pytest
from gating import decide, release, worth

JUDGE = """import json, sys
for line in sys.stdin:
    print(json.dumps({"score": int("Parcels" in json.loads(line)["output"])}), flush=True)
"""
PYTHON = sys.executable
SIGN = ("approve", "accuracy", "--threshold", 0.5, "--approver", "owner", "--rationale", "Agrees with people")


def study(project, command, files, env=None, **settings):
    for name, text in ({"judge.py": JUDGE, "lib/grader.py": JUDGE} | files).items():
        project.write(name, text).chmod(0o755)
    judge = {"adapter": "command", "command": command, "persistent": True, "concurrency": 1, **settings}
    project.configure(judge, release(180))
    cells = [(1, "pass")] * 76 + [(0, "pass")] * 4 + [(1, "fail")] * 2 + [(0, "fail")] * 38
    project.write("labels.jsonl", [worth(f"s{i}", value, label=label) for i, (value, label) in enumerate(cells)])
    project.assize("calibrate", "accuracy", "--labels", "labels.jsonl", env=env)


def shell(script):
    return ["sh", "run.sh"], {"run.sh": script}, None


def python(source, env=None):
    return [PYTHON, "main.py"], {"main.py": source}, env


@pytest.mark.parametrize(
    ("command", "files", "env"),
    [
        shell(f"{PYTHON} -m judge"),
        shell(f"cd lib && {PYTHON} grader.py"),
        shell(f"echo $(make -v) >&2; {PYTHON} judge.py"),
        shell(f"PYTHONPATH=lib {PYTHON} judge.py"),
        shell(f"""echo "it's on" >&2; {PYTHON} -m grader; echo "that's it" >&2; {PYTHON} judge.py"""),
        shell(f"exec '{PYTHON}' ./judge.py"),
        (["./run"], {"run": f"#!/bin/sh\n{PYTHON} -m judge"}, None),
        (["sh", "-c", f"{PYTHON} -m grader || {PYTHON} judge.py"], {}, None),
        (["env", "PYTHONPATH=lib", PYTHON, "main.py"], {"main.py": "import grader"}, None),
        ([PYTHON, "-c", "import sys, empty; sys.path.append('lib'); import grader"], {"empty.py": ""}, None),
        (
            [PYTHON, "main.py"],
            {"main.py": "import a", "a.py": "import site\nsite.addsitedir('lib')\nimport grader"},
            None,
        ),
        python("import os, grader", {"PYTHONPATH": "lib"}),
        python("from grader import json", {"PYTHONPATH": "/absent:lib"}),
        python("import sys\nsys.path.insert(0, 'lib')\nimport grader"),
        python("from sys import path\npath.append('lib')\nimport grader"),
        python("import importlib\nimportlib.import_module('judge')"),
        python("exec(open('judge.py').read())"),
        python("import subprocess, sys\nsubprocess.run([sys.executable, '-m', 'judge'])"),
        python("import os, sys\nos.execv(sys.executable, [sys.executable, 'judge.py'])"),
    ],
)
def test_a_command_that_may_run_other_code_needs_depends(project, command, files, env):
    study(project, command, files, env)
    assert "depends" in project.assize(*SIGN, env=env, code=1).err

    config = (project.root / "assize.toml").read_text()
    project.write("assize.toml", config.replace("[judges.main]\n", "[judges.main]\ndepends = []\n"))
    project.assize(*SIGN, env=env)


@pytest.mark.parametrize(
    ("command", "files", "env"),
    [
        ([PYTHON, "-S", "-m", "judge"], {}, None),
        ([PYTHON, "-c", "import judge"], {}, None),
        (["./run"], {"run": f"#!{PYTHON}\nimport judge"}, None),
        python("import os.path, subprocess, importlib.metadata\nfrom lib import grader"),
        python("import judge", {"PYTHONPATH": ".:lib:"}),
        shell(f'#!/bin/sh\n# starts it; no more\nset -e\nexec {PYTHON} judge.py "$@" 2>&1'),
        shell(
            """while read -r line; do\n  if echo "$line" | grep -q '"output": *"Parcels'; then echo '{"score": 1}'\n"""
            """  else echo '{"score": 0}'; fi\ndone"""
        ),
    ],
)
def test_a_command_whose_code_is_all_found_needs_nothing(project, command, files, env):
    study(project, command, files, env)
    project.assize(*SIGN, env=env)


@pytest.mark.parametrize(
    ("source", "code"),
    [("require('./lib.js')", 0), ("require('child_process')", 1), ("require('./' + name)", 1), ("import(name)", 1)],
)
def test_javascript_needs_depends_only_if_it_computes_what_it_loads(project, source, code):
    files = {"tools/node": f"#!{PYTHON}\n{JUDGE}", "judge.js": source, "lib.js": ""}
    env = {"PATH": f"{project.root}/tools"}
    study(project, ["node", "judge.js"], files, env)
    project.assize(*SIGN, env=env, code=code)


@pytest.mark.parametrize(("source", "code"), [("export const one = 1", 0), ("import 'child_process'", 1)])
def test_an_imported_typescript_file_is_read_as_code(project, source, code):
    files = {"tools/node": f"#!{PYTHON}\n{JUDGE}", "judge.js": "import './lib.ts'", "lib.ts": source}
    env = {"PATH": f"{project.root}/tools"}
    study(project, ["node", "judge.js"], files, env)
    project.assize(*SIGN, env=env, code=code)


def test_an_edit_to_a_listed_file_is_noticed_and_its_scores_go_with_it(project):
    study(project, *shell(f"{PYTHON} -m judge"), depends=["judge.py"])
    project.assize(*SIGN)
    project.write("cases.jsonl", release(40))
    project.write("judge.py", JUDGE.replace('"Parcels"', '""'))
    assert decide(project, code=3).metric["reasons"] == ["stale"]
    project.write("judge.py", JUDGE)
    assert decide(project, code=1).metric["mean"] == pytest.approx(0.2)
