"""Files of format 1, as commit 213c3a5 wrote them, still open and their gate still decides."""

import json
import shutil

import pytest
from gating import OUTPUTS, approve, decide, gate, release
from workspace import SOURCE, assert_keeps, jsonl

RECORD = "calibration/accuracy.json"


@pytest.fixture
def old(project):
    shutil.copytree(SOURCE / "tests/required/format_1", project.root, dirs_exist_ok=True)
    return project


def verdict_in(project, folder):
    return json.loads((project.root / folder / "verdict.json").read_text())["metrics"]["accuracy"]


def test_the_gate_passes_from_its_store_and_says_what_a_new_study_would_add(old):
    record = (old.root / RECORD).read_bytes()
    run, then = decide(old, "--store", "store.db"), verdict_in(old, "run")
    assert (run.metric["verdict"], run.lane["calls"], run.lane["reused"]) == ("pass", 0, 60)
    assert run.metric["gate"] == pytest.approx(then["gate"] | {"min_cases": None, "each_slice": []})
    assert_keeps(run.rows, jsonl(old.root / "run/evidence.jsonl"))
    assert (old.root / RECORD).read_bytes() == record

    gate(old, "--threshold", 0.5, model="writer-1")
    assert len(decide(old).metric["findings"]) == len(run.metric["findings"]) - 2


@pytest.mark.parametrize("folder", ["run", "stopped"])
def test_a_run_folder_is_decided_as_it_was(old, folder):
    again, then = decide(old, folder, command="verdict").metric, verdict_in(old, folder)
    for key in ("verdict", "cases", "mean", "stopped_early", "study"):
        assert again[key] == then[key]
    assert again["groups"] == 60


def test_the_study_can_be_approved_again_and_a_run_serves_as_a_baseline(old):
    study = json.loads((old.root / RECORD).read_text())["study"]
    approve(old, "--max-drop", 0.02)
    assert json.loads((old.root / RECORD).read_text())["study"] == study
    assert decide(old, "--baseline", "run").metric["gate"]["baseline"]["pairs"] == 60
    old.write("cases.jsonl", release(40, 60, model="writer-1"))
    assert decide(old, "--baseline", "run", code=1).metric["reasons"] == ["regression"]


def test_a_sample_is_an_audit(old):
    rows = jsonl(old.root / "sample.jsonl")
    old.write("audit.jsonl", [row | {"label": row["output"] == OUTPUTS[1]} for row in rows])
    assert decide(old, "--audit", "audit.jsonl").metric["gate"]["mode"] == "audited"


def test_a_changed_rubric_still_makes_it_stale(old):
    old.write("rubric.md", "Be generous.\n")
    assert decide(old, code=3).metric["reasons"] == ["stale"]
