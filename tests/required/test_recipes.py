"""The step of each CI recipe that judges, run as its CI system would run it."""

import subprocess

import pytest
import yaml
from gating import gate, release
from workspace import SOURCE


def judging_script(recipe):
    document = yaml.safe_load((SOURCE / "docs/recipes" / recipe).read_text())
    if "jobs" not in document:
        return document["assize"]["script"][0]
    return next(step["run"] for step in document["jobs"]["gate"]["steps"] if step.get("name") == "Judge")


@pytest.fixture(params=["github-actions.yml", "gitlab-ci.yml"])
def job(project, request):
    def run(**env):
        script = f'assize() {{ "$ASSIZE" "$@" --allow-synthetic; }}\n{judging_script(request.param)}'
        env = project.env | {"ASSIZE": str(project.program)} | env
        return subprocess.run(["bash", "-ec", script], cwd=project.root, env=env, capture_output=True).returncode

    return run


def test_a_baseline_is_started_on_purpose_and_then_holds(project, job):
    project.configure(cases=release(55, 60))
    gate(project, "--max-drop", "0.05")
    assert job() == 3
    assert job(NEW_BASELINE="true") == 0
    (project.root / "assize-run").rename(project.root / "baseline")
    assert job() == 0
    project.write("cases.jsonl", release(20, 60))
    assert job() == 1


def test_a_new_baseline_that_fails_still_leaves_its_report(project, job):
    project.configure(cases=release(10, 60))
    gate(project, "--threshold", "0.8")
    assert job(NEW_BASELINE="true") == 1
    assert (project.root / "assize-run/summary.md").exists()
