"""Runs pytest on a small project. Its gate accepts any number of cases, so only the plugin can notice missing ones."""

import os
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
from environments import python_with
from gating import approve, worth
from workspace import BUILD, SOURCE, assert_names, case, jsonl

import assize

SAVED = ".assize/pytest-cases.jsonl"
XDIST = ("-p", "xdist.plugin", "-n")
GOOD = """
    import pytest

    @pytest.mark.parametrize("number", range(3))
    def test_good(assize_case, number):
        assize_case(input=f"Ticket {number}", output="Thanks")
"""
BAD = """
    def test_polite(assize_case):
        assize_case(output="Thanks")

    class TestRude:
        def test_bad(self, assize_case):
            assize_case(output="Go away")
"""


@dataclass
class Session:
    code: int
    text: str
    tests: dict  # by name: the outcome and its message

    @property
    def result(self):
        """The exit status, and the outcome of the gate's test."""
        return self.code, self.tests.get("accuracy", [None])[0]

    @property
    def message(self):
        return self.tests["accuracy"][1]


class Suite:
    def __init__(self, project):
        self.project = project
        self.python = sys.executable
        project.write("pytest.ini", "[pytest]\nassize_tests = evals\n")
        project.write("unit/test_unit.py", "def test_unit(): pass")
        self.add("good", GOOD)

    def add(self, name, source):
        self.project.write(f"evals/test_{name}.py", "import os, pytest\n" + textwrap.dedent(source))

    def run(self, *arguments, **env):
        junit = self.project.root / "junit.xml"
        junit.unlink(missing_ok=True)
        done = subprocess.run(
            [self.python, "-m", "pytest", "-p", "assize.pytest_plugin", f"--junitxml={junit}", *arguments],
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "CI": ""} | env,
            capture_output=True,
            text=True,
        )
        tests = {
            test.get("name"): (test[0].tag, test[0].text) if len(test) else ("passed", "")
            for test in (ElementTree.parse(junit).iter("testcase") if junit.exists() else [])
        }
        return Session(done.returncode, done.stdout + done.stderr, tests)

    def runs(self):
        return list(self.project.root.glob(".assize/runs/*"))


@pytest.fixture
def ungated(project):
    """The fake judge, uncalibrated. It fails every output that has no context."""
    project.configure(dataset={"path": SAVED})
    return Suite(project)


@pytest.fixture
def suite(project):
    check = {"judge": None, "rubric": None, "check": "contains", "text": "Thanks"}
    project.configure(cases=[case("a")], metrics__accuracy=check, metrics__tone={"judge": "main"})
    approve(project, "--threshold", "1", "--min-cases", "1")
    return Suite(project)


def test_a_gate_is_one_more_test_and_an_uncalibrated_judge_is_none(suite):
    session = suite.run()
    assert session.result == (0, "passed") and "tone" not in session.tests
    assert_names(session.text, "5 passed", "tone")


def test_a_gate_fails_with_its_worst_cases_and_the_report(suite):
    suite.add("bad", BAD)
    session = suite.run()
    assert session.result == (1, "failure")
    assert_names(session.message, "below_threshold", "evals/test_bad.py::TestRude::test_bad", suite.runs()[0])
    assert "test_polite" not in session.message


def pytest_7():
    return python_with("pytest-7", Path(__file__).with_name("requirements-pytest-7.txt"))


@pytest.mark.parametrize("old", [False, True], ids=["current", "pytest 7"])
def test_xdist_makes_one_run_of_the_same_cases(suite, old):
    suite.python = pytest_7() if old else sys.executable
    source = """
        @pytest.fixture
        def chat(assize_case):
            yield
            assize_case(output="Thanks, at last", id="own")

        @pytest.mark.xdist_group("slow")
        def test_twice(assize_case, chat):
            passages = ["one"]
            assize_case(output="Thanks", context=passages)
            passages.append("two")
            assize_case(output="Thanks again", context=passages)
    """
    suite.add("a", source)
    assert suite.run("evals/test_good.py", "evals/test_a.py").result == (0, "passed")
    alone = jsonl(SAVED)
    assert [(row["id"], row.get("context")) for row in alone[:4]] == [
        ("evals/test_a.py::test_twice", ["one"]),
        ("evals/test_a.py::test_twice#2", ["one", "two"]),
        ("own", None),
        ("evals/test_good.py::test_good[0]", None),
    ]
    os.remove(SAVED)
    session = suite.run(*XDIST, "2", "--dist=loadgroup")
    assert session.result == (0, "passed") and jsonl(SAVED) == alone and len(suite.runs()) == 2
    assert_names(session.text, "6 passed")
    assert "at last" not in Path("junit.xml").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ["-k", "not Rude"],
        ["--deselect", "evals/test_bad.py::TestRude"],
        ["--ignore", "evals/test_bad.py"],
        ["--ignore-glob", "*_bad.py"],
        ["evals/test_good.py"],
        ["evals/test_good.py", "evals/test_bad.py::test_polite"],
        [*XDIST, "1", "-k", "not Rude"],
    ],
    ids=" ".join,
)
def test_a_part_of_the_tests_decides_nothing(suite, arguments):
    suite.add("bad", BAD)
    assert suite.run(*arguments).result == (0, "skipped")
    assert not suite.runs() and not Path(SAVED).exists()


