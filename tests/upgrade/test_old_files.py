"""What version 0.1.0 stored opens whole, for each kind of judge."""

import csv
import json
import platform
import shutil

import pytest
from gating import approve, decide
from workspace import BUILD, assert_keeps, jsonl

# The server that answered 0.1.0 is gone, and its port may be another program's by now.
NO_CALLS = ("--max-calls", 0)
SERVED = ["openai", "anthropic"]
BUILT_IN = ["command", "pairs", *SERVED]


@pytest.fixture(params=[*BUILT_IN, "bundle"])
def old(request, project, written):
    name = request.param
    if name in ("command", *SERVED) and not (BUILD / f"lib/assize/plugins/assize-{name}.so").exists():
        pytest.skip(f"the {name} plugin is not in this build")
    shutil.copytree(written / name, project.root, dirs_exist_ok=True)
    if name == "bundle":
        if platform.machine() != "x86_64":
            pytest.skip("the bundle holds a plugin for x86-64")
        project.assize("plugin", "install", "my-judge.bundle", "--signers", "allowed_signers")
    return project


def assert_decided_as_then(project, run):
    then = json.loads((project.root / "run/verdict.json").read_text())["metrics"]["accuracy"]
    assert (run.metric["verdict"], run.metric["calibration"]) == ("pass", "calibrated")
    for key in ("mode", "threshold", "estimate"):  # no bound is now surer than labels on every case would be
        assert run.metric["gate"][key] == pytest.approx(then["gate"][key])
    assert_keeps(run.rows, jsonl(project.root / "run/evidence.jsonl"))


def labelled(project, name):
    """The sample, with the labels that people would give it, in its own format."""

    def label(row):
        words = ("a", "b") if "output_a" in row else ("pass", "fail")
        return row | {"label": words[int(row["id"][1:]) >= 57]}

    path = project.root / name
    if path.suffix == ".jsonl":
        return project.write(name, list(map(label, jsonl(path))))
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(map(label, csv.DictReader(file)))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("old", BUILT_IN, indirect=True)
def test_the_gate_passes_from_its_store_with_no_call(old):
    record = (old.root / "calibration/accuracy.json").read_bytes()
    for _ in range(2):  # the first run upgrades the store
        run = decide(old, *NO_CALLS)
        assert (run.lane["calls"], run.lane["reused"]) == (0, 60)
        assert_decided_as_then(old, run)
    assert (old.root / "calibration/accuracy.json").read_bytes() == record


@pytest.mark.parametrize("old", ["bundle"], indirect=True)
def test_a_signed_bundle_installs_and_its_gate_decides(old):
    assert_decided_as_then(old, decide(old))
    assert decide(old).lane["calls"] == 0


@pytest.mark.parametrize("folders", [["run"], ["shard-2", "shard-1"]], ids=" ".join)
def test_run_folders_are_decided_as_they_were(old, folders):
    assert_decided_as_then(old, decide(old, *folders, command="verdict"))


@pytest.mark.parametrize("old", BUILT_IN, indirect=True)
def test_old_and_new_runs_are_compared(old):
    approve(old, "--max-drop", 0.02)
    run = decide(old, "--baseline", "run", *NO_CALLS)
    assert run.metric["gate"]["baseline"]["pairs"] == 60
    old.assize("compare", "run", run.folder)


@pytest.mark.parametrize("name", ["sample.jsonl", "sample.csv"])
def test_a_sample_is_an_audit(old, name):
    run = decide(old, "run", "--audit", labelled(old, name), command="verdict")
    assert (run.metric["verdict"], run.metric["gate"]["mode"]) == ("pass", "audited")


@pytest.mark.parametrize("old", ["command", "pairs", "bundle"], indirect=True)
@pytest.mark.parametrize("name", ["sample.jsonl", "sample.csv"])
def test_a_sample_calibrates(old, name):
    study = old.assize("calibrate", "accuracy", "--labels", "labels.jsonl", "--labels", labelled(old, name), "--json")
    assert [study.json[cell] for cell in ("tp", "fn", "fp", "tn")] == [97, 0, 0, 23]
