import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from waiting import wait_for
from workspace import case, jsonl

PRELUDE = """\
import json, os, subprocess, sys, time
def say(score, **more): print(json.dumps({"score": score, **more}), flush=True)
def cases():
    for line in sys.stdin:
        yield int(json.loads(line)["example_id"])
"""


def python(project, source, **settings):
    project.write("judge.py", PRELUDE + textwrap.dedent(source))
    return {"adapter": "command", "command": [sys.executable, "-S", "judge.py"], **settings}


def shell(script, **settings):
    return {"adapter": "command", "command": ["sh", "-c", script], **settings}


def only_row(project, judge, code=0, **columns):
    project.configure(judge, [case("1", **columns)], judging={"max_input_chars": 5_000_000})
    return project.run(code=code).rows[0]


def persistently(project, source, count=5, **settings):
    """The rows of cases 0, 1, ..., which one child at a time is asked about."""
    judge = python(project, source, **{"persistent": True, "concurrency": 1} | settings)
    project.configure(judge, [case(str(number)) for number in range(count)])
    return project.run(code=None).rows


def values(rows):
    return [row.get("value") for row in rows]


def is_gone(pid):
    try:
        return Path(f"/proc/{int(pid)}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_the_request_is_one_line_with_the_case_and_no_label(project):
    judge = shell("""cat >> seen; echo '{"score": 1}'""")
    text = 'two\nlines, "quoted" \0 \u2028 é'
    only_row(project, judge, input=[{"role": "user"}], output=text, context=["a", "b"], label="pass", model="m")
    expected = {"example_id": "1", "metric": "accuracy", "input": [{"role": "user"}], "output": text}
    expected |= {"reference": None, "context": ["a", "b"], "rubric": "Is the reply accurate?\n"}
    assert jsonl(project.root / "seen") == [expected]


def test_a_pair_is_asked_in_both_orders(project):
    source = """
        pair = json.load(sys.stdin)
        assert "output" not in pair
        print(json.dumps({side: {"score": int(pair["output_" + side] == "good")} for side in "ab"}, indent=2))
    """
    project.configure(python(project, source), [{"input": "q", "output_a": "bad", "output_b": "good"}])
    run = project.run()
    assert (run.rows[0]["winner"], run.rows[0]["warnings"], run.lane["calls"]) == ("b", [], 2)


def test_no_shell_reads_the_arguments_and_the_input_may_go_unread(project):
    judge = {"adapter": "command", "command": ["echo", '{"score": 1, "rationale": "$HOME; *"}']}
    assert only_row(project, judge, output="word " * 100_000)["rationale"] == "$HOME; *"


def test_children_inherit_no_descriptor_and_no_signal_setting(project):
    report = """echo "{\\"score\\": 1, \\"rationale\\": \\"$(echo $(ls /proc/self/fd))\\"}" """
    project.configure(shell(report), [case(str(number)) for number in range(40)])
    assert {row["rationale"] for row in project.run().rows} == {"0 1 2 3"}  # the last is the listing's own

    script = r"s/^Sig\(Blk\|Ign\):\s*\(.*\)/\2/w /dev/stderr"
    row = only_row(project, {"adapter": "command", "command": ["sed", "-n", script, "/proc/self/status", "absent"]}, 3)
    masks = [int(word, 16) for word in row["reason"].split() if len(word) == 16]
    assert [mask & 0x7FFFFFFF for mask in masks] == [0, 0]  # the higher bits are the C library's


def test_all_three_pipes_move_together(project):
    source = """
        sys.stderr.write("x" * 300_000)
        print(" " * 300_000, flush=True)
        say(len(json.load(sys.stdin)["output"]) / 1_000_000)
    """
    assert only_row(project, python(project, source), output="y" * 500_000)["value"] == 0.5


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["sh", "-c", """echo '{"score": 1}'; seq 99999 >&2; echo last words >&2; exit 7"""], "99999\nlast words"),
        (["sh", "-c", "exit 7"], "7"),
        (["sh", "-c", "kill -TERM $$"], "15"),
        (["./absent"], "./absent"),
        (["python3 judge.py"], "python3 judge.py"),
        (["yes"], "8 MB"),
    ],
)
def test_a_failure_is_explained_and_not_tried_again(project, command, said):
    project.configure({"adapter": "command", "command": command}, [case("1")])
    run = project.run(code=3)
    assert (run.rows[0]["status"], run.lane["calls"]) == ("provider_error", 1)
    assert said in run.rows[0]["reason"]


def test_no_command_skips_the_lane(project):
    project.configure({"adapter": "command"}, [case("1")])
    assert project.run(code=3).lane["status"] == "skipped"