def test_one_test_shows_its_scores_and_fails_the_gate_only_where_one_is_expected(suite):
    suite.add("bad", BAD)
    one = "evals/test_bad.py::TestRude::test_bad"
    session = suite.run(one)
    assert session.result == (0, "skipped")
    assert_names(session.text, f"0.00  {one}")
    assert suite.run("-k", "good", CI="true").result == (1, "failure")
    assert suite.run("-k", "good", "--assize=require").result == (1, "failure")


@pytest.mark.parametrize("variable", ["CI", "TF_BUILD"])
def test_a_ci_job_that_selects_none_of_the_tests_must_say_that_it_does_not_gate(suite, variable):
    session = suite.run("-k", "not good", **{variable: "True"})
    assert session.result == (1, "failure")
    assert_names(session.message, "--assize=off")


def test_off_only_runs_the_tests(suite):
    suite.add("bad", BAD)
    assert suite.run("--assize=off", CI="true").result == (0, None) and not suite.runs() and not Path(SAVED).exists()


def test_outputs_of_several_workers_for_one_test_are_refused(suite):
    assert suite.run(*XDIST, "1", "--dist=each").code == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize("old", [False, True], ids=["current", "pytest 7"])
def test_a_listed_gate_can_be_run_by_its_id(suite, old):
    suite.python = pytest_7() if old else sys.executable
    assert "assize.toml::accuracy" in suite.run("--collect-only", "-q").text.splitlines()
    session = suite.run("assize.toml::accuracy", *XDIST, "1")
    assert session.result == (0, "passed") and "test_unit" not in session.tests


def test_other_tests_have_nothing_to_do_with_the_gates(suite):
    assert suite.run("unit").result == (0, None)
    suite.add("plain", "@pytest.mark.skip\ndef test_skipped(): pass\ndef test_plain(): pass")
    assert suite.run("evals", "-k", "not test_plain or skipped", CI="true").result == (0, "passed")


@pytest.mark.parametrize("beside", ["test_bad.py", "test_flaky.py"])
def test_last_failed_does_not_pass_a_gate_on_the_tests_that_it_repeats(suite, beside):
    suite.add("bad", BAD)
    with open(f"evals/{beside}", "a") as file:
        file.write("\nimport os\ndef test_flaky(assize_case): assize_case(output=os.environ['REPLY'])")
    os.remove("evals/test_good.py")
    assert suite.run().result == (1, "failure")
    assert suite.run("--lf", REPLY="Thanks").result == (0, "skipped")


def test_last_failed_repeats_every_test_for_a_gate_that_failed(suite):
    suite.add("bad", BAD)
    assert suite.run().result == suite.run("--lf").result == (1, "failure")


@pytest.mark.parametrize("old", [False, True], ids=["current", "pytest 7"])
def test_last_failed_repeats_a_gate_that_failed_beside_another_test(suite, old):
    suite.python = pytest_7() if old else sys.executable
    suite.add("bad", BAD)
    suite.add("plain", "def test_plain(): pass")
    suite.project.write("a/test_first.py", "import os\ndef test_first(): assert os.environ['FIXED']")
    assert suite.run().result == (1, "failure")
    session = suite.run("--lf", FIXED="yes")
    assert session.result == (1, "failure") and "test_unit" not in session.tests
    suite.add("bad", BAD.replace("Go away", "Thanks"))
    assert suite.run("--lf", FIXED="yes").result == (0, "passed")


