"""`function = "judge.py"`: what the function gets and returns, and what its fingerprint notices."""

import asyncio
import os
import shutil
import subprocess
import sys
import textwrap
import threading

import pytest
from gating import gate, release
from workspace import BUILD, assert_names, case

import assize

pytestmark = pytest.mark.skipif(not (BUILD / "lib/assize/plugins/assize-command.so").exists(), reason="no plugin")

ONE = "@assize.judge\ndef right(output): return 1"


def configure(project, source, cases=None, function="judge.py", judge=None, **tables):
    project.write(function.partition(":")[0], "import assize\n" + textwrap.dedent(source))
    project.configure({"function": function, **(judge or {})}, cases or [case("a")], **tables)
    project.env["ASSIZE_PYTHON"] = sys.executable


def evidence():
    return {row.id: row for row in assize.run().evidence}


def fingerprint():
    return assize.run().metrics["accuracy"]["fingerprint"]


def test_the_function_stays_as_it_is():
    def short(output, limit=3):
        return len(output) <= limit

    assert assize.judge(short) is short and short("abcd", limit=4)


@pytest.mark.parametrize("function", [lambda answer: 1, lambda output, /: 1])
def test_a_parameter_that_no_field_can_fill_is_refused_at_once(function):
    with pytest.raises(TypeError, match="reference"):
        assize.judge(function)


RESULTS = {
    "True": 1,
    "False": 0,
    "0.25": 0.25,
    "(0.5, 'why')": 0.5,
    "{'score': True, 'rationale': 'why', 'example_id': 'other'}": 1,
    "(0.5, '\\ud800')": 0.5,
    "numpy.float32(0.5)": 0.5,
    "numpy.float32(0.7)": 0.7,
    "1.0000001": 1,
    "2": None,
    "-0.1": None,
    "{'score': 85}": None,
    "numpy.bool_(True)": 1,
    "{'criteria': {'Tone': {'score': numpy.int64(4)}}}": 0.75,
    "None": None,
    "(None, 'why')": None,
    "float('nan')": None,
    "float('inf')": None,
    "{'score': None}": None,
    "{'criteria': {'Tone': {'score': float('nan')}}}": None,
    "{'rationale': 'why'}": None,
    "'1'": None,
    "[1]": None,
    "(1, 0)": None,
    "numpy.array([1, 1])": None,
    "1 / 0": None,
    "sys.exit(0)": None,
    "input()": None,
    "fail('{\"score\": 1}')": None,
    "fail('\\ud800')": None,
    "1.0": 1,
}


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_result_is_a_score_or_a_typed_failure_and_the_file_loads_once(project, kind):
    source = f"""
        import os, sys, numpy
        print('{{"score": 0}}')
        print("loaded", file=open("loads", "a"), flush=True)
        def fail(text): raise ValueError(text)

        @assize.judge
        {kind} given(output):
            print('{{"score": 0}}' * 20000)
            os.write(1, b'{{"score": 0}}\\n')
            return eval(output)
    """
    cases = [case(result, output=result) for result in RESULTS]
    configure(project, source, cases, rubric='[[criteria]]\nname = "Tone"\n')
    rows = evidence()
    assert {name: row.value for name, row in rows.items()} == RESULTS
    assert {row.status for row in rows.values() if row.value is None} == {"provider_error"}
    assert rows["(0.5, 'why')"].rationale == "why"
    assert_names(rows["1 / 0"].reason, "ZeroDivisionError", "judge.py:12")
    assert (project.root / "loads").read_text() == "loaded\n"


def test_async_calls_share_one_event_loop(project):
    source = """
        import asyncio
        loops = set()

        @assize.judge
        async def one_loop():
            loops.add(asyncio.get_running_loop())
            return len(loops) == 1
    """
    configure(project, source, [case("a"), case("b")])
    assert [row.value for row in evidence().values()] == [1, 1]


def test_fields_come_by_name_and_an_absent_one_is_no_score_unless_it_has_a_default(project):
    source = """
        @assize.judge
        def same(reference, *, output, context="none", **rest):
            return output == reference, f"{context} {rest['example_id']}"
    """
    cases = [case("a", output="é", reference="é", context=["x"]), case("b", reference="é"), case("c")]
    configure(project, source, cases)
    found = [(row.value, row.rationale) for row in evidence().values()]
    assert found == [(1, "['x'] a"), (0, "none b"), (None, None)]


