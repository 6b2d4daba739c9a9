"""People's labels on a run's own outputs: they are never overruled, counted twice or asked for again."""

import json

import pytest
from gating import decide, gate, refusal, release, worth
from reviewing import FAILURES, PASSES, again, drawn_from, ids, labelled
from workspace import assert_names, jsonl

RECORD = "calibration/accuracy.json"
KEPT = {"metrics__accuracy": {"labels": "kept"}}
VITAL = [*release(190), worth("vital", 0, must_pass=True), worth("fine", 1, must_pass=True)]


def gated(project, cases, threshold):
    project.configure(cases=cases, **KEPT)
    gate(project, "--threshold", threshold)


def sampled(project, size, *arguments, name="drawn.jsonl"):
    project.assize("sample", "--size", size, "--out", name, *arguments)
    return jsonl(project.root / name)


def calibrate(project, *arguments, **options):
    return project.assize("calibrate", "accuracy", *arguments, "--json", **options)


def reasons(project, *arguments):
    return decide(project, *arguments, code=None).metric["reasons"]


def test_an_audit_that_contradicts_the_study_is_not_drowned_in_it(project):
    gated(project, release(910, 1000), 0.85)
    decide(project)
    bad = {f"r{i}" for i in range(1000) if i >= 910 or i % 4 == 0}
    audit = project.write("kept/audit.jsonl", labelled(sampled(project, 80), bad))
    assert reasons(project) == reasons(project, "--early-stop") == ["audit_required"]

    calibrate(project, "--add", audit)
    assert [one["overrules"] for one in json.loads((project.root / RECORD).read_text())["study"]["cohorts"]] == [True]
    (project.root / "kept/audit.jsonl").unlink()
    assert reasons(project) == ["incomplete_evidence", "audit_required"]


def test_an_audit_that_agrees_with_the_study_leaves_a_healthy_release_green(project):
    gated(project, release(185), 0.8)
    audit = project.write("kept/audit.jsonl", labelled(sampled(project, 60), {"r0", "r190", "r191", "r192"}))
    decide(project)
    calibrate(project, "--add", audit)
    assert decide(project).metric["study"]["tp"] > 110


@pytest.mark.parametrize(
    "known_fails, expected", [(3, []), (25, ["audit_required"]), (40, ["audit_required"]), (41, ["below_threshold"])]
)
def test_known_fails_bound_the_result_however_they_were_chosen(project, known_fails, expected):
    gated(project, release(190), 0.8)
    project.write("kept/complaints.jsonl", [row | {"label": "fail"} for row in release(known_fails, known_fails)])
    run = decide(project, code=None)
    assert run.metric["reasons"] == expected
    assert run.metric["gate"]["estimate"] == pytest.approx(1 - known_fails / 200)


def test_a_review_that_asked_for_an_audit_still_does_when_it_is_remembered(project):
    gated(project, [case | {"must_pass": i >= 188} for i, case in enumerate(release(188))], 0.8)
    rows = drawn_from(project, decide(project, code=3))
    project.write("kept/review.jsonl", labelled(rows, {f"r{i}" for i in range(188)}))
    assert reasons(project) == ["audit_required"]


def test_a_persons_latest_word_counts_and_an_unordered_contradiction_is_refused(project):
    gated(project, VITAL, 0.8)
    rows = drawn_from(project, decide(project, code=3))

    def download(name, second, bad=()):
        time = f"2026-03-14T09:30:0{second}.000Z" if second else ""
        project.write(f"downloads/{name}.jsonl", labelled(rows, bad, labeller="Ann", labelled_at=time))

    download("a", 1)
    download("c", 2)
    download("b", 3, {"vital"})
    assert reasons(project, "--review", "downloads") == ["must_pass_failed"]
    download("d", 4)
    assert reasons(project, "--review", "downloads") == []
    download("b", None, {"vital"})
    assert_names(refusal(project, "--review", "downloads"), "b.jsonl", "d.jsonl", "Ann")


def test_copies_are_not_people(project):
    gated(project, VITAL, 0.8)
    rows = drawn_from(project, decide(project, code=3))
    project.write("kept/unnamed.jsonl", labelled(rows))
    project.write("given/edited.jsonl", labelled(rows, ids(rows) - {"vital"}))
    project.write("given/ann.jsonl", labelled(rows, {"vital"}, labeller="Ann"))
    assert reasons(project, "--review", "given") == ["needs_review"]

    study = jsonl(project.root / "labels.jsonl")
    for name, part in (("a first half", study[:60]), ("study", study), ("study - Copy", study)):
        project.write(f"kept/{name}.jsonl", part)
    found = calibrate(project).json
    assert (found["cases"], found["labellers"]["shared"]) == (120, 0)


def test_a_tie_does_not_clear_a_must_pass_case_that_the_judge_passed(project):
    gated(project, [*release(190), worth("fine", 1, must_pass=True)], 0.8)
    project.write("kept/tie.jsonl", [worth("fine", 1, label=word, labeller=word) for word in ("pass", "fail")])
    run = decide(project, code=3)
    assert run.metric["reasons"] == ["needs_review"]
    again(project, run, "--review", project.write("third.jsonl", labelled(drawn_from(project, run), labeller="Cy")))