HANDED = "assize_case(output='Thanks')"
LOSSES = {
    "skip": "def test_lost(assize_case): pytest.skip()",
    "skip mark": "@pytest.mark.skip\ndef test_lost(assize_case): pass",
    "skip midway": f"def test_lost(assize_case): {HANDED}; pytest.skip()",
    "xfail midway": f"@pytest.mark.xfail\ndef test_lost(assize_case): {HANDED}; 1 / 0",
    "error": "@pytest.fixture\ndef app(): 1 / 0\ndef test_lost(app, assize_case): pass",
    "no output": "def test_lost(assize_case): pass",
    "no parameters": "@pytest.mark.parametrize('row', [])\ndef test_lost(assize_case, row): pass",
    "module skipped": "pytest.importorskip('absent_library')",
    "subtest skipped": f"def test_lost(assize_case, subtests):\n {HANDED}\n with subtests.test(): pytest.skip()",
}


@pytest.mark.parametrize("source", LOSSES.values(), ids=LOSSES)
def test_a_test_that_ends_without_all_its_outputs_blocks_the_gate(suite, source):
    suite.add("lost", source)
    session = suite.run()
    assert session.result == (1, "failure") and not suite.runs()
    assert_names(session.message, "evals/test_lost.py")


@pytest.mark.parametrize("conftest", ["collect_ignore_glob = ['*']", "import pytest; pytest.importorskip('absent')"])
def test_a_folder_that_drops_itself_blocks_the_gate(suite, conftest):
    suite.project.write("evals/conftest.py", conftest)
    assert suite.run().result == (1, "failure")
    assert suite.run("unit").result == (0, None)


@pytest.mark.parametrize("restarts", ["0", "1"])
def test_a_crashed_worker_blocks_the_gate(suite, restarts):
    suite.add("lost", f"def test_lost(assize_case): {HANDED}; os._exit(0)")
    assert suite.run(*XDIST, "1", "--max-worker-restart", restarts).result == (1, "failure")


def test_no_outputs_at_all_block_the_gate(suite):
    suite.add("good", "def test_nothing(): pass")
    assert suite.run().result == (1, "failure")


@pytest.mark.parametrize(
    ("body", "arguments", "code"), [("1 / 0", ["-x"], 1), ("pytest.exit('enough', returncode=0)", [], 2)]
)
def test_a_session_that_stops_early_judges_nothing_and_is_not_green(suite, body, arguments, code):
    suite.add("last", f"def test_last(): {body}")
    assert suite.run(*arguments).result == (code, None) and not suite.runs()


@pytest.mark.parametrize("option", ["--collect-only", "--setup-plan"])
def test_a_dry_run_judges_nothing(suite, option):
    assert suite.run(option).result == (0, None) and not suite.runs() and not Path(SAVED).exists()


def test_a_rerun_replaces_its_first_attempt_under_pytest_7(suite):
    suite.python = pytest_7()
    source = """
        replies = ["Thanks", "Go away"]

        def test_flaky(assize_case):
            assize_case(output=replies.pop())
            assert not replies
    """
    suite.add("flaky", source)
    assert suite.run("-p", "pytest_rerunfailures", "--reruns", "1").result == (0, "passed")
    assert [row["output"] for row in jsonl(SAVED)] == ["Thanks"] * 4


def test_a_repeated_id_fails_the_gate(suite):
    suite.add("twins", "def test_twins(assize_case):\n for _ in 'ab': assize_case(id='twin', output='Thanks')")
    session = suite.run()
    assert session.result == (1, "failure")
    assert_names(session.message, "twin", f"{SAVED}:5")


def test_a_setup_error_is_a_failed_test(suite):
    assert suite.run("--assize-option", "baseline=absent").result == (1, "failure")
    for session in (suite.run("-o", "assize_config=absent.toml"), suite.run(ASSIZE_PROGRAM="absent")):
        assert session.code == 1 and session.tests["setup"][0] == "failure"
    assert suite.run("-o", "assize_tests=absent").code == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("unit/test_stray.py", f"def test_stray(assize_case): {HANDED}"),
        ("evals/test_stray.py", "def test_stray(request): request.getfixturevalue('assize_case')"),
    ],
)
def test_a_test_that_could_go_missing_unseen_is_refused(suite, file, source):
    suite.project.write(file, source)
    session = suite.run()
    assert session.code == 1
    assert_names(session.tests["test_stray"][1], "assize_tests")


