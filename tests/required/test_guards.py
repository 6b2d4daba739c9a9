"""Passes that are not earned: copies, lost cases and fields, unlike outputs, and results from before."""

import json

import pytest
from gating import approve, decide, gate, refusal, release, worth
from workspace import case, scored

RECORD = "calibration/accuracy.json"


def reasons(project, cases, *arguments):
    project.write("cases.jsonl", cases)
    return decide(project, *arguments, code=None).metric["reasons"]


@pytest.fixture
def gated(project):
    project.configure(cases=release(180, model="writer-1"))
    gate(project, "--threshold", 0.8, model="writer-1")
    assert decide(project).metric["verdict"] == "pass"
    return project


def test_a_run_is_as_large_as_its_groups(gated):
    ten = release(9, 10, model="writer-1")
    copies = [row | {"id": f"{row['id']}-{n}"} for row in ten for n in range(20)]
    gated.write("cases.jsonl", copies)
    approve(gated, "--threshold", 0.8)
    assert reasons(gated, copies) == ["inconclusive"]
    many = decide(gated, code=3)
    assert many.metric["groups"] == 10
    assert [row["group"] for row in many.rows[19:21]] == [0, 20]

    approve(gated, "--threshold", 0.8, "--min-cases", 10)
    gated.write("cases.jsonl", ten)
    assert decide(gated, code=3).metric["gate"]["lower"] == pytest.approx(many.metric["gate"]["lower"])
    assert reasons(gated, [row | {"group": i % 10} for i, row in enumerate(release(180, model="writer-1"))]) == [
        "inconclusive"
    ]


def test_a_study_counts_a_repeated_case_once_by_its_majority(project):
    def copies(name, value, *labels):
        return [worth(name, value, label=label) | {"id": f"{name}-{n}"} for n, label in enumerate(labels)]

    project.configure(cases=release(5, 8))
    project.write(
        "labels.jsonl",
        copies("a", 1, *["pass"] * 30) + copies("b", 1, "pass", "fail", "fail") + copies("c", 0, "pass", "fail"),
    )
    study = project.assize("calibrate", "accuracy", "--labels", "labels.jsonl", "--json", code=1).json
    assert [study[key] for key in ("tp", "fp", "cases", "repeated", "tied")] == [1, 1, 2, 31, 2]
    assert study["lane"]["calls"] == 4


def test_a_dataset_may_lose_a_twentieth_of_its_cases(gated):
    cases = release(180, model="writer-1")
    assert reasons(gated, cases[:190]) == []
    assert "200" in gated.assize("run", "--allow-synthetic").out
    assert reasons(gated, cases[:189]) == ["dataset_changed"]
    approve(gated, "--threshold", 0.8)
    assert reasons(gated, cases[:189]) == []


def test_lost_fields_and_models_are_noticed(gated):
    def without(column, cases):
        return [{key: value for key, value in row.items() if key != column} for row in cases]

    cases = release(180, model="writer-1")
    assert reasons(gated, without("context", cases)) == ["dataset_changed"]
    assert reasons(gated, without("model", cases)) == ["audit_required"]
    assert reasons(gated, without("model", cases), "--early-stop") == ["audit_required"]
    assert reasons(gated, cases[:-1] + without("model", cases[-1:])) == ["audit_required"]
    signed = ("--approver", "release-owner", "--rationale", "ok")
    assert "--audit" in gated.assize("approve", "accuracy", "--threshold", 0.8, *signed).err


def test_unlike_outputs_need_an_audit_also_in_shards(gated):
    wordy = [row | {"output": " ".join([row["output"]] * 3)} for row in release(180, model="writer-1")]
    assert reasons(gated, wordy) == ["audit_required"]
    shards = [decide(gated, "--shard", f"{k}/2").folder for k in (1, 2)]
    assert decide(gated, *shards, command="verdict", code=3).metric["reasons"] == ["audit_required"]


def test_only_a_scored_case_vouches_for_its_model(gated):
    labels = (gated.root / "labels.jsonl").read_text()
    unseen = worth("unseen", 1, label="pass", model="writer-2", data_policy="forbidden")
    gated.write("labels.jsonl", labels + json.dumps(unseen))
    assert gated.assize("calibrate", "accuracy", "--labels", "labels.jsonl", "--json").json["candidate_models"] == [
        "writer-1"
    ]