@pytest.mark.parametrize(
    ("ending", "status"), [("wait", "timeout"), ("""echo '{"score": 1}'""", "ok"), ("exit 1", "provider_error")]
)
def test_a_straggler_that_holds_the_pipe_ends_with_its_call(project, ending, status):
    # The second case looks for the first one's straggler, while the worker still lives.
    script = f"""
        if [ ! -e pid ]; then sleep 60 & echo $! > pid; {ending}; exit; fi
        while grep -qs '^State:.[^Z]' /proc/$(cat pid)/status; do sleep 0.01; done
        echo '{{"score": 1}}'
    """
    project.configure(shell(script, concurrency=1, timeout_seconds=1), [case("1"), case("2")])
    assert [row["status"] for row in project.run().rows] == [status, "ok"]


def test_a_reply_may_pass_through_a_helper(project):
    script = """exec > >(sleep 0.2; cat); echo '{"score": 1}'"""
    assert only_row(project, {"adapter": "command", "command": ["bash", "-c", script]})["value"] == 1


def test_an_interrupt_ends_the_command(project):
    project.configure(shell("echo $$ > new; mv new pid; sleep 60"), [case("1")])
    with project.start("run", stderr=subprocess.DEVNULL) as process:
        wait_for((project.root / "pid").exists, seconds=10)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
    wait_for(lambda: is_gone((project.root / "pid").read_text()), seconds=10)


def test_the_fingerprint_covers_the_named_files_but_not_persistence(project):
    def fingerprint(source="for n in cases(): say(1)", library="", **settings):
        project.write("library.py", library)
        project.configure(python(project, source, depends=["library.py"], **settings), [case("1")])
        return project.run().metric["fingerprint"]

    first = fingerprint()
    assert fingerprint(persistent=True) == first
    assert len({first, fingerprint(library="changed"), fingerprint("for n in cases(): say(0)")}) == 3


def test_persistent_children_are_few_and_get_to_tidy_up(project):
    source = """
        for n in cases(): say(n / 100, rationale=str(os.getpid()))
        open(f"{os.getpid()}.done", "w")
    """
    rows = persistently(project, source, 100, concurrency=3)
    assert values(rows) == [n / 100 for n in range(100)]
    children = {row["rationale"] for row in rows}
    assert len(children) <= 3
    assert {path.stem for path in project.root.glob("*.done")} == children


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [
        ("sys.exit('out of memory')", "provider_error", "out of memory"),
        ("sys.exit(0)", "provider_error", "0"),
        ("time.sleep(1.2)", "timeout", "flush"),
        ("print('x' * 9_000_000, end='')", "provider_error", "8 MB"),
    ],
)
def test_a_persistent_child_that_fails_costs_one_case(project, fault, status, said):
    rows = persistently(project, f"for n in cases():\n  if n == 2: {fault}\n  say(n / 10)", timeout_seconds=1)
    assert values(rows) == [0, 0.1, None, 0.3, 0.4]
    assert rows[2]["status"] == status
    assert said in rows[2]["reason"]


@pytest.mark.parametrize(
    "source",
    [
        "for n in cases(): say(n / 10); break",
        "for n in cases(): say(n / 10); time.sleep(0.05); break",
        "for n in cases(): print(json.dumps({'score': n / 10}), end=''); break",
        "for count, n in enumerate(cases()): say(n / 10) if count < 2 else sys.exit()",
        "say(1)\nfor n in cases(): say(n / 10)",
        "for n in cases(): print(flush=True); time.sleep(0.02); say(n / 10)",
        "for n in cases(): say(1, example_id=str(n - 1)); time.sleep(0.02); say(n / 10, example_id=str(n))",
    ],
)
def test_clean_exits_and_lines_that_are_no_answer_cost_nothing(project, source):
    assert values(persistently(project, source)) == [0, 0.1, 0.2, 0.3, 0.4]


@pytest.mark.parametrize(
    "extra",
    [
        "say(1)",
        "time.sleep(0.05); say(1)",
        "time.sleep(0.05); print('{\"score\": 1}', end='', flush=True)",
        "print('{\"score\": 1}')",  # stays in the buffer until the next reply
    ],
)
def test_an_extra_line_never_scores_another_case(project, extra):
    rows = persistently(project, f"for n in cases():\n  say(n / 10)\n  if n == 1: {extra}", 6)
    assert all(value in (n / 10, None) for n, value in enumerate(values(rows)))
    assert values(rows).count(None) <= 1


def test_a_persistent_shell_loop_takes_long_cases(project):
    judge = shell("""while read -r line; do echo "{\\"score\\": 1, \\"rationale\\": \\"${#line}\\"}"; done""")
    project.configure(judge | {"persistent": True, "concurrency": 1}, [case(n, output="x" * 40_000) for n in "12"])
    assert [int(row["rationale"]) > 40_000 for row in project.run().rows] == [True, True]


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("if n == 1: print('thinking', flush=True)\n  time.sleep(0.1); say(n / 10)", [0, None, 0.2, 0.3]),
        ("if n: say(1)\n  time.sleep(0.1); say(n / 10, example_id=str(n))", [0, 0.1, 0.2, 0.3]),
    ],
)
def test_a_child_that_reads_while_it_works_stays_in_step(project, work, expected):
    source = f"import threading\ndef work(n):\n  {work}\n"
    source += "for n in cases(): threading.Thread(target=work, args=[n]).start()"
    assert values(persistently(project, source, 4)) == expected