def test_a_review_answers_only_the_rubric_that_it_asked(project):
    gated(project, VITAL, 0.8)
    rows = drawn_from(project, decide(project, code=3))
    review = project.write("kept/review.jsonl", labelled(rows))
    gate(project, "--threshold", 0.8)
    decide(project)
    project.write("kept/failed.jsonl", [worth("fine", 1, label="fail", sample=rows[0]["sample"])])
    project.write("rubric.md", "Is the answer free of personal data?\n")
    gate(project, "--threshold", 0.8)
    assert decide(project, code=3).metric["must_pass"]["open"] == 2
    assert_names(refusal(project, "--review", review), "review.jsonl", "rubric")


def test_a_review_that_lost_its_mark_joins_no_study(project):
    gated(project, release(PASSES), 0.9)
    rows = labelled(drawn_from(project, decide(project, code=3)), sorted(FAILURES)[:8])
    bare = [{key: row[key] for key in ("input", "context", "output", "label")} for row in rows]
    before = (project.root / RECORD).read_bytes()
    for lost in (bare, sorted(bare, key=lambda row: row["input"])):
        calibrate(project, "--add", project.write("bare.jsonl", lost), code=2)
    assert (project.root / RECORD).read_bytes() == before
    project.write("kept/study.jsonl", jsonl(project.root / "labels.jsonl"))
    project.write("kept/bare.jsonl", bare)
    study = calibrate(project).json
    assert (study["cases"], study["reviewed"]) == (120, len(bare))


def test_a_draw_lasts_until_the_bad_outputs_of_its_sample_are_fixed(project):
    cases = release(870, 1000)
    gated(project, cases, 0.9)
    rows = drawn_from(project, decide(project, code=3))
    bad = sorted(number for row in rows if (number := int(row["id"][1:])) >= 870)[:20]
    project.write("kept/review.jsonl", labelled(rows, {f"r{number}" for number in bad}))
    unread = next(number for number in range(870) if f"r{number}" not in ids(rows))
    del cases[unread]
    project.write("cases.jsonl", cases)
    assert decide(project).metric["review"]["failures"]["unlabelled"] == 0

    project.write("cases.jsonl", [case for case in cases if case["id"] != f"r{bad[0]}"])
    fixed = decide(project, code=3)
    assert fixed.metric["review"]["failures"]["unlabelled"] > 10
    assert "--review EARLIER" in fixed.json["next_step"]


def test_a_sample_reuses_a_reviews_labels_once_and_stays_a_whole_draw(project):
    gated(project, release(PASSES), 0.9)
    review = labelled(drawn_from(project, decide(project, code=3)), sorted(FAILURES)[:11], labeller="Ann")
    given = sampled(project, 200, "--review", project.write("review.jsonl", review), name="given.jsonl")
    project.write("kept/review.jsonl", review)
    rows = sampled(project, 200)
    for sample in (given, rows):
        assert {row["id"]: row["label"] for row in sample if row["label"]} == {
            one["id"]: one["label"] for one in review
        }
    assert not any(row["label"] for row in sampled(project, 200, "--ask-again", name="blank.jsonl"))

    audit = project.write("kept/audit.jsonl", labelled(rows, labeller="Bo"))
    assert decide(project, "--audit", audit).metric["gate"]["mode"] == "audited"
    study = calibrate(project, code=None).json
    assert [study[cell] for cell in ("tp", "fn", "fp", "tn")] == [175, 14, 0, 11]

    # Ann against Cy is a tie: the filled-in copy of her label is no third vote.
    project.write("kept/cy.jsonl", [row | {"label": "fail", "labeller": "Cy"} for row in review if row["id"] == "r199"])
    assert [row["id"] for row in sampled(project, 200, name="last.jsonl") if not row["label"]] == ["r199"]


def test_sample_advises_adding_to_a_study_that_is_there(project):
    project.configure(cases=release(185))
    assert "--labels" in project.assize("sample", "--size", 5, "--out", "first.csv").out
    gate(project, "--threshold", 0.8)
    assert "--add" in project.assize("sample", "--size", 5, "--out", "second.csv").out


def test_a_cohort_says_what_it_lacks_and_then_gives_the_forecast(project):
    project.configure(cases=release(185, model="old"))
    gate(project, "--threshold", 0.8, model="old")
    project.write("cases.jsonl", release(185, model="new"))

    def add(numbers):
        rows = [worth(f"n{i}", int(i < 60), label=i < 60, model="new") for i in numbers]
        calibrate(project, "--add", project.write("more.jsonl", rows))

    add(range(61))
    run = decide(project, code=3)
    assert_names(run.metric["findings"][0], 61)
    assert_names(run.json["next_step"], 9, "--add NEW")
    add(range(61, 80))
    terms = ("--threshold", 0.8, "--approver", "release-owner", "--rationale", "Agrees", "--json")
    forecast = project.assize("approve", "accuracy", *terms).json["forecast"]
    assert 0.75 in [value["people_pass_rate"] for value in forecast.values() if isinstance(value, dict)]


def test_a_note_may_be_long(project):
    project.configure(cases=release(1, 1))
    note = "It quotes the wrong day. " * 20 + "Fix it."
    study = calibrate(project, "--labels", project.write("l.jsonl", [worth("a", 1, label="fail", note=note)]), code=1)
    assert study.json["notes"][0]["notes"][0]["text"] == note
