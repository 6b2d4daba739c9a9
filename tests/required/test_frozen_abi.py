"""A plugin built against the first header keeps working, and one of another ABI version is declined."""

import subprocess
from pathlib import Path

import pytest

FROZEN = Path(__file__).with_name("abi_1") / "frozen.c"
RUBRIC = '[[criteria]]\nname = "Care"\ndescription = "It is careful."\nscale = [2, 8]\n'


def run_with_frozen_plugin(project, *flags, code=0):
    subprocess.run(["cc", "-shared", "-fPIC", *flags, FROZEN, "-o", project.root / "assize-frozen.so"], check=True)
    judge = {"adapter": "frozen", "model": "first-model", "words": ["one", "two"]}
    case = {"id": "c1", "input": "in", "output": "out", "reference": "ref", "context": ["passage"]}
    project.configure(judge, [case], RUBRIC)
    return project.run(env={"ASSIZE_PLUGIN_PATH": str(project.root)}, code=code)


def test_a_plugin_of_the_first_header_finds_every_field_where_it_was(project):
    run = run_with_frozen_plugin(project)
    (row,) = run.rows
    assert (row["value"], row["rationale"]) == (0.5, "Care: two c1 accuracy in out ref")
    assert row["served_model"] == "first-model"
    assert [run.lane[f"{kind}_tokens"] for kind in ("input", "cached", "output")] == [700, 50, 3]
    assert run.json["synthetic"]


@pytest.mark.parametrize(("version", "cure"), [(0, "rebuild the plugin"), (99, "upgrade Assize")])
def test_another_abi_version_is_declined_with_its_cure(project, version, cure):
    lane = run_with_frozen_plugin(project, f"-DCLAIMED_ABI={version}", code=3).lane
    assert lane["status"] == "skipped"
    assert f"ABI version {version}" in lane["reason"]
    assert cure in lane["reason"]
