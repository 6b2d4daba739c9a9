"""The whole job can be done from Python, with no file of cases or labels."""

import json
import tempfile

import pandas
import pytest
from gating import OUTPUTS, release, worth
from reviewing import FAILURES, PASSES
from workspace import assert_names, case, scored

import assize

SIGNED = {"approver": "owner", "rationale": "Agreed"}
CELLS = [(1, True)] * 76 + [(0, True)] * 4 + [(1, False)] * 2 + [(0, False)] * 38
LABELS = [worth(f"s{number}", value, label=label) for number, (value, label) in enumerate(CELLS)]
SHORT = {"judge": None, "rubric": None, "check": "words", "max": 9}


@pytest.fixture(autouse=True)
def no_temporary_file_is_left(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.iterdir()) == []


def test_from_labels_through_a_review_to_a_pass(project):
    project.configure(dataset={"path": None})
    study = assize.calibrate("accuracy", [pandas.DataFrame(LABELS[:50]), LABELS[50:]])
    assert study and (study.tp, study.fn, study.fp, study.tn) == (76, 4, 2, 38)
    assert len(study.to_pandas()) == 6

    cases = release(PASSES)
    assert assize.approve("accuracy", threshold=0.9, cases=cases, **SIGNED).terms.min_cases == 190
    undecided = assize.run(cases, allow_synthetic=True)
    assert (undecided.verdict, undecided.metrics["accuracy"].reasons) == ("blocked", ["inconclusive"])

    sheet = assize.review(undecided).to_pandas()
    assert set(sheet["id"]) >= FAILURES
    decided = assize.verdict(undecided, review=sheet.assign(label="pass"), allow_synthetic=True)
    assert (decided.verdict, decided.metrics["accuracy"].gate.mode) == ("pass", "reviewed")
    assert len(decided.evidence) == 200

    with pytest.raises(assize.Refused):
        assize.review(decided)
    assert assize.retire("accuracy", **SIGNED).calibration == "retired"


def test_a_sample_comes_back_as_an_audit(project):
    project.configure()
    cases = release(195)
    assize.calibrate("accuracy", LABELS)
    assize.approve("accuracy", threshold=0.7, cases=cases, **SIGNED)
    audit = [row | {"label": row["output"] == OUTPUTS[1]} for row in assize.sample(cases, size=80).rows]
    assert assize.run(cases, audit=audit, allow_synthetic=True).metrics["accuracy"].gate.mode == "audited"
    assert assize.sample(cases, size=5, out="labels.html").file == "labels.html"


def test_a_judge_that_is_not_admitted_is_a_result_and_its_approval_is_refused(project):
    project.configure(cases=release(200))
    study = assize.calibrate("accuracy", LABELS[70:90])
    assert not study and study.reasons
    with pytest.raises(assize.Refused):
        assize.approve("accuracy", threshold=0.5, **SIGNED)
    assert assize.trial("accuracy", LABELS).to_pandas()["judge"].tolist() == ["main"]


def test_approve_never_sizes_a_gate_by_other_cases_than_the_runs(project):
    project.configure(cases=release(3, total=3), metrics__accuracy=SHORT)
    assize.run(release(200))
    with pytest.raises(assize.SetupError) as raised:
        assize.approve("accuracy", threshold=1, **SIGNED)
    assert_names(str(raised.value), "cases")
    assert assize.approve("accuracy", threshold=1, cases=release(200), **SIGNED).terms.min_cases == 190
    assize.run(release(3, total=3))
    assert assize.approve("accuracy", threshold=1, **SIGNED).terms.min_cases == 3


@pytest.mark.parametrize("text", ["--json", "-x", "a=b c", "[a,b]", "$(true) 'é'\n\"", "~", "%%", "++"])
def test_text_stays_text_on_the_command_line(project, text):
    project.configure(cases=[case("a")], metrics__accuracy=SHORT)
    record = assize.approve("accuracy", threshold=1, approver=text, rationale=text, allow_model=[text])
    assert [record.approver, record.rationale, *record.terms.allowed_models] == [text] * 3


