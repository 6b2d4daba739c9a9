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
        assert shard.use(shard="1/1").result == ("", 0)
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
    finished(github, low)["head_sha"] = "unrelated"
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


def test_the_latest_run_is_taken_in_whichever_order_they_are_listed(gated, github, job):
    finished(github, folder_of(gated, 20))
    finished(github, folder_of(gated, 55))
    github.runs.reverse()
    gated.write("cases.jsonl", release(20, 60))
    assert job().use().result == ("fail", 1)


def test_an_expired_baseline_blocks_and_the_comment_gives_the_way_out(gated, github, job):
    finished(github, folder_of(gated, 55))
    finished(github, folder_of(gated, 55), expired=True)
    assert job("pull_request").use().result == ("blocked", 3)
    assert "assize-accept" in github.comments[0]["body"]


def test_a_server_error_is_tried_again(gated, github, job):
    finished(github, folder_of(gated, 55))
    errors = iter([502])
    github.refuses = lambda method, path: path.endswith("/zip") and next(errors, None)
    assert job().use().result == ("pass", 0)


def test_a_project_that_compares_nothing_gets_no_baseline_and_no_warning(project, github, job):
    project.configure(cases=release(58, 60))
    gate(project, "--threshold", "0.6")
    github.refuses = lambda method, path: "/actions/" in path and 403
    for use in (job("workflow_dispatch").use(new_baseline=True), job().use()):
        assert use.result == ("pass", 0)
        assert "--max-drop" not in use.log
