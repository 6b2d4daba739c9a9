"""Gates on checks, cases that must pass, and quick looks."""

import pytest
from gating import approve, decide, gate, refusal, release
from workspace import assert_names, case, jsonl

CHECK = {"judge": None, "rubric": None, "check": "json"}
SIGNATURE = ("--approver", "release-owner", "--rationale", "Why")


def replies(bad=(), total=20, **columns):
    return [case(f"c{i}", output="{" if i in bad else "{}", **columns) for i in range(total)]


def outcome(project, cases, *arguments):
    project.write("cases.jsonl", cases)
    metric = decide(project, *arguments, code=None).metric
    return metric["verdict"], *metric["reasons"]


def marked(cases, *names):
    return [row | {"must_pass": row["id"] in names} for row in cases]


@pytest.fixture
def checked(project):
    project.configure(cases=replies(), metrics__accuracy=CHECK)
    return project


def test_a_check_gates_on_its_exact_share_once_approved(checked):
    assert outcome(checked, replies([1])) == ("informational",)
    approve(checked, "--threshold", 0.9)
    assert outcome(checked, replies([1, 2])) == ("pass",)
    gate_figures = decide(checked).metric["gate"]
    assert [gate_figures[key] for key in ("mode", "lower", "upper")] == ["exact", 0.9, 0.9]
    assert outcome(checked, replies([1, 2, 3])) == ("fail", "below_threshold")
    assert outcome(checked, replies(total=18)) == ("blocked", "dataset_changed")


def test_a_case_with_no_result_neither_passes_nor_fails_a_check(checked):
    approve(checked, "--threshold", 1, "--max-unscored", 0.1)
    unreadable = [case("deep", output="[" * 300 + "]" * 300)]
    assert outcome(checked, replies() + unreadable) == ("blocked", "inconclusive")
    assert outcome(checked, replies([0]) + unreadable) == ("fail", "below_threshold")
    approve(checked, "--threshold", 0.9, "--max-unscored", 0.1)
    assert outcome(checked, replies() + unreadable) == ("pass",)
    assert outcome(checked, marked(replies() + unreadable, "deep")) == ("blocked", "incomplete_evidence")


def test_the_approval_is_of_that_check_and_never_of_a_judge(checked):
    approve(checked, "--threshold", 1)
    checked.configure(metrics__accuracy=CHECK | {"negate": True})
    assert outcome(checked, replies(range(20))) == ("blocked", "stale")
    approve(checked, "--threshold", 1)
    assert outcome(checked, replies(range(20))) == ("pass",)
    checked.configure()
    assert outcome(checked, release(20, 20)) == ("blocked", "stale")
    checked.assize("approve", "accuracy", *SIGNATURE, "--threshold", 1, code=1)


def test_a_check_falls_from_its_baseline_by_exactly_so_much(checked):
    checked.write("cases.jsonl", replies([0]))
    baseline = checked.run().folder
    approve(checked, "--max-drop", 0)
    assert outcome(checked, replies([5]), "--baseline", baseline) == ("pass",)
    assert outcome(checked, replies([0, 5]), "--baseline", baseline) == ("fail", "regression")


def test_a_check_holds_each_slice_exactly(checked):
    cases = [row | {"tier": "gold" if i < 4 else "free"} for i, row in enumerate(replies([0]))]
    checked.configure(cases=cases, metrics__accuracy=CHECK, dataset={"slices": ["tier"]})
    approve(checked, "--threshold", 0.75, "--each-slice", "tier")
    assert outcome(checked, cases) == ("pass",)
    approve(checked, "--threshold", 0.76, "--each-slice", "tier")
    assert outcome(checked, cases) == ("fail", "slice_below_threshold")


def test_a_check_fails_a_case_that_must_pass_and_the_mark_cannot_be_lost(checked):
    assert outcome(checked, marked(replies([1]), "c0", "c1")) == ("informational",)
    approve(checked, "--threshold", 0.5)
    failed = decide(checked, code=1).metric
    assert (failed["reasons"], failed["must_pass"]) == (["must_pass_failed"], {"cases": 2, "failed": 1, "open": 0})
    assert_names(" ".join(failed["findings"]), "c1")
    assert outcome(checked, marked(replies([2]), "c0", "c1")) == ("pass",)
    assert outcome(checked, marked(replies([1]), "c0", "c2")) == ("blocked", "dataset_changed")
    one = decide(checked, "--shard", "2/2").folder
    checked.write("cases.jsonl", marked(replies([1]), "c0", "c1"))
    refusal(checked, decide(checked, "--shard", "1/2").folder, one, command="verdict")


