"""A pull request that alters a gate, or that no baseline fits, needs the label. The label lifts nothing else."""

import shutil

import pytest
from forges import records_in
from gating import approve, gate, release

LABELS = [{"name": "assize-accept"}]


@pytest.mark.parametrize("change", ["approve", "retire", "delete"])
def test_a_pull_request_is_not_judged_by_its_own_terms_without_the_label(project, github, job, change):
    project.configure(cases=release(40, 60))
    gate(project, "--threshold", "0.95")
    github.base_records = records_in(project)
    if change == "approve":
        approve(project, "--threshold", "0.2")
    elif change == "retire":
        project.assize("retire", "accuracy", "--approver", "release-owner", "--rationale", "Not needed")
    else:
        shutil.rmtree(project.root / "calibration")
        project.configure()
    github.pull["labels"] = [{"name": "assize-accepted"}]
    refused = job("pull_request")
    assert refused.use().failed == ["history"]
    assert "assize-accept" in github.comments[0]["body"]
    github.pull["labels"] = LABELS
    assert job(refused.run).use().result[1] == 0
    assert "assize-accept" in github.comments[0]["body"]


def test_only_this_projects_records_count_and_a_new_one_needs_no_label(project, github, job):
    project.configure(cases=release(58, 60))
    other = project.write("other/calibration/accuracy.json", "{}")
    project.write("other/assize.toml", "")
    github.base_records = records_in(project)
    other.unlink()
    gate(project, "--threshold", "0.6")
    assert job("pull_request").use().result == ("pass", 0)
    assert job("pull_request").use(config="./other/assize.toml").failed == ["history"]


@pytest.fixture
def started(project, job):
    """Two gates with --max-drop, and their baseline. Only `accuracy` has a judge."""
    project.configure(cases=release(55, 60), metrics__monday={"check": "contains", "text": "Monday"})
    gate(project, "--max-drop", "0.05")
    approve(project, "--max-drop", "0.01", metric="monday")
    assert job("workflow_dispatch").use(new_baseline=True).result == ("pass", 0)
    return project


def test_the_label_takes_a_new_study_through_the_queue_to_a_new_baseline(started, github, job):
    gate(started, "--max-drop", "0.05")
    assert job("pull_request").use().result == ("blocked", 3)
    github.pull["labels"] = LABELS
    assert job("pull_request").use().result == job("merge_group").use().result == ("pass", 0)
    assert job().use().result == ("blocked", 3)
    github.pull["merged_at"] = "2026-01-01T00:00:00Z"
    assert job().use().result == ("pass", 0)
    github.pull["labels"] = []
    assert job("pull_request").use().result == ("pass", 0)


def test_the_label_lets_cases_be_removed(started, github, job):
    started.assize("retire", "monday", "--approver", "release-owner", "--rationale", "Not needed")
    started.write("cases.jsonl", release(55, 60)[4:])
    approve(started, "--max-drop", "0.06")
    assert job("pull_request").use().verdict["metrics"]["accuracy"]["reasons"] == ["inconclusive"]
    github.pull["labels"] = LABELS
    assert job("pull_request").use().result == ("pass", 0)


def test_the_label_lifts_no_regression(started, github, job):
    github.pull["labels"] = LABELS
    started.write("cases.jsonl", release(20, 60))
    assert job("pull_request").use().result == ("fail", 1)
    gate(started, "--max-drop", "0.05")
    assert job("pull_request").use().verdict["metrics"]["monday"]["reasons"] == ["regression"]


@pytest.mark.parametrize("refused", ["/contents/", "/git/", "/pulls/", "/actions/", "/zip"])
def test_an_api_that_refuses_is_never_green(started, github, job, refused):
    github.pull["labels"] = LABELS
    github.refuses = lambda method, path: refused in path and 403
    use = job("pull_request").use()
    assert use.failed == ["history"]
    assert "actions: read" in use.log