def test_nothing_from_before_a_study_decides_its_gate(gated):
    before = decide(gated)
    assert before.lane["reused"] == 200
    gate(gated, "--threshold", 0.8, "--max-drop", 0.05, model="writer-1")
    after = decide(gated, "--baseline", before.folder, code=3)
    assert (after.lane["calls"], after.metric["reasons"]) == (200, ["baseline_not_comparable"])
    assert decide(gated, "--baseline", after.folder).lane["calls"] == 0
    again = decide(gated, before.folder, "--baseline", after.folder, command="verdict", code=3)
    assert again.metric["reasons"] == ["incomplete_evidence"]


def test_removed_cases_are_in_doubt_and_every_report_names_them(project):
    project.configure(cases=release(180))
    gate(project, "--max-drop", 0.03)
    baseline = decide(project, code=3).folder
    project.write("cases.jsonl", [*release(180)[10:], worth("fresh", 1)])
    shown = project.assize("run", "--allow-synthetic", "--baseline", baseline, "--out", "out", code=3).out
    for report in (shown, *((project.root / "out" / name).read_text() for name in ("summary.md", "junit.xml"))):
        assert "r2" in report and "fresh" in report


def test_approving_makes_the_metric_required_and_retiring_undoes_it(project):
    project.configure(cases=release(180))
    config = (project.root / "assize.toml").read_bytes()
    gate(project, "--threshold", 0.8)
    record = (project.root / RECORD).read_bytes()
    (project.root / RECORD).unlink()
    assert decide(project, code=3).metric["reasons"] == ["no_gate"]

    project.write(RECORD, record)
    retired = project.assize("retire", "accuracy", "--approver", "release-owner", "--rationale", "Withdrawn", "--json")
    assert (retired.json["changed_config"], (project.root / "assize.toml").read_bytes()) == ("assize.toml", config)


@pytest.mark.parametrize("broken", ["cases.jsonl", "assize.toml"])
def test_a_run_that_fails_leaves_no_older_result_in_its_folder(gated, broken):
    def shards(code):
        for k in (1, 2):
            gated.assize("run", "--shard", f"{k}/2", "--out", f"shard-{k}", code=code)

    shards(0)
    genuine = (gated.root / broken).read_bytes()
    gated.write(broken, "{")
    shards(2)
    gated.write(broken, genuine)
    assert "shard-1" in refusal(gated, "shard-1", "shard-2", command="verdict")
    assert [path.name for path in (gated.root / "shard-1").iterdir()] == ["earlier-run"]
    assert decide(gated, "shard-1/earlier-run", "shard-2/earlier-run", command="verdict").metric["verdict"] == "pass"


@pytest.mark.parametrize(("lost", "wrong", "replaced"), [(10, 0, False), (1, 0, False), (1, 25, True)])
def test_a_study_that_failed_calls_spoiled_replaces_no_record(project, lost, wrong, replaced):
    def calibrate(script, code):
        project.configure(project.scripted(script, max_retries=0), release(5, 8))
        project.assize("calibrate", "accuracy", "--labels", "labels.jsonl", code=code)
        return (project.root / RECORD).read_bytes()

    project.write("labels.jsonl", [case(f"s{i}", label="pass" if i < 40 else "fail") for i in range(50)])
    script = [scored(f"s{i}", int(wrong <= i < 40)) for i in range(50)]
    record = calibrate([scored(f"s{i}", int(i < 40)) for i in range(50)], 0)
    script[50 - lost :] = [{"id": f"s{i}", "failure": "provider_error"} for i in range(50 - lost, 50)]
    assert (calibrate(script, 1) != record) == replaced


def test_approve_forecasts_a_baseline_gate(project):
    project.configure(cases=release(270, 300))
    gate(project, "--max-drop", 0.05)
    signed = ("--approver", "release-owner", "--rationale", "ok", "--json")
    chances = [
        project.assize("approve", "accuracy", "--max-drop", drop, *signed).json["baseline_forecast"][1]
        for drop in (0.05, 0.02)
    ]
    assert [chance["chance_of_passing"] for chance in chances] == pytest.approx([0.96, 0.38], abs=0.02)
    assert chances[0]["cases_needed"] < 300 < chances[1]["cases_needed"]


