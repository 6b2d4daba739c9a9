"""Labels from several people and files, and labels that are added to a study later."""

import json
import shutil

import pytest
from gating import OUTPUTS, approve, decide, gate, refusal, release, worth
from workspace import SOURCE, assert_names, jsonl

RECORD = "calibration/accuracy.json"
TABLE = ("tp", "fn", "fp", "tn")


def calibrate(project, *arguments, **options):
    return project.assize("calibrate", "accuracy", *arguments, "--json", **options)


def add(project, rows, **options):
    return calibrate(project, "--add", project.write("more.jsonl", rows), **options)


def said(labeller, labels, **columns):
    """One person's labels on the cases c0, c1 and so on, of which the judge passes the even ones."""
    words = {"p": "pass", "f": "fail", "-": ""}
    return [
        worth(f"c{i}", 1 - i % 2, label=words[label], labeller=labeller, **columns) for i, label in enumerate(labels)
    ]


def cells(study):
    return [study[cell] for cell in TABLE]


def drawn_and_labelled(project, size=100):
    (project.root / "drawn.jsonl").unlink(missing_ok=True)
    project.assize("sample", "--size", size, "--out", "drawn.jsonl")
    return [row | {"label": row["output"].startswith(OUTPUTS[1])} for row in jsonl(project.root / "drawn.jsonl")]


@pytest.fixture
def gated(project):
    project.configure(cases=release(185, model="writer-1"))
    gate(project, "--threshold", 0.8, model="writer-1")
    return project


def test_three_people_in_a_folder_are_merged_by_majority(project):
    project.configure(cases=release(1, 1), metrics__accuracy={"labels": "labels"})
    project.write("labels/ann.jsonl", said("Ann", "pfpfp"))
    project.write("labels/ann again.jsonl", said("ANN", "pf"))
    project.write("labels/late/bo.jsonl", said("Bo", "pffff"))
    header = "id,input,context,output,label,Labeller,Note\n"
    lines = [",".join([*row.values(), "Too curt" if row["id"] == "c2" else ""]) for row in said("Cy", "pfpp-")]
    project.write("labels/cy.csv", header + "\n".join(lines))
    project.write("labels/README.md", "Ours")
    study = calibrate(project, code=1).json
    people = study["labellers"]
    assert (cells(study), people["count"], people["shared"]) == ([2, 0, 0, 2], 3, 5)
    assert (people["disputed"], people["tied"]) == (["c4", "c2", "c3"], ["c4"])
    # 7 passes and 7 fails, with 6 disagreeing coincidences.
    assert people["alpha"] == pytest.approx(1 - 13 * 6 / 98)
    assert people["person_agreement"] == pytest.approx((1 + 1 + 1 / 3 + 1 / 3 + 0) / 5)
    assert people["judge_agreement"] == pytest.approx((1 + 1 + 2 / 3 + 2 / 3 + 1 / 2) / 5)
    assert [(one["id"], one["notes"]) for one in study["notes"]] == [("c2", [{"labeller": "Cy", "text": "Too curt"}])]
    assert "Too curt" not in (project.root / RECORD).read_text()
    assert_names(project.assize("calibrate", "accuracy", code=1).out, "c4", "0.204", "53.3%", "76.7%")
    assert calibrate(project, "--labels", "labels", "--labels", "labels/cy.csv", code=1).json["labellers"] == people


def test_a_person_counts_once_and_an_id_does_not_make_a_case(project):
    project.configure(cases=release(1, 1))
    loud = said("Ann", "f") * 3 + said("Bo", "p") + said("Cy", "p")
    other_text = [worth("c0", 0, label="fail")]
    undecided = [worth("u", 1, label=label, labeller="Ann") for label in ("pass", "fail")]
    study = calibrate(project, "--labels", project.write("l.jsonl", loud + other_text + undecided), code=1).json
    assert (cells(study), study["labellers"]["tied"]) == ([1, 0, 0, 1], ["u"])
    project.assize("check")


def test_a_case_that_any_row_withholds_is_neither_sent_nor_shown(project):
    project.configure(cases=release(1, 1))
    rows = said("Ann", "pf", note="Card 4111") + said("Bo", "f", data_policy="forbidden") + said("Cy", "p")
    rows[1]["note"] = ""
    outcome = calibrate(project, "--labels", project.write("l.jsonl", rows), code=1)
    assert (outcome.json["lane"]["calls"], outcome.json["labellers"]["disputed"]) == (2, ["c0"])
    assert "Card 4111" not in outcome.out and "Ticket c0" not in outcome.out