@pytest.mark.parametrize(
    "function",
    [
        "def longer(output): return len(output) / 10",
        "def longer(output_a, output_b): return {'a': len(output_a) / 10, 'b': (len(output_b) / 10, 'why')}",
        "def longer(output_a, output_b): return 'tie' if output_a == output_b else 'AB'[output_a < output_b], 'why'",
    ],
)
def test_pairs(project, function):
    outputs = {"a": ("xxx", "x"), "b": ("x", "xxx"), "tie": ("x", "x")}
    pairs = [{"id": name, "output_a": a, "output_b": b} for name, (a, b) in outputs.items()]
    configure(project, f"@assize.judge\n{function}", pairs)
    assert [row.winner for row in evidence().values()] == list(outputs)


def test_a_bare_score_says_nothing_about_a_pair(project):
    configure(
        project, "@assize.judge\ndef first(output_a, output_b): return True", [{"output_a": "x", "output_b": "y"}]
    )
    assert evidence()["1"].status == "provider_error"


TWO = f"{ONE}\n@assize.judge\ndef wrong(output): return 0\ndef plain(output): return 1"


def test_a_name_chooses_among_the_judges_of_a_file(project):
    configure(project, TWO, function="my judges.py:wrong")
    assert evidence()["a"].value == 0


@pytest.mark.parametrize(
    ("source", "function", "named"),
    [
        (TWO, "judge.py", ["right", "wrong"]),
        (TWO, "judge.py:wright", ["right", "wrong"]),
        (TWO, "judge.py:plain", ["plain", "@assize.judge"]),
        ("import absent_library", "judge.py", ["absent_library", "judge.py:2"]),
        ("def (", "judge.py", ["SyntaxError"]),
        (ONE, "json.py", ["json"]),
    ],
)
def test_a_function_that_cannot_be_loaded_says_why_for_every_case(project, source, function, named):
    configure(project, source, [case("a"), case("b")], function=f"judges/{function}")
    for row in evidence().values():
        assert row.status == "provider_error"
        assert_names(row.reason, *named)
        assert "__init__.py" not in row.reason


@pytest.mark.parametrize(
    "keys", [{"function": "absent.py"}, {"function": "judge:right"}, {"command": ["true"]}, {"persistent": False}]
)
def test_a_wrong_table_is_a_setup_error(project, keys):
    configure(project, ONE, judge=keys)
    with pytest.raises(assize.SetupError, match=r"assize\.toml:\d+"):
        assize.run()


def test_it_runs_in_the_python_that_called_assize(project, monkeypatch):
    configure(project, "import sys\n@assize.judge\ndef where(): return 1, sys.prefix")
    monkeypatch.setenv("PATH", "/nonexistent")
    assert evidence()["a"].rationale == sys.prefix


def test_the_fingerprint_is_the_same_in_any_folder_environment_and_version(project, monkeypatch, tmp_path_factory):
    configure(project, ONE)
    expected = fingerprint()
    # A change to these words would make every user's gate stale.
    assert_names(project.assize("explain", "accuracy").out, "python3 -m assize._serve judge.py :")
    moved = shutil.copytree(project.root, tmp_path_factory.mktemp("moved") / "project")
    shutil.rmtree(moved / ".assize")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", moved / ".venv"], check=True)
    monkeypatch.chdir(moved)
    monkeypatch.setenv("ASSIZE_PYTHON", ".venv/bin/python")
    assert fingerprint() == expected and evidence()["a"].value == 1


HELPER = "def backed(output, context): return output == context\n"
USES_HELPER = "{}\n@assize.judge\ndef faithful(output, context): return backed(output, context)"


@pytest.mark.parametrize(
    ("function", "statement", "helper", "packages"),
    [
        ("judge.py", "from helper import backed", "helper.py", []),
        ("evals/judge.py", "from app.text import backed", "src/app/text.py", ["src/app"]),
        ("lib/app/evals/judge.py", "from app.text import backed", "lib/app/text.py", ["lib/app", "lib/app/evals"]),
        ("app/judge.py", "from . import backed", "app/__init__.py", []),
    ],
)
def test_a_gate_needs_no_depends_and_goes_stale_on_any_edit(project, function, statement, helper, packages):
    for package in packages:
        project.write(f"{package}/__init__.py", "")
    project.write(helper, HELPER)
    configure(project, USES_HELPER.format(statement), release(200), function=function)
    project.write("cases.jsonl", release(190))
    gate(project, "--threshold", "0.5")
    assert assize.run().passed
    for file in (helper, function):
        before = (project.root / file).read_text()
        project.write(file, before + "\nLIMIT = 1\n")
        assert assize.run().metrics["accuracy"].calibration == "stale"
        project.write(file, before)