def test_must_pass_as_people_type_it(checked):
    checked.write("typed.csv", "id;output;Must Pass\na;{;TRUE\nb;{;yes\nc;{;1\nd;{;No\ne;{;\n")
    assert checked.run("--data", "typed.csv").metric["must_pass"]["failed"] == 3
    turns = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "{"}]
    checked.write("cases.jsonl", [{"messages": turns, "must_pass": True}])
    assert checked.run().metric["must_pass"]["failed"] == 1
    checked.write("cases.jsonl", [case("a"), case("b", metadata={"must_pass": True})])
    assert checked.run().metric["must_pass"]["failed"] == 1
    checked.write("cases.jsonl", [case("a", must_pass="perhaps")])
    assert_names(refusal(checked), "must_pass", "perhaps")


def test_only_a_person_settles_a_judges_failure_of_such_a_case(project):
    cases = marked(release(185), "r0", "r199")
    project.configure(cases=cases)
    gate(project, "--threshold", 0.8)
    assert outcome(project, cases, "--early-stop") == ("blocked", "needs_review")
    assert outcome(project, marked(release(100), "r0", "r199")) == ("fail", "below_threshold")
    assert outcome(
        project, marked([*release(185)[:199], release(200)[199] | {"output": "Parcels arrive"}], "r0", "r199")
    ) == ("pass",)

    project.write("cases.jsonl", cases)
    project.assize("sample", "--size", 200, "--out", "drawn.jsonl")

    def audited(*failed):
        rows = [
            row | {"label": "fail" if row["id"] in failed else "pass"} for row in jsonl(project.root / "drawn.jsonl")
        ]
        return outcome(project, cases, "--audit", project.write("audit.jsonl", rows))

    assert audited() == ("pass",)
    assert audited("r199") == audited("r0") == ("fail", "must_pass_failed")


def test_a_quick_look_asks_little_and_passes_no_gate_that_it_cuts(project):
    project.configure(cases=release(185), metrics__words={"check": "words", "min": 1}, metrics__other={"judge": "main"})
    look = project.run("--metric", "accuracy", "--limit", 5)
    assert (list(look.json["metrics"]), look.lane["calls"], list(look.by_id)) == (
        ["accuracy"],
        5,
        [f"r{i}" for i in range(5)],
    )
    assert [look.metric[key] for key in ("cases", "scored", "cut_short")] == [5, 5, True]

    gate(project, "--threshold", 0.8)
    cut = decide(project, "--limit", 199, code=3)
    assert cut.metric["reasons"] == ["incomplete_evidence"]
    decide(project, cut.folder, command="verdict", code=3)
    assert decide(project, "--metric", "words", code=3).metric["reasons"] == ["incomplete_evidence"]
    assert decide(project, "--metric", "accuracy", "--limit", 200).json["verdict"] == "pass"

    approve(project, "--max-drop", 0.05)
    assert decide(project, "--baseline", cut.folder, code=3).metric["reasons"] == ["baseline_not_comparable"]
    assert_names(refusal(project, "--metric", "acuracy"), "accuracy")
    refusal(project, "--limit", 5, "--shard", "1/2")
    refusal(project, "--limit", 0)


def test_a_gate_says_when_it_pools_models_and_where_picks_one(project):
    cases = [row | {"model": "older" if i < 10 else "newer"} for i, row in enumerate(replies(bad=range(16, 20)))]
    project.configure(cases=cases, metrics__accuracy=CHECK)
    approve(project, "--threshold", 0.8)
    assert_names(" ".join(decide(project).metric["findings"]), "older", "newer", "where")
    project.configure(cases=cases, metrics__accuracy=CHECK | {"where": {"model": "newer"}})
    approve(project, "--threshold", 0.8)
    assert "older" not in " ".join(decide(project, code=1).metric["findings"])
