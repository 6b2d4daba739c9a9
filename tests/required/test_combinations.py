"""Features used together give no pass that the release has not earned, and leave a healthy one its way to green."""

import json

import pytest
from gating import approve, decide, gate, refusal, release, worth
from reviewing import FAILURES, PASSES, drawn_from, labelled
from sdk import quirky_plugin
from workspace import case, jsonl, scored

KEPT = {"metrics__accuracy": {"labels": "kept"}}
TIERS = {"dataset": {"slices": ["tier"]}}


def reasons(project, *arguments, **options):
    return decide(project, *arguments, code=None, **options).metric["reasons"]


def shards(project, *arguments):
    return [decide(project, "--shard", f"{number}/2", *arguments).folder for number in (1, 2)]


def merged(project, folders, *arguments):
    return reasons(project, *folders, *arguments, command="verdict")


def sampled(project, size):
    project.assize("sample", "--size", size, "--out", "drawn.jsonl")
    return jsonl(project.root / "drawn.jsonl")


def with_enterprise(value, others=300):
    enterprise = [worth(f"e{i}", value, tier="enterprise") for i in range(12)]
    return release(others * 19 // 20, others, tier="free") + enterprise


def test_a_review_settles_merged_shards_and_never_a_part_of_them(project):
    project.configure(cases=release(PASSES))
    gate(project, "--threshold", 0.9)
    folders = shards(project)
    rows = drawn_from(project, decide(project, *folders, command="verdict", code=3))
    good, bad = project.write("good.jsonl", labelled(rows)), project.write("bad.jsonl", labelled(rows, FAILURES))
    assert merged(project, folders, "--review", good) == []
    assert merged(project, folders, "--review", bad) == ["below_threshold"]
    assert merged(project, folders[:1], "--review", good) == ["incomplete_evidence"]
    assert merged(project, shards(project, "--review", good)) == ["inconclusive"]


def test_merged_shards_know_the_outputs_that_people_failed_under_other_ids(project):
    project.configure(cases=release(950, 1000), **KEPT)
    gate(project, "--threshold", 0.8)
    complaints = [row | {"id": f"trace-{row['id']}", "label": "fail"} for row in release(210, 210)]
    project.write("kept/complaints.jsonl", complaints)
    assert reasons(project) == merged(project, shards(project)) == ["below_threshold"]


@pytest.mark.parametrize(
    "other",
    [
        {"rubric": "Be generous.\n"},
        {"judge": {"adapter": "fake", "model": "other"}},
        {"metrics__accuracy": {"where": {"tier": "free"}}},
        {"metrics__accuracy": {"samples": 3}},
        {"dataset": {"slices": None}},
        {"metrics__length": {"check": "words", "min": 1}},
    ],
    ids=str,
)
def test_shards_of_different_configurations_do_not_merge(project, other):
    project.configure(cases=with_enterprise(0), **TIERS)
    first = decide(project, "--shard", "1/2").folder
    project.configure(**TIERS | other)
    refusal(project, first, decide(project, "--shard", "2/2").folder, command="verdict")


def test_a_limit_or_a_choice_of_metrics_hides_no_slice_and_no_gate(project):
    project.configure(cases=with_enterprise(0), metrics__length={"check": "words", "min": 1}, **TIERS)
    gate(project, "--threshold", 0.8, "--each-slice", "tier")
    approve(project, "--threshold", 1, metric="length")
    for arguments in (("--limit", 300), ("--limit", 311), ("--metric", "length")):
        run = decide(project, *arguments, code=3)
        assert run.metric["reasons"] == merged(project, [run.folder]) == ["incomplete_evidence"]
    refusal(project, "--limit", 150, "--shard", "1/2")
    assert reasons(project, "--limit", 312) == reasons(project, "--early-stop") == ["slice_below_threshold"]


def test_an_audit_with_no_failure_in_it_does_not_hide_a_bad_slice(project):
    project.configure(cases=with_enterprise(0, 1000), **TIERS)
    gate(project, "--threshold", 0.8, "--each-slice", "tier")
    audit = project.write("audit.jsonl", labelled(sampled(project, 60)))
    assert reasons(project, "--audit", audit) == ["slice_below_threshold"]


@pytest.mark.parametrize("source", ["labels", "audit"])
@pytest.mark.parametrize(("failed", "expected"), [(2, []), (12, ["slice_below_threshold"])])
def test_people_can_fail_a_slice_that_the_judge_passes(project, source, failed, expected):
    project.configure(cases=with_enterprise(1), **TIERS, **KEPT)
    gate(project, "--threshold", 0.7, "--each-slice", "tier")
    bad = {f"e{i}" for i in range(failed)} | {f"r{i}" for i in range(285, 300)}
    rows = labelled(sampled(project, 312), bad)
    if source == "labels":
        project.write("kept/complaints.jsonl", [row | {"sample": ""} for row in rows if row["id"] in bad])
    run = decide(project, *(("--audit", project.write("audit.jsonl", rows)) if source == "audit" else ()), code=None)
    assert run.metric["reasons"] == expected
    assert run.metric["slices"]["tier"]["enterprise"]["estimate"] == pytest.approx(1 - failed / 12)


def test_an_audit_for_other_gates_does_not_block_one_that_has_few_of_its_cases(project):
    cases = release(190, tier="free") + [worth(f"e{i}", int(i > 1), tier="enterprise") for i in range(40)]
    project.configure(cases=cases, metrics__accuracy={"where": {"tier": "enterprise"}})
    gate(project, "--threshold", 0.7)
    rows = sampled(project, 240)
    good = decide(project, "--audit", project.write("audit.jsonl", labelled(rows, {"e0", "e1"})))
    assert good.metric["gate"]["mode"] == "carried"
    bad = project.write("audit.jsonl", labelled(rows, {f"e{i}" for i in range(20)}))
    assert reasons(project, "--audit", bad) == ["below_threshold"]


@pytest.mark.parametrize("metric", [{}, {"check": "contains", "text": "Parcels", "judge": None, "rubric": None}])
def test_a_baseline_of_a_few_cases_does_not_speak_for_the_rest(project, metric):
    project.configure(cases=release(190), metrics__accuracy=metric)
    (approve if metric else gate)(project, "--max-drop", 0.02)
    smoke = decide(project, "--data", project.write("smoke.jsonl", release(40, 40)), code=3).folder
    project.write("cases.jsonl", release(40))
    assert reasons(project, "--baseline", smoke) == ["baseline_not_comparable"]


def test_a_baseline_under_a_narrower_where_does_not_speak_for_the_rest(project):
    cases = release(38, 40, tier="free") + [worth(f"e{i}", 0, tier="enterprise") for i in range(160)]
    project.configure(cases=cases, metrics__accuracy={"where": {"tier": "free"}})
    gate(project, "--max-drop", 0.02)
    narrow = decide(project, code=3).folder
    project.configure()
    approve(project, "--max-drop", 0.02)
    assert reasons(project, "--baseline", narrow) == ["baseline_not_comparable"]


def test_an_audit_that_is_kept_as_labels_still_shows_an_overrated_release(project):
    project.configure(cases=release(190), **KEPT)
    gate(project, "--max-drop", 0.02)
    baseline = ("--baseline", decide(project, code=3).folder)
    rows = sampled(project, 100)
    project.write("kept/audit.jsonl", labelled(rows, {f"r{i}" for i in range(190, 200)}))
    assert reasons(project, *baseline) == []
    project.write("kept/audit.jsonl", labelled(rows, {f"r{i}" for i in range(100, 200)}))
    assert reasons(project, *baseline) == ["baseline_not_comparable"]


def test_approving_again_without_the_dataset_keeps_what_a_run_must_have(project):
    cases = [*with_enterprise(1), worth("vital", 1, must_pass=True, tier="free")]
    project.configure(cases=cases, **TIERS)
    gate(project, "--threshold", 0.8, "--each-slice", "tier")
    (project.root / "cases.jsonl").unlink()
    approve(project, "--threshold", 0.7, "--each-slice", "tier", "--min-cases", 290)
    for kept, expected in (
        (cases, []),
        (cases[:-1], ["dataset_changed"]),
        (cases[:300] + cases[-1:], ["dataset_changed"]),
    ):
        project.write("cases.jsonl", kept)
        assert reasons(project) == expected


def fake_judge(project, name, lines, **settings):
    return {"adapter": "fake", "model": name, "replies": project.write(f"{name}.jsonl", lines).name, **settings}


@pytest.mark.parametrize("down", ["main", "large"])
@pytest.mark.parametrize("when", ["fails", "passes"])
def test_a_fallback_decides_no_case_for_a_cascade(project, down, when):
    study = [case(f"s{i}", label=i < 60) for i in range(100)]
    cases = [case(f"r{i}") for i in range(100, 200)]
    script = [scored(row["id"], int(row["label"])) for row in study]
    outage = [{"id": row["id"], "failure": "timeout"} for row in cases]
    escalating = [scored(row["id"], int(when == "passes")) for row in cases]
    judges = {
        name: fake_judge(
            project, name, script + (outage if name == down else escalating), max_retries=0, fallbacks=["spare"]
        )
        for name in ("main", "large")
    }
    # The fake judge may not be a fallback. This one passes outputs of odd length, as these are.
    project.env["ASSIZE_PLUGIN_PATH"] = str(quirky_plugin(project.root / "plugins").parent)
    spare = {"adapter": "quirky"}
    cascade = {"escalate_to": "large", "escalate_when": when}
    project.configure(
        judges["main"], cases, judges__large=judges["large"], judges__spare=spare, metrics__accuracy=cascade
    )
    project.assize("calibrate", "accuracy", "--labels", project.write("labels.jsonl", study))
    approve(project, "--threshold", 0.5, "--inconclusive", "allow")
    run = decide(project, code=3)
    assert all(row["value"] == 1 and "provider_fallback" in row["warnings"] for row in run.rows)
    assert run.metric["gate"]["lower"] == 0


@pytest.mark.parametrize(("votes", "value"), [((1, 0), 0), ((0, 1), 0), ((1, 1, 0, 0), 0), ((1, 0, 1, 1), 1)])
def test_half_of_a_panel_is_no_majority_for_a_pass(project, votes, value):
    names = ["main", "b", "c", "d"][: len(votes)]
    judges = {
        f"judges__{name}": fake_judge(project, name, [scored("c1", vote)])
        for name, vote in zip(names, votes, strict=True)
    }
    project.configure(cases=[case("c1")], metrics__accuracy={"judge": names}, **judges)
    assert project.run().by_id["c1"]["value"] == value


def test_a_checks_gate_covers_the_cases_that_no_judge_may_see(project):
    check = {"check": "regex", "pattern": r"\d{16}", "negate": True, "judge": None, "rubric": None}
    cases = [case("open"), case("closed", data_policy="forbidden", must_pass=True)]
    project.configure(cases=cases, metrics__accuracy=check, dataset={"data_policy": None})
    approve(project, "--threshold", 1)
    assert reasons(project) == []
    project.write("cases.jsonl", [cases[0], cases[1] | {"output": "4" * 16}])
    run = decide(project, code=1)
    assert run.metric["reasons"] == ["must_pass_failed", "below_threshold"]
    assert "4" * 16 not in json.dumps([run.json, run.rows])