@pytest.mark.parametrize("statement", ["from app.text import backed", "def backed(*texts): import app.text; return 1"])
def test_local_code_beyond_the_fingerprint_gives_no_score_until_it_is_listed(project, monkeypatch, statement):
    """As when the application is installed for editing, and the project lies in a folder of its own."""
    project.write("lib/app/__init__.py", "")
    project.write("lib/app/text.py", HELPER)
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{project.root / 'lib'}")
    configure(project, USES_HELPER.format(statement), release(2, 2))
    for row in evidence().values():
        assert row.value is None
        assert_names(row.reason, "lib/app/text.py", "depends")

    configure(project, USES_HELPER.format(statement), release(2, 2), judge={"depends": ["lib/app/text.py"]})
    assert [row.value for row in evidence().values()] == [1, 1]


@pytest.mark.parametrize(
    ("statement", "file"),
    [
        ("score = open('prompts/score.py').read()[-1]", "prompts/score.py"),
        ("import numpy; score = numpy.loadtxt('score.txt')", "score.txt"),
        ("import sys; sys.path.append('prompts'); from score import score", "prompts/score.py"),
        ("import runpy; score = runpy.run_path('prompts/score.py')['score']", "prompts/score.py"),
    ],
)
def test_a_file_that_the_function_reads_gives_no_score_until_it_is_listed(project, statement, file):
    project.write("prompts/score.py", "score = 1")
    project.write("score.txt", "1")
    source = f"@assize.judge\ndef read():\n {statement}\n return float(score)"
    for _ in "without bytecode", "with it":
        configure(project, source)
        assert_names(evidence()["a"].reason, f'depends = ["{file}"]')
    configure(project, source, judge={"depends": [file]})
    assert evidence()["a"].value == 1


def test_hidden_installed_and_scratch_files_need_no_listing(project):
    files = [".env", ".cache/replies.json", "src/app.egg-info/PKG-INFO", "vendor/lib.dist-info/RECORD", "vendor/lib/a"]
    for file in files:
        project.write(file, "x")
    source = f"""
        from pathlib import Path

        @assize.judge
        def read(output):
            Path("draft").write_text(output)
            Path("draft").replace("scratch")
            return all(Path(file).read_text() for file in [*{files}, "scratch"])
    """
    configure(project, source, [case("a"), case("b")])
    assert [row.value for row in evidence().values()] == [1, 1]


def test_an_edit_within_the_second_is_not_answered_by_old_bytecode(project):
    for score in (1, 0):
        configure(project, f"@assize.judge\ndef constant(): return {score}")
        os.utime("judge.py", (1e9, 1e9))
        assert evidence()["a"].value == score


def test_grade_asks_a_function_that_has_no_file(project):
    seen = []

    @assize.judge
    def short(output):
        seen.append(output)
        return 1 / len(output), "counted"

    grade = assize.grade("abcd", judge=short)
    assert (grade.value, grade.rationale, seen) == (0.25, "counted", ["abcd"])
    assert assize.grade("abcd", output_b="a", judge=short).winner == "b"
    failed = assize.grade("", judge=short)
    assert (failed.status, failed.value) == ("provider_error", None)
    assert_names(failed.reason, "ZeroDivisionError")
    assert not list(project.root.iterdir())


def test_grade_awaits_a_function_from_inside_a_running_loop_and_leaves_nothing_open(project):
    @assize.judge
    async def echo(output):
        await asyncio.sleep(0)
        return float(output.strip()), output

    async def cell():
        awaited = await asyncio.gather(*(assize.aio.grade(text, judge=echo) for text in ("0.1", "0.2")))
        return [*awaited, assize.grade("0.3" + "\u2003" * 40_000, judge=echo)]

    assert [grade.value for grade in asyncio.run(cell())] == [0.1, 0.2, 0.3]
    servers = [thread for thread in threading.enumerate() if thread.name == "assize-grade"]
    for thread in servers:
        thread.join(60)
    assert not any(thread.is_alive() for thread in servers)