def test_alpha_of_pairs_tells_a_tie_from_a_win(project):
    project.configure(cases=release(1, 1))
    rows = [
        {"input": f"Q{i}", "output_a": "Yes", "output_b": "No", "label": label}
        for i, labels in enumerate([("a", "a"), ("b", "b"), ("tie", "tie", "a")])
        for label in labels
    ]
    people = calibrate(project, "--labels", project.write("l.jsonl", rows), code=1).json["labellers"]
    assert people["alpha"] == pytest.approx(1 - 6 * 2 / 32)
    assert people["disputes"][0]["label"] == 0.5


def test_stars_are_read_on_the_label_scale(project):
    rows = [worth(f"c{i}", 1, label=label) for i, label in enumerate([1, 2, "3", 5, "pass", "25%"])]
    project.configure(cases=release(1, 1))
    assert "label_scale" in calibrate(project, "--labels", project.write("l.jsonl", rows), code=2).err
    project.configure(dataset={"label_scale": [1, 5]})
    calibrate(project, "--labels", "l.jsonl", code=1)
    kept = json.loads((project.root / RECORD).read_text())["study"]["cases"]
    assert [one["label"] for one in kept] == [0, 0.25, 0.5, 1, 1, 0.25]
    project.write("l.jsonl", [*rows, worth("zero", 1, label=0)])
    assert_names(calibrate(project, "--labels", "l.jsonl", code=2).err, "l.jsonl:7", 1, 5)
    project.configure(dataset={"label_scale": [5, 1]})
    assert "label_scale" in project.assize("check", code=2).err


def test_where_applies_to_files_that_have_its_column_and_slices_are_shown(project):
    tables = {"dataset": {"slices": ["language"]}, "metrics__accuracy": {"where": {"tier": "gold"}}}
    project.configure(cases=release(1, 1, tier="gold", language="de"), **tables)
    tagged = [
        worth("a", 1, label="fail", tier="gold", language="de"),
        worth("b", 0, label="fail", tier="Gold", language="en"),
        worth("c", 1, label="pass", tier="free", language="en"),
    ]
    project.write("labels/tagged.jsonl", tagged)
    project.write("labels/plain.jsonl", [worth("d", 1, label="pass")])
    study = calibrate(project, "--labels", "labels", code=1).json
    assert (cells(study), study["elsewhere"]) == ([1, 0, 1, 1], 1)
    assert {name: one["tnr"] for name, one in study["slices"].pop("language").items()} == {"de": 0, "en": 1}
    assert not study["slices"]


def test_an_audit_may_come_as_shares_and_opinions_but_not_with_a_tie(gated):
    rows = drawn_and_labelled(gated)
    whole = decide(gated, "--audit", gated.write("whole.jsonl", rows), code=None).metric["gate"]
    gated.write("audit/ann.jsonl", [row | {"labeller": "Ann"} for row in rows[:60]])
    gated.write("audit/bo.jsonl", [row | {"labeller": "Bo"} for row in rows[40:]])
    assert decide(gated, "--audit", "audit", code=None).metric["gate"] == whole
    gated.write("cy.jsonl", [rows[0] | {"labeller": "Cy", "label": not rows[0]["label"]}])
    assert_names(refusal(gated, "--audit", "audit", "--audit", "cy.jsonl"), rows[0]["id"], "cy.jsonl:1")
    gated.write("cy.jsonl", [rows[0] | {"output": "Edited"}])
    assert_names(refusal(gated, "--audit", "audit", "--audit", "cy.jsonl"), rows[0]["id"], "cy.jsonl:1")


def test_added_labels_cost_their_own_calls_once_and_keep_the_gate_and_its_store(gated):
    decide(gated)
    late = [worth(f"late{i}", int(i < 7), label=i < 7, model="writer-1") for i in range(10)]
    copy = worth("s0", 1, label="pass") | {"id": "renamed"}
    study = add(gated, [*late, copy]).json
    assert (cells(study), study["lane"]["calls"]) == ([83, 4, 2, 41], 20)
    assert study["added"] == {"cases": 10, "corrected": 0, "known": 1}
    record = (gated.root / RECORD).read_bytes()
    assert add(gated, late).json["lane"]["calls"] == 0
    assert (gated.root / RECORD).read_bytes() == record
    run = decide(gated)
    assert (run.metric["verdict"], run.metric["study"]["tp"], run.lane["calls"]) == ("pass", 83, 0)


def test_corrections_cost_no_call_and_can_end_the_approval(gated):
    study = add(gated, [worth("s76", 0, label="fail")]).json
    assert (cells(study), study["lane"]["calls"], study["added"]["corrected"]) == ([76, 3, 2, 39], 0, 1)
    add(gated, [worth(f"s{i}", 1, label="fail") for i in range(60)], code=1)
    assert decide(gated, code=3).metric["reasons"] == ["stale"]
    add(gated, jsonl(gated.root / "labels.jsonl"))
    assert decide(gated, code=3).metric["reasons"] == ["stale"]