@pytest.mark.parametrize("folder", ["--json", "run", "[a,b]"])
def test_a_folder_may_have_any_name(project, folder):
    project.configure(cases=[case("a")])
    assize.run(out=folder)
    assert assize.verdict(folder).dataset.cases == 1


def test_runs_are_compared_ranked_and_followed(project):
    project.configure()
    old, new = assize.run(release(200), out="old"), assize.run(release(100), out="new")
    comparison, ranking, trend = assize.compare(old, "new"), assize.rank([old, new]), assize.trend(old, new)
    assert comparison.json == project.assize("compare", old.folder, "new", "--json").json
    assert comparison.to_pandas()["against_first.difference.estimate"][1] == -0.5
    assert ranking.metrics["accuracy"].candidates[0].score == 1
    for frame, column in (comparison.to_pandas(), "mean"), (ranking.to_pandas(), "score"), (trend.to_pandas(), "mean"):
        assert frame[column].tolist() == [1, 0.5]
    assize.compare(new, old).report.save("back.html")
    assert (project.root / "back.html").read_text() != comparison.report.html


def test_pairs_are_made_judged_and_ranked(project):
    project.configure()
    project.write("poor.jsonl", release(0, total=30))
    made = assize.pairs({"good": pandas.DataFrame(release(30, total=30)), "poor": "poor.jsonl"})
    candidates = assize.rank(assize.run(made)).metrics["accuracy"].candidates
    assert [candidate.name for candidate in candidates] == ["good", "poor"]


def test_a_key_names_the_candidate_of_a_file_too(project):
    project.write("first/outputs.jsonl", release(3, total=3))
    project.write("second/outputs.jsonl", release(0, total=3))
    made = assize.pairs({"good": "first/outputs.jsonl", "poor": "second/outputs.jsonl"})
    assert {row["model_a"] for row in made.rows} == {"good", "poor"}


def test_a_failed_probe_is_false(project):
    project.configure(project.scripted([{"id": "a", "reply": "No verdict"}]), cases=[case("a")])
    assert assize.check() and not assize.check(probe=True)


def test_grade_gives_the_commands_document(project):
    command = project.assize("grade", "--output=It is 42.", "--check=contains", '--set=text="42"', "--json").json
    grade = assize.grade("It is 42.", check="contains", text="42")
    assert grade.json == command | {"reason": None, "winner": None}
    assert grade and not assize.grade("It is 41.", check="contains", text="42")
    assert list(project.root.iterdir()) == []


def test_grade_takes_a_pair_a_conversation_and_criteria(project):
    fake, texts = {"adapter": "fake"}, {"input": "When?", "context": [OUTPUTS[1]]}
    pair = assize.grade(OUTPUTS[0], output_b=OUTPUTS[1], **texts, rubric="pairwise_helpfulness", judge=fake)
    assert (pair.winner, pair.synthetic) == ("b", True)

    messages = [{"role": "user", "content": "Capital?"}, {"role": "assistant", "content": "Lima"}]
    assert assize.grade(messages=messages, check="equals", text="Lima").value == 1

    answers = {"1": {"rationale": "r", "score": 1}, "2": {"rationale": "r", "score": 0}}
    judge = project.scripted([{"id": "1", "reply": json.dumps({"criteria": answers})}])
    assert assize.grade("Hello", criteria=["Greets", "Signs"], grader="checklist", judge=judge).value == 0.5


def test_grade_takes_a_judge_by_name_or_as_its_table(project):
    table = project.scripted([scored("1", 0.25)])
    project.configure(table)
    for choice in {"judge": "main", "rubric": "Is it?"}, {"judge": table}, {"metric": "accuracy"}:
        grade = assize.grade("Hello", **choice)
        assert (grade.value, bool(grade)) == (0.25, False)
    with pytest.raises(assize.SetupError):
        assize.grade("Hello", judge={"model": "small"})
