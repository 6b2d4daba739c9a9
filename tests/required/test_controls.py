"""When controls are asked, and what happens when they cannot be. tests/lanes has a judge that changes."""

import pytest
from gating import approve, decide, gate, refusal, release, worth
from workspace import assert_names, jsonl


@pytest.fixture
def gated(project):
    project.configure(cases=release(185), metrics__accuracy={"labels": "labels.jsonl"})
    gate(project, "--threshold", 0.8)
    return project


def test_controls_are_calls_and_not_cases_and_a_run_from_the_store_needs_none(gated):
    assert gated.assize("check", "--json").json["calls"] == 220
    run = decide(gated)
    assert (run.lane["calls"], run.metric["cases"], len(run.rows)) == (220, 200, 200)
    assert run.metric["controls"] == {"state": "steady", "count": 20, "limit": 6, "passed": 0, "lost": 0, "cause": ""}
    assert decide(gated, run.folder, command="verdict").metric["controls"] == run.metric["controls"]
    again = decide(gated)
    assert (again.lane["calls"], again.metric["controls"]) == (0, None)


def test_controls_come_out_of_the_budget(gated):
    short = decide(gated, "--max-calls", 5, code=3)
    assert (short.lane["calls"], short.metric["controls"]["state"]) == (5, "unsettled")
    assert decide(gated, "--max-calls", 50, code=3).metric["scored"] == 30


@pytest.mark.parametrize("fault", ["gone", "edited", "relabelled", "withheld"])
def test_labels_that_no_longer_hold_the_controls_block_the_gate_before_any_call(gated, fault):
    rows = jsonl(gated.root / "labels.jsonl")
    change = {"edited": {"output": "Other"}, "relabelled": {"label": "pass"}, "withheld": {"data_policy": "forbidden"}}
    gated.write("labels.jsonl", [row | change.get(fault, {}) for row in rows])
    if fault == "gone":
        (gated.root / "labels.jsonl").unlink()
    assert gated.assize("check", "--json").json["metrics"]["accuracy"]["obstacles"][0] == "incomplete_evidence"
    run = decide(gated, code=3)
    assert (run.metric["reasons"], run.metric["controls"]["lost"], run.lane["calls"]) == (
        ["incomplete_evidence"],
        20,
        0,
    )
    assert_names(run.metric["findings"][0], "labels.jsonl")
    assert "`labels`" in run.json["next_step"]
    gated.write("labels.jsonl", rows[:-15])
    assert decide(gated).metric["controls"]["lost"] == 0


def test_stored_scores_pass_no_gate_whose_labels_are_gone(gated):
    folder = decide(gated).folder
    labels = (gated.root / "labels.jsonl").rename(gated.root / "aside")
    for run in (decide(gated, code=3), decide(gated, folder, command="verdict", code=3)):
        assert (run.metric["reasons"], run.metric["controls"]["lost"]) == (["incomplete_evidence"], 20)
    labels.rename(gated.root / "labels.jsonl")
    assert decide(gated, run.folder, command="verdict").metric["verdict"] == "pass"


def test_unreadable_labels_are_a_setup_error_since_they_could_hide_a_known_fail(gated):
    gated.write("labels.jsonl", "{")
    assert_names(refusal(gated), "labels.jsonl:1")


def test_a_shard_without_its_controls_blocks_the_whole(gated):
    first = decide(gated, "--shard", "1/2").folder
    (gated.root / "labels.jsonl").unlink()
    second = decide(gated, "--shard", "2/2", "--refresh", code=3).folder
    assert decide(gated, first, second, command="verdict", code=3).metric["controls"]["state"] == "unsettled"


def test_replies_that_no_controls_vouched_for_never_decide_a_later_gate(project):
    project.configure(cases=release(185), metrics__accuracy={"labels": "labels.jsonl"})
    gate(project)
    labels = (project.root / "labels.jsonl").rename(project.root / "aside")
    unchecked = decide(project)
    assert unchecked.metric["scored"] == 200
    assert "labels.jsonl" in " ".join(unchecked.metric["findings"])
    labels.rename(project.root / "labels.jsonl")
    approve(project, "--threshold", 0.8)
    assert decide(project, unchecked.folder, command="verdict", code=3).metric["reasons"] == ["incomplete_evidence"]
    assert decide(project).lane["calls"] == 220


def test_a_study_whose_labels_lie_elsewhere_has_no_controls_and_says_so(project):
    project.configure(cases=release(185), metrics__accuracy={"labels": "labels/accuracy"})
    assert "labels/accuracy" in project.assize("calibrate", "accuracy", code=2).err
    gate(project, "--threshold", 0.8)
    run = decide(project)
    assert (run.metric["controls"]["count"], run.lane["calls"]) == (0, 200)
    assert "labels/accuracy" in " ".join(run.metric["findings"])
    project.write("labels/accuracy/first.jsonl", jsonl(project.root / "labels.jsonl"))
    assert decide(project, "--refresh").metric["controls"]["count"] == 20


def test_a_panel_that_the_store_settles_needs_no_controls(project):
    tables = {f"judges__{name}": {"adapter": "fake", "model": name} for name in ("second", "third")}
    panel = {"labels": "labels.jsonl", "judge": ["main", "second", "third"]}
    project.configure(cases=release(185), metrics__accuracy=panel, **tables)
    gate(project, "--threshold", 0.8)
    assert decide(project).metric["controls"]["count"] == 20
    assert decide(project).metric["controls"] is None


def test_adding_labels_asks_the_controls_and_never_lowers_their_count(gated):
    more = gated.write("more.jsonl", [worth(f"late{i}", 1, label="pass") for i in range(10)])
    labels = jsonl(gated.root / "labels.jsonl")
    gated.write("labels.jsonl", labels[:10])
    assert_names(gated.assize("calibrate", "accuracy", "--add", more, code=2).err, 20, "labels.jsonl")
    gated.assize("calibrate", "accuracy", "--add", "labels.jsonl")
    assert decide(gated, code=3).metric["controls"]["lost"] == 20
    gated.write("labels.jsonl", labels)
    assert gated.assize("calibrate", "accuracy", "--add", more, "--json").json["lane"]["calls"] == 40


def test_taking_the_labels_off_a_metric_ends_its_controls_only_with_a_new_study(gated):
    gated.configure()
    assert decide(gated, code=3).metric["controls"]["state"] == "unsettled"
    gated.assize("calibrate", "accuracy", "--add", gated.write("more.jsonl", [worth("late", 1, label="pass")]), code=2)
    gate(gated, "--threshold", 0.8)
    assert decide(gated).metric["controls"] is None


@pytest.mark.parametrize("pause", ["retired", "pass_score"])
def test_replies_that_are_stored_while_a_gate_is_paused_come_after_controls(gated, pause):
    if pause == "retired":
        gated.assize("retire", "accuracy", "--approver", "release-owner", "--rationale", "For a week")
    else:
        gated.configure(metrics__accuracy={"labels": "labels.jsonl", "pass_score": 0.6})
    assert decide(gated, code=None).lane["calls"] == 220