def test_old_results_are_not_left_for_a_later_step(suite):
    assert suite.run("--assize-option", "out=run").result == (0, "passed")
    assert suite.run("--assize=save").result == (0, "skipped") and Path(SAVED).exists() and not suite.runs()
    suite.add("lost", LOSSES["skip"])
    assert suite.run("--assize-option", "out=run").result == (1, "failure") and not Path("run/run.json").exists()
    assert suite.run("--assize=save").result == (0, "skipped") and not Path(SAVED).exists()


def test_a_session_that_stops_early_leaves_no_earlier_run(suite):
    assert suite.run("--assize-option", "out=run").result == (0, "passed")
    suite.add("last", "def test_last(): 1 / 0")
    assert suite.run("--assize-option", "out=run", "-x").code == 1 and not Path("run/run.json").exists()


def test_an_uncalibrated_judge_never_fails_a_test(ungated):
    assert ungated.run().result == (0, None)
    ungated.project.configure({"adapter": "absent"})
    assert ungated.run().result == (0, None)
    ungated.add("good", LOSSES["skip"])
    assert ungated.run().result == (0, None)


def test_from_handed_over_outputs_to_a_gate_and_its_blocks(ungated):
    project = ungated.project
    project.write("rows.jsonl", [worth(f"r{number}", int(number >= 40)) for number in range(200)])
    ungated.add(
        "good",
        "import json\ndef test_all(assize_case):\n for row in open('rows.jsonl'): assize_case(**json.loads(row))",
    )
    assert ungated.run("--assize=save").code == 0
    assert Path(".assize/.gitignore").read_text() == "*\n"

    labels = [row | {"label": row["output"] == row["context"]} for row in assize.sample(size=200).rows]
    assert assize.calibrate("accuracy", labels)
    approve(project, "--threshold", "0.5")
    session = ungated.run()
    assert session.result == (1, "failure")
    assert_names(session.message, "blocked", "synthetic")
    allowed = ("--assize-option", "allow-synthetic")
    assert ungated.run(*allowed).result == (0, "passed")

    approve(project, "--threshold", "0.8", "--inconclusive", "allow")
    assert ungated.run(*allowed).result == (0, "skipped")
    project.configure(metrics__tone={"judge": "main", "required": True}, metrics__accuracy={"pass_score": 0.9})
    session = ungated.run(*allowed)
    assert_names(session.message, "stale")
    assert_names(session.tests["tone"][1], "no_gate")


def test_it_is_inert_in_a_project_that_does_not_use_it(ungated):
    ungated.project.write("pytest.ini", "[pytest]\n")
    ungated.project.write(
        "unit/test_unit.py", "import sys\ndef test_unit(): assert 'assize._pytest' not in sys.modules"
    )
    session = ungated.run("unit", ASSIZE_PROGRAM="absent")
    assert session.code == 0 and list(session.tests) == ["test_unit"] and not Path(".assize").exists()
    assert_names(ungated.run("evals").tests["test_good[0]"][1], "assize_tests")


@pytest.mark.skipif(not (BUILD / "lib/assize/plugins/assize-command.so").exists(), reason="no plugin")
def test_the_manuals_judge_gates_the_manuals_tests(project):
    suite = Suite(project)
    page = (SOURCE / "docs/python.md").read_text()
    for name, content in re.findall(r"(?ms)^```(?:python|ini)\n# (\S+\.(?:py|ini))\n(.*?)^```$", page):
        project.write(name, content)
    project.write("assize.toml", re.search(r"(?ms)^```toml\n(\[dataset\].*?)^```$", page)[1])
    articles = {f"Topic {number}": f"Fact {number}" for number in range(60)}
    bot = f"ARTICLES = {articles}\ndef answer(topic): return ARTICLES[topic] if CONDITION else 'No'"
    project.write("bot.py", bot.replace("CONDITION", "topic < 'Topic 5'"))
    assert suite.run("tests").code == 0
    labels = [row | {"label": row["output"] != "No"} for row in assize.sample(size=60).rows]
    assert assize.calibrate("grounded", labels)
    assize.approve("grounded", threshold=0.5, approver="release-owner", rationale="Agrees with the labels")
    assert suite.run("tests").tests["grounded"][0] == "passed"
    project.write("bot.py", bot.replace("CONDITION", "topic == 'Topic 1'"))
    assert suite.run("tests").tests["grounded"][0] == "failure"
