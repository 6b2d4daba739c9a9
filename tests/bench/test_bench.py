"""The benchmark runs, and refuses to report a run that did not do the work. Nothing here is timed."""

import subprocess
import sys
from pathlib import Path

import pytest
from workspace import BUILD

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

from assize_tool import Assize  # noqa: E402
from checks import by_assize, write_cases  # noqa: E402
from measuring import judged  # noqa: E402
from ranking import expect_fit  # noqa: E402
from rig import BenchError, Rig  # noqa: E402


def test_every_table_is_printed():
    sections = ["targets", "ranking", "limits", "million", "lanes", "features", "python"]
    out = subprocess.check_output(
        [sys.executable, HERE / "bench.py", "--smoke", "--build", BUILD, *sections], text=True
    )
    for row in (
        "CPU a judgement",
        "command, one-shot",
        "under 64 MB",
        "`compare`",
        "Reading a workbook",
        "`grade`",
        "under 128 MB",
        "Tool",
    ):
        assert f"| {row}" in out


def test_a_run_that_skips_the_provider_is_refused(tmp_path):
    rig = Rig(BUILD, tmp_path)
    assize = Assize(rig)
    with rig.provider(assize.messages) as provider:
        judged(assize, rig.cases(10), provider, 4)
        assize.forget = lambda: None
        with pytest.raises(BenchError, match=r"requests\D+10\D+0$"):
            judged(assize, rig.cases(10), provider, 4)


def test_a_run_with_wrong_scores_is_refused(tmp_path):
    rig = Rig(BUILD, tmp_path)
    assize = Assize(rig)
    with rig.provider(assize.messages[::-1]) as provider, pytest.raises(BenchError, match=r"\b8\D+2$"):
        judged(assize, rig.cases(10), provider, 4)


def test_a_check_with_a_wrong_result_is_refused(tmp_path):
    cases = tmp_path / "cases.jsonl"
    write_cases(cases, 10)
    cases.write_text(cases.read_text().replace("Kind regards", "Best wishes", 2))
    with pytest.raises(BenchError, match=r"\b50\D+49$"):
        by_assize(Assize(Rig(BUILD, tmp_path)), cases, 10)


def test_strengths_that_do_not_fit_are_refused():
    pairs = [("x", "y", "a"), ("x", "y", "tie")]
    expect_fit("it", {"x": {"score": 0.75}, "y": {"score": 0.25}}, pairs)
    with pytest.raises(BenchError, match=r"\b2\D+0$"):
        expect_fit("it", {"x": {"score": 0.7}, "y": {"score": 0.3}}, pairs)


def test_a_process_that_outlives_the_command_is_counted(tmp_path):
    orphan = "import os, time\nif not os.fork():\n  held = b'x' * (50 << 20)\n  while time.process_time() < 0.2: pass"
    usage, _ = Rig(BUILD, tmp_path).time([sys.executable, "-c", orphan], tmp_path)
    assert usage.cpu >= 0.19
    assert usage.memory >= 50