def test_a_program_that_has_written_a_stray_verdict_gets_a_copy_a_case(project):
    source = "for n in cases(): say(n / 10, rationale=str(os.getpid())); time.sleep(0.1); say(1)"
    rows = persistently(project, source, 4)
    assert (values(rows), len({row["rationale"] for row in rows})) == ([0, 0.1, 0.2, 0.3], 4)


def test_the_end_of_standard_error_holds_no_half_of_a_key(project):
    project.env["SOME_KEY"] = "sk-" + "canary" * 8
    reason = only_row(project, shell("printf '%s%1480s' $SOME_KEY end >&2; exit 1"), 3)["reason"]
    assert (reason.endswith("end"), "canary" in reason) == (True, False)


def test_a_script_without_its_first_line_is_explained(project):
    project.write("judge", "echo 1\n").chmod(0o755)
    assert "#!/bin/sh" in only_row(project, {"adapter": "command", "command": ["./judge"]}, 3)["reason"]


@pytest.mark.parametrize(
    ("command", "sources", "loaded"),
    [
        ("python3 -m judge", {}, "judge.py"),
        ("python3 -m a.b", {"a/b/__main__.py": "from ..c import d"}, "a/c.py"),
        ("python3 j/run.py", {"j/run.py": "import os, lib as l", "j/lib.py": "try: import deep"}, "j/deep.py"),
        ("python3 run.py", {"run.py": "from a import (\n  b,  # one\n  c,\n)"}, "a/c.py"),
        ("python3 run.py", {"run.py": "def f():\n  import a.b", "a/b.py": "import run"}, "a/__init__.py"),
        ("./run", {"run": "#!/usr/bin/env python3\nfrom lib import *"}, "lib.py"),
        ("node j/run.js", {"j/run.js": "const lib = require('../lib')"}, "lib/index.js"),
        ("sh j/run.sh", {"j/run.sh": 'python3 "$(dirname "$0")/a.py"', "j/a.py": "import b"}, "j/b.py"),
    ],
)
def test_the_fingerprint_follows_imports(project, command, sources, loaded):
    def fingerprint(changed):
        project.write(changed, "changed = 1\n")
        return project.assize("explain", "accuracy", "--json").json["fingerprint"]

    for name, source in (sources | {loaded: ""}).items():
        project.write(name, source)
    project.configure({"adapter": "command", "command": command.split()}, [case("1")])
    assert fingerprint("unused.py") == fingerprint("other.py") != fingerprint(loaded)


def test_what_a_plugin_prints_is_shown_on_request_and_without_secrets(project):
    project.env |= {"SOME_KEY": "sk-canary-0123", "DATABASE": "postgres://me:canary@db/x"}
    # The script's parent is the worker, so this is the plugin's own standard error.
    script = """printf 'one %s\\ntwo %s' $SOME_KEY $DATABASE >> /proc/$PPID/fd/2; echo '{"score": 1}'"""
    project.configure(shell(script), [case("1")])
    shown = project.run("--verbose").err
    assert "one [secret]" in shown
    assert "two postgres://[secret]db/x" in shown
    assert "[secret]" not in project.run("--refresh").err


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--api-key", "@"], 2),
        (["--token=@"], 2),
        (["OPENAI_API_KEY=@ judge"], 2),
        (["-H", "Authorization: Bearer @"], 2),
        (["--api-key", "$OPENAI_API_KEY_OF_TEAM_2", "--secret", "/run/secrets/judge-2027-key", "--model", "@"], 0),
    ],
)
def test_a_key_among_the_arguments_is_refused(project, arguments, code):
    command = ["true", *(item.replace("@", "sk-canary-0123456789abcdef") for item in arguments)]
    project.configure({"adapter": "command", "command": command}, [case("1")])
    assert "canary" not in project.assize("check", code=code).err


def test_a_copy_that_reports_a_failure_is_kept_unless_a_score_may_follow(project):
    source = """
        for count, number in enumerate(cases()):
            if number == 1: print(json.dumps({"example_id": "1", "failure": 'no "score" today'}), flush=True)
            elif number == 3: print(json.dumps({"failure": "only a log line"}), flush=True)
            else: say(count / 10)
    """
    rows = persistently(project, source)
    assert [row.get("value", row["status"]) for row in rows] == [0, "provider_error", 0.2, "malformed", 0]
    assert 'no "score" today' in rows[1]["reason"]
