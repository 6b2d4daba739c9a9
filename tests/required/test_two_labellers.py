"""Two people label one sample: they tie on its hard cases, and their spreadsheets rewrite its texts."""

import re

import pytest
from gating import approve, decide, gate, refusal, release, worth
from workspace import assert_names, jsonl

TABLE = ("tp", "fn", "fp", "tn")


def calibrate(project, *arguments, **options):
    return project.assize("calibrate", "accuracy", *arguments, "--json", **options)


def number(row):
    return int(row["id"][1:])


def labelled(rows, labeller, passes):
    return [row | {"labeller": labeller, "label": "pass" if passes(number(row)) else "fail"} for row in rows]


def whole_sample(project):
    project.assize("sample", "--size", 200, "--out", "drawn.jsonl")
    return sorted(jsonl(project.root / "drawn.jsonl"), key=number)


@pytest.fixture
def rows(project):
    """The judge passes the first 150 of 200 cases."""
    project.configure(cases=release(150), metrics__accuracy={"labels": "labels"})
    return whole_sample(project)


def disagree(project, rows, ties, folder="labels"):
    """Ann agrees with the judge. Bo also fails its first passes."""
    project.write(f"{folder}/ann.jsonl", labelled(rows, "Ann", lambda n: n < 150))
    project.write(f"{folder}/bo.jsonl", labelled(rows, "Bo", lambda n: ties <= n < 150))


def test_a_study_that_leaves_out_many_ties_admits_no_judge(project, rows):
    disagree(project, rows, 10)
    assert calibrate(project).json["cases"] == 190
    disagree(project, rows, 11)
    study = calibrate(project, code=1).json
    assert study["reasons"] == ["too_many_ties"]
    assert_names(study["next_step"], study["ties_page"], "--add")
    project.assize("approve", "accuracy", "--threshold", 0.6, "--approver", "Ann", "--rationale", "Good", code=1)


@pytest.mark.parametrize(("ties", "reasons"), [(10, []), (11, ["too_many_ties"])])
def test_a_trial_counts_ties_as_a_study_does(project, rows, ties, reasons):
    disagree(project, rows, ties)
    assert calibrate(project, "--trial").json["trials"][0]["reasons"] == reasons


def test_a_release_like_the_study_passes_the_suggested_threshold(project, rows):
    disagree(project, rows, 0)
    (threshold,) = re.findall(r"--threshold (\S+)", calibrate(project).json["next_step"])
    assert 0.6 <= float(threshold) < 0.75
    approve(project, "--threshold", threshold)
    assert decide(project).metric["verdict"] == "pass"


def test_decided_ties_join_the_cases_that_they_were_drawn_with(project, rows):
    disagree(project, rows, 30)
    page = (project.root / calibrate(project, code=1).json["ties_page"]).read_text()
    assert "Ticket r29" in page and "Ticket r30" not in page and rows[0]["sample"] in page

    project.write("labels/cy.jsonl", labelled(rows[:30], "Cy", lambda n: n >= 18))
    study = calibrate(project, "--add", "labels/cy.jsonl").json
    assert ([study[cell] for cell in TABLE], study["ties_page"]) == ([132, 0, 18, 50], None)
    calibrate(project, "--add", project.write("late.jsonl", [worth("late", 1, label="fail")]))
    approve(project, "--threshold", 0.5)
    run = decide(project)
    assert [run.metric["study"][cell] for cell in TABLE] == [132, 0, 19, 50]
    assert decide(project, "--audit", "labels").metric["gate"]["mode"] == "audited"


def test_added_labels_with_many_ties_wait_for_a_third_person(project):
    project.configure(cases=release(150))
    gate(project, "--threshold", 0.6)
    rows = whole_sample(project)
    disagree(project, rows, 12, "audit")
    assert_names(refusal(project, "--audit", "audit"), "r0", 11, 12)
    record = (project.root / "calibration/accuracy.json").read_bytes()
    assert_names(calibrate(project, "--add", "audit", code=2).err, 12, 200, "accuracy.html")
    assert (project.root / "calibration/accuracy.json").read_bytes() == record
    project.write("cy.jsonl", labelled(rows[:12], "Cy", lambda n: True))
    assert calibrate(project, "--add", "audit", "--add", "cy.jsonl").json["cases"] == 320


def test_a_text_that_a_spreadsheet_rewrote_does_not_become_a_second_case(project, rows):
    disagree(project, rows, 0)
    theirs = jsonl(project.root / "labels/bo.jsonl")
    project.write("labels/bo.jsonl", [row | {"output": "04-Jan"} if number(row) in (4, 76) else row for row in theirs])
    assert_names(calibrate(project, code=2).err, "bo.jsonl:5", "ann.jsonl:5", 77)
    project.write("labels/bo.jsonl", [row for row in theirs if number(row) not in (4, 76)])
    assert calibrate(project).json["cases"] == 200


def test_the_empty_sample_beside_its_labels_is_not_counted_as_skipped(project, rows):
    project.write("labels/empty.jsonl", rows)
    project.write("labels/ann.jsonl", labelled(rows[:199], "Ann", lambda n: n < 150))
    assert calibrate(project).json["unlabelled"] == 1


def test_an_open_run_is_sent_to_the_labels_that_it_already_has(project, rows):
    project.write("labels/ann.jsonl", labelled(rows, "Ann", lambda n: 8 <= n < 150 or n >= 190))
    calibrate(project)
    approve(project, "--threshold", 0.7)
    assert "`--audit`" in decide(project, code=3).json["next_step"]
    assert decide(project, "--audit", "labels").metric["verdict"] == "pass"
