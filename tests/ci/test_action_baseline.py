"""A baseline comes only from a green run of this workflow, on this repository's default branch."""

import pytest
from forges import files_in
from gating import decide, gate, release


@pytest.fixture
def gated(project):
    project.configure(cases=release(55, 60))
    gate(project, "--max-drop", "0.05")
    return project


def folder_of(project, passes, green=True):
    """The files of a run with this many passes."""
    project.write("cases.jsonl", release(passes, 60))
    run = decide(project, code=3)
    return files_in((decide(project, "--baseline", run.folder) if green else run).folder)


def finished(github, files, name="assize-run", conclusion="success", expired=False, **about):
    run = github.start_run(**about)
    run["conclusion"] = conclusion
    github.add_artifact(run, name, files, expired)
    return run


def test_a_baseline_is_started_on_purpose_and_then_holds(gated, github, job):
    assert job().use().result == ("blocked", 3)
    assert job("workflow_dispatch", branch="topic").use(new_baseline=True).failed == ["prepare"]
    assert job("workflow_dispatch").use(new_baseline=True).result == ("pass", 0)
    assert job("pull_request").use().result == ("pass", 0)
    gated.write("cases.jsonl", release(20, 60))
    assert job().use().result == job().use().result == ("fail", 1)
    assert set(github.storage_saw) == {None}


def test_a_new_baseline_still_meets_the_threshold(project, github, job):
    project.configure(cases=release(10, 60))
    gate(project, "--threshold", "0.8")
    use = job("workflow_dispatch").use(new_baseline=True, arguments="--max-calls 100 --allow-synthetic")
    assert use.result == ("fail", 1)
    assert len(github.artifacts) == 1


def test_shards_start_a_baseline_and_are_held_to_it(gated, job):
    def sharded(event, **inputs):
        shard = job(event)
        shard.use(shard="1/1")
        return job(shard.run).use(merge=True, **inputs).result

    assert sharded("workflow_dispatch", new_baseline=True) == ("pass", 0)
    gated.write("cases.jsonl", release(20, 60))
    assert sharded("push") == ("fail", 1)


def test_no_other_run_can_lower_the_baseline(gated, github, job):
    finished(github, folder_of(gated, 55))
    red, low = folder_of(gated, 20, green=False), folder_of(gated, 20)
    for _ in range(120):
        finished(github, low, event="pull_request", repository=2)
    for event in ("pull_request", "pull_request_target", "workflow_run", "issue_comment"):
        finished(github, low, event=event)
    finished(github, low, repository=2)
    finished(github, low)["head_repository"] = None
    finished(github, low, branch="topic")
    finished(github, low, on_branch=False)  # a tag called trunk
    finished(github, low, workflow=2)
    finished(github, low, name="assize-run-2")
    finished(github, low, conclusion="failure")
    finished(github, red)  # under continue-on-error
    finished(github, {"notes.txt": b""})
    assert job("pull_request").use().result == ("fail", 1)
    finished(github, low)
    assert job("pull_request").use().result == ("pass", 0)


def test_a_repeated_run_gives_its_last_attempt(gated, github, job):
    run = finished(github, folder_of(gated, 20))
    run["run_attempt"] = 3
    github.add_artifact(run, "assize-run.attempt-2", folder_of(gated, 55))
    gated.write("cases.jsonl", release(20, 60))
    assert job().use().result == ("fail", 1)


def test_a_baseline_that_cannot_be_had_blocks(gated, github, job):
    finished(github, folder_of(gated, 55))
    github.refuses = lambda method, path: "/actions/" in path and 403
    refused = job().use()
    assert refused.result == ("blocked", 3)
    assert "actions: read" in refused.log and "new-baseline" in refused.log
    github.refuses = lambda method, path: None
    finished(github, folder_of(gated, 55), expired=True)
    assert job().use().result == ("blocked", 3)
