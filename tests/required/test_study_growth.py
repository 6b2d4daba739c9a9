"""However labels join a study, they make no release look better than it is."""

import json

import pytest
from gating import approve, decide, gate, release, worth
from reviewing import FAILURES, PASSES, drawn_from, labelled
from workspace import jsonl

RECORD = "calibration/accuracy.json"
KEPT = {"metrics__accuracy": {"labels": "kept"}}


def calibrate(project, *arguments, **options):
    return project.assize("calibrate", "accuracy", *arguments, "--json", **options)


def add(project, name, tp=0, fn=0, fp=0, tn=0, code=0, **columns):
    cells = [(1, "pass")] * tp + [(0, "pass")] * fn + [(1, "fail")] * fp + [(0, "fail")] * tn
    rows = [worth(f"{name}-{i}", value, label=label, **columns) for i, (value, label) in enumerate(cells)]
    return calibrate(project, "--add", project.write(f"{name}.jsonl", rows), code=code)


def reasons(project):
    return decide(project, code=None).metric["reasons"]


def cohorts(project):
    return json.loads((project.root / RECORD).read_text())["study"].get("cohorts", [])


def test_labels_added_after_a_change_of_rubric_revive_no_approval(project):
    project.configure(cases=release(185))
    gate(project, "--threshold", 0.8)
    before = (project.root / RECORD).read_bytes()
    project.configure(rubric="Be generous.\n")
    add(project, "more", tp=10, tn=5, code=2)
    calibrate(project, "--add", "labels.jsonl", code=2)
    assert ((project.root / RECORD).read_bytes(), reasons(project)) == (before, ["stale"])

    calibrate(project, "--labels", "labels.jsonl")
    add(project, "more", tp=10, tn=5)
    assert reasons(project) == ["stale"]
    approve(project, "--threshold", 0.8)
    assert reasons(project) == []


def test_a_judges_harshness_on_another_model_does_not_lift_this_ones_release(project):
    project.configure(cases=release(140, model="writer-1"))
    gate(project, "--threshold", 0.8, model="writer-1")
    before = decide(project, code=1).metric["gate"]
    add(project, "other", tp=180, fn=120, fp=3, tn=57, model="writer-2")
    assert decide(project, code=1).metric["gate"] == before


@pytest.mark.parametrize(("model", "terms"), [({"model": "writer-1"}, ("--allow-model", "writer-2")), ({}, ())])
def test_no_approval_outranks_the_errors_that_were_measured_on_a_model(project, model, terms):
    project.configure(cases=release(185, model="writer-1"))
    gate(project, "--threshold", 0.8, **model)
    project.write("cases.jsonl", release(185, model="writer-2"))
    add(project, "audit", tp=40, fn=2, fp=16, tn=2, model="writer-2")
    assert reasons(project) == ["audit_required"]
    approve(project, "--threshold", 0.8, *terms)
    assert reasons(project) == ["audit_required"]


@pytest.mark.parametrize(("cells", "overruled"), [({"fp": 1, "tp": 3}, True), ({"tn": 1, "tp": 3}, False)])
def test_small_files_that_contradict_the_study_are_not_pooled_with_it(project, cells, overruled):
    project.configure(cases=release(185))
    gate(project, "--threshold", 0.8)
    for day in range(8):
        add(project, f"day{day}", **cells)
    assert [cohort["overrules"] for cohort in cohorts(project)] == [True] * overruled
    assert reasons(project) == ["audit_required"] * overruled


def test_the_judges_failures_do_not_join_a_study_one_at_a_time(project):
    project.configure(cases=release(150))
    gate(project, "--threshold", 0.8)
    assert [add(project, f"day{day}", fn=1, code=None).code for day in range(6)] == [0, 0, 2, 2, 2, 2]
    add(project, "fair", tp=20)


@pytest.fixture
def review(project):
    project.configure(cases=release(PASSES), **KEPT)
    gate(project, "--threshold", 0.9)
    return labelled(drawn_from(project, decide(project, code=3)), sorted(FAILURES)[:8])


@pytest.mark.parametrize("mark", [{}, {"sample": "week 12"}])
@pytest.mark.parametrize("files", ["apart", "together"])
def test_a_review_that_lost_its_mark_and_its_order_joins_no_new_study(project, review, files, mark):
    bare = [{key: row[key] for key in ("id", "input", "context", "output", "label")} | mark for row in review]
    bare.sort(key=lambda row: row["id"])
    project.write("all/review.jsonl", bare)
    study = jsonl(project.root / "labels.jsonl")
    project.write(*(("all/study.jsonl", study) if files == "apart" else ("all/review.jsonl", study + bare)))
    before = (project.root / RECORD).read_bytes()
    assert "review.jsonl" in calibrate(project, "--labels", "all", code=2).err
    assert (project.root / RECORD).read_bytes() == before


def test_a_weak_systems_outputs_may_join_a_new_study(project, review):
    weak = [worth(f"w{i}", int(i < 10), label=i < 11) for i in range(80)]
    labels = ("--labels", "labels.jsonl", "--labels", project.write("weak.jsonl", weak))
    assert calibrate(project, *labels).json["cases"] == 200


@pytest.mark.parametrize("how", [("--add",), ("--labels", "labels.jsonl", "--labels")])
def test_a_sample_brings_in_a_reviews_labels_only_as_far_as_it_was_labelled(project, review, how):
    project.write("kept/review.jsonl", review)
    project.assize("sample", "--size", 200, "--out", "drawn.jsonl")
    rows = jsonl(project.root / "drawn.jsonl")
    asked = [row for row in rows if not row["label"]]
    filled_in = [row for row in rows if row["label"]]
    begun = project.write("begun.jsonl", filled_in + labelled(asked[:21]) + asked[21:])
    assert calibrate(project, *how, begun).json["cases"] == 120 + 21 + 4
    assert calibrate(project, *how, project.write("done.jsonl", labelled(rows))).json["cases"] == 320


def test_a_draw_of_which_only_the_judges_failures_were_labelled_is_not_added(project):
    project.configure(cases=release(PASSES))
    gate(project, "--threshold", 0.9)
    project.assize("sample", "--size", 200, "--out", "drawn.jsonl")
    rows = [row | {"label": "pass"} if row["id"] in FAILURES else row for row in jsonl(project.root / "drawn.jsonl")]
    calibrate(project, "--add", project.write("some.jsonl", rows), code=2)