def test_opinions_that_arrive_one_by_one_come_to_the_same_labels(gated):
    steps = [("Ann", "pf", 4, []), ("Bo", "ff", 0, ["c0"]), ("Ann", "pf", 0, ["c0"]), ("Cy", "f", 0, [])]
    for labeller, labels, calls, tied in steps:
        study = add(gated, said(labeller, labels, model="writer-1")).json
        assert (study["lane"]["calls"], study["labellers"]["tied"]) == (calls, tied)
    assert cells(study) == [76, 4, 3, 39]
    assert add(gated, said("Ann", "--p") + said("Bo", "--f")).json["lane"]["calls"] == 0
    study = add(gated, said("Cy", "--p")).json
    assert (cells(study), study["lane"]["calls"], study["labellers"]["tied"]) == ([77, 4, 3, 39], 2, [])


def test_nothing_is_added_without_a_study_of_this_judge(gated):
    before = (gated.root / RECORD).read_bytes()
    pair = {"input": "Q", "output_a": "Yes", "output_b": "No", "label": "a"}
    add(gated, [pair], code=2)
    add(gated, [worth("private", 1, label="pass", data_policy="forbidden")], code=1)
    gated.write("rubric.md", "Be generous.\n")
    for row in (worth("new", 1, label="pass"), worth("s0", 1, label="fail")):
        assert "rubric" in add(gated, [row], code=2).err
    assert (gated.root / RECORD).read_bytes() == before
    (gated.root / RECORD).unlink()
    assert "--labels" in add(gated, [worth("new", 1, label="pass")], code=2).err


def test_a_reviews_rows_never_join_a_study(gated):
    reviewed = [worth("r199", 0, label="pass", sample="review_v1_n1_s0123456789abcdef_d0123456789ab")]
    assert "--review" in add(gated, reviewed, code=2).err
    gated.write("labels/review.jsonl", reviewed)
    shutil.copy(gated.root / "labels.jsonl", gated.root / "labels")
    for flag in ("--add", "--labels"):
        study = calibrate(gated, flag, "labels").json
        assert (study["cases"], study["reviewed"]) == (120, 1)


@pytest.mark.parametrize("change", ["model", "unnamed", "length"])
def test_an_audit_that_joins_the_study_speaks_for_outputs_like_its_own(gated, change):
    def cases(model):
        rows = release(170, **({"model": model} if model else {}))
        return [row | {"output": " ".join([row["output"]] * (9 if change == "length" else 1))} for row in rows]

    model = {"model": "writer-2", "unnamed": None, "length": "writer-1"}[change]
    approve(gated, "--threshold", 0.7)
    gated.write("cases.jsonl", cases(model))
    assert decide(gated, code=3).metric["reasons"] == ["audit_required"]
    audit = drawn_and_labelled(gated, 120)
    add(gated, audit[:30])
    assert decide(gated, code=3).metric["reasons"] == ["audit_required"]
    add(gated, audit)
    passes = sum(row["label"] for row in audit)
    assert cells(decide(gated).metric["study"]) == [passes, 0, 0, 120 - passes]

    gated.write("cases.jsonl", cases("writer-3"))
    assert decide(gated, code=3).metric["reasons"] == ["audit_required"]
    gated.write("cases.jsonl", release(185, model="writer-1"))
    assert cells(decide(gated).metric["study"]) == [76, 4, 2, 38]


def test_a_large_study_does_not_hide_that_the_judge_misses_a_new_models_fails(gated):
    missed = [worth(f"n{i}", int(i < 57), label=i < 50, model="writer-2") for i in range(60)]
    assert add(gated, missed).json["admitted"]
    gated.write("cases.jsonl", release(185, model="writer-2"))
    assert decide(gated, code=3).metric["reasons"] == ["audit_required"]


def test_a_study_of_format_1_is_added_to_only_beside_its_own_labels(project):
    shutil.copytree(SOURCE / "tests/required/format_1", project.root, dirs_exist_ok=True)
    kept = json.loads((project.root / RECORD).read_text())["study"]["cases"]
    labels = [worth(one["id"], int(one["values"][0]), label=one["label"]) for one in kept]
    more = [labels[0] | {"id": "copy"}, worth("late", 0, label="fail", model="writer-1")]
    assert "`labels`" in add(project, more, code=2).err
    project.write("labels.jsonl", labels)
    config = project.root / "assize.toml"
    config.write_text(config.read_text().replace("[metrics.accuracy]", '[metrics.accuracy]\nlabels = "labels.jsonl"'))
    controls = sum(one["label"] == one["values"][0] == 0 for one in kept)
    assert decide(project).metric["controls"]["count"] == controls
    study = add(project, more).json
    assert (study["cases"], study["lane"]["calls"]) == (len(kept) + 1, 2 + controls)
    assert decide(project).json["verdict"] == "pass"