@pytest.mark.parametrize("nothing", [[], [""], {}, "None", "nan"])
def test_a_field_that_says_nothing_is_lost(gated, nothing):
    assert "dataset_changed" in reasons(gated, [row | {"context": nothing} for row in release(180, model="writer-1")])


def test_case_spacing_and_the_order_of_passages_make_no_new_input(project):
    same = [("Where is it?", ["a b", "c"]), ("where  IS it?", ["a b", "c"]), ("Where is it?", ["c", "a b"])]
    other = [("Is it where?", ["a b", "c"]), ("Where is it?", ["a b"]), ("Add 1 4", ["c"]), ("Add 4 1", ["c"])]
    other += [("Add", ["1 4"]), ("Add", ["2 3"])]
    project.configure(cases=[{"input": asked, "context": found, "output": "Here"} for asked, found in same + other])
    assert project.run().metric["groups"] == 1 + len(other)


def test_repeats_do_not_make_up_for_lost_cases(gated):
    padded = [row | {"id": f"{row['id']}-{n}"} for row in release(95, 100, model="writer-1") for n in range(2)]
    assert reasons(gated, padded) == ["dataset_changed"]
    approve(gated, "--threshold", 0.8)
    assert reasons(gated, padded) == []


def test_labels_that_name_no_model_vouch_for_those_of_the_approved_dataset(project):
    project.configure(cases=release(180, model="writer-1"))
    gate(project, "--threshold", 0.8)
    assert reasons(project, release(180, model="writer-1")) == []
    assert reasons(project, release(180, model="writer-2")) == ["audit_required"]
    assert reasons(project, release(180)) == ["audit_required"]


def test_one_unnamed_label_does_not_let_a_run_go_unnamed(gated):
    labels = [json.loads(line) for line in (gated.root / "labels.jsonl").read_text().splitlines()]
    gated.write("labels.jsonl", [labels[0] | {"model": None}, *labels[1:]])
    gated.assize("calibrate", "accuracy", "--labels", "labels.jsonl")
    approve(gated, "--threshold", 0.8)
    named, unnamed = release(180, model="writer-1"), release(180)
    assert reasons(gated, named[:195] + unnamed[195:]) == []
    assert reasons(gated, named[:1] + unnamed[1:]) == ["audit_required"]


def test_a_study_with_many_unreadable_replies_replaces_no_record(gated):
    before = (gated.root / RECORD).read_bytes()
    gated.configure(
        gated.scripted(
            [scored(f"s{i}", int(i < 80)) for i in range(40, 120)]
            + [{"id": f"s{i}", "reply": '{"error": "503"}'} for i in range(40)]
        ),
        release(180),
    )
    gated.assize("calibrate", "accuracy", "--labels", "labels.jsonl", code=1)
    assert (gated.root / RECORD).read_bytes() == before


@pytest.mark.parametrize("slip", [["--max-calls", "x"], ["--no-such-option"], ["--store"]])
@pytest.mark.parametrize("command", [["run", "--shard", "1/1"], ["run"], ["verdict", "first"]])
def test_a_bad_option_leaves_no_older_run_in_out(gated, command, slip):
    gated.assize("run", "--out", "first", "--allow-synthetic")
    gated.assize("run", "--out", "first", "--baseline", "first", *slip, code=2)
    shard = [*command, "--out", "shard"]
    gated.assize(*shard, "--allow-synthetic")
    gated.assize(*shard, *slip, code=2)
    gated.assize("verdict", "shard", "--allow-synthetic", code=2)
    gated.assize("verdict", "shard/earlier-run", "--allow-synthetic")


@pytest.mark.parametrize("rival", ["prediction", "model_output", "actual_output", "generatedAnswer"])
def test_a_training_sets_output_is_not_judged_beside_the_models(project, rival):
    row = {"input": "q", "output": "gold", rival: "wrong"}
    project.configure(cases=[row])
    assert rival in refusal(project)
    project.configure(cases=[row], dataset={"columns": {"output": "output"}})
    project.run()
    project.configure(cases=[{"input": "q", "output": "a", "model_name": "m", "output_tokens": 3, "result": "ok"}])
    project.run()
