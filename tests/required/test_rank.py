"""`assize rank`, and differences in people's terms."""

import json
import shutil

import pytest
from contests import answers, meeting, series
from gating import OUTPUTS, gate, release, worth
from pytest import approx
from workspace import SOURCE, assert_names, numbers


def judged(project, cases, *arguments, **tables):
    project.configure(cases=cases, **tables)
    return project.run(*arguments, code=None).folder.name


def rank(project, *arguments):
    return project.assize("rank", *arguments, "--json").metric


def column(ranking, member):
    return [one[member] for one in ranking["candidates"]]


def ranges(ranking):
    return [(one["name"], one["best_rank"], one["worst_rank"]) for one in ranking["candidates"]]


def passing(count, total):
    return [1] * count + [0] * (total - count)


# ---- Single outputs ----


def test_close_candidates_are_not_told_apart(project):
    cases = answers("weak", passing(30, 100)) + answers("good", passing(80, 100)) + answers("best", passing(82, 100))
    ranking = rank(project, judged(project, cases))
    assert ranges(ranking) == [("best", 1, 2), ("good", 1, 2), ("weak", 3, 3)]
    assert column(ranking, "score") == approx([0.82, 0.8, 0.3])
    assert column(ranking, "close_to") == [["good"], ["best"], []]
    assert (ranking["scored"], ranking["groups"]) == (300, 100)
    weak = ranking["candidates"][2]
    assert (weak["lower"], weak["upper"]) == approx((0.205, 0.395), abs=0.002)
    assert weak["against_first"]["estimate"] == approx(-0.52)


def test_pairing_by_input_finds_what_separate_bounds_hide(project):
    runs = [judged(project, answers(model, passing(count, 200))) for model, count in [("old", 100), ("new", 115)]]
    ranking = rank(project, *runs)
    assert ranges(ranking) == [("new", 1, 1), ("old", 2, 2)]
    assert ranking["candidates"][0]["lower"] < ranking["candidates"][1]["upper"]


def test_answering_only_easy_inputs_gains_nothing(project):
    thorough = answers("thorough", passing(50, 50) + passing(10, 50))
    ranking = rank(project, judged(project, thorough + answers("choosy", passing(40, 50))))
    assert column(ranking, "name") == ["thorough", "choosy"]
    assert column(ranking, "score") == approx([11 / 15, 8 / 15])


def test_repeats_do_not_make_a_ranking_surer(project):
    cases = answers("one", passing(8, 10)) + answers("two", passing(5, 10))
    once = rank(project, judged(project, cases))
    often = rank(project, judged(project, [case | {"id": f"{case['id']}/{n}"} for case in cases for n in range(20)]))
    assert (often["groups"], ranges(often)) == (10, [("one", 1, 2), ("two", 1, 2)])
    assert column(often, "lower") == approx(column(once, "lower"))


def test_one_group_tells_nothing(project):
    cases = [case | {"group": "all"} for case in answers("one", [1] * 50) + answers("two", [0] * 50)]
    ranking = rank(project, judged(project, cases))
    assert (column(ranking, "lower"), column(ranking, "upper"), column(ranking, "worst_rank")) == (
        [0, 0],
        [1, 1],
        [2, 2],
    )


@pytest.mark.parametrize(("inputs", "worst_rank"), [(4, 2), (12, 1)])
def test_a_perfect_record_needs_enough_inputs(project, inputs, worst_rank):
    ranking = rank(project, judged(project, answers("one", [1] * inputs) + answers("two", [0] * inputs)))
    assert ranking["candidates"][0]["worst_rank"] == worst_rank
    assert ranking["candidates"][0]["lower"] < 0.8


def test_a_question_is_its_input_unless_that_has_several_contexts(project):
    retrieved = [case | {"context": f"{OUTPUTS[1]} too"} for case in answers("two", passing(5, 20))]
    ranking = rank(project, judged(project, answers("one", passing(18, 20)) + retrieved))
    assert (ranking["pools"], ranking["groups"]) == (1, 20)
    cases = answers("one", passing(18, 20)) + answers("two", passing(5, 20))
    documents = [case | {"input": "Summarise", "context": f"{OUTPUTS[1]} {case['input']}"} for case in cases]
    assert rank(project, judged(project, documents))["candidates"] == ranking["candidates"]


@pytest.mark.parametrize(("model", "names"), [("", ["run2", "run1"]), ("m", ["m (run2)", "m (run1)"])])
def test_runs_are_the_candidates_where_models_do_not_differ(project, model, names):
    runs = [judged(project, release(passes, 40, model=model)) for passes in (10, 35)]
    ranking = rank(project, *runs, "./run1/")
    assert (column(ranking, "name"), column(ranking, "cases")) == (names, [40, 40])


def test_a_folder_of_runs_is_ranked_unless_one_did_not_finish(project):
    (project.root / "runs").mkdir()
    for passes in (10, 35):
        shutil.move(project.root / judged(project, release(passes, 40, model="")), project.root / "runs")
    assert rank(project, "runs") == rank(project, "runs/run1", "runs/run2") == rank(project, "runs/run1", "runs")
    (project.root / "runs/run2/run.json").unlink()
    assert_names(project.assize("rank", "runs", code=2).err, "runs/run2")


def test_cases_under_different_prompts_match_by_id(project):
    runs = [
        judged(project, [case | {"input": f"{prompt} {case['input']}"} for case in release(passes, 40)])
        for prompt, passes in [("Be brief.", 10), ("Be kind.", 35)]
    ]
    assert rank(project, *runs)["pools"] == 2
    assert ranges(rank(project, *runs, "--by-id")) == [("run2", 1, 1), ("run1", 2, 2)]


def test_a_model_in_two_runs_on_other_inputs_is_pooled_unless_asked(project):
    outputs = answers("x", passing(5, 20)), answers("x", passing(15, 20), 20), answers("y", passing(12, 20) * 2)
    runs = [judged(project, cases) for cases in outputs]
    assert column(rank(project, *runs), "score") == approx([0.6, 0.5])
    assert column(rank(project, *runs, "--by-run"), "name") == ["x (run2)", "y (run3)", "x (run1)"]


def test_different_judges_scores_are_never_compared(project):
    first = judged(project, answers("one", passing(18, 20)))
    second = judged(project, answers("two", passing(2, 20)), rubric="Is it kind?\n")
    ranking = rank(project, first, second)
    assert (ranking["judges"], column(ranking, "pool"), column(ranking, "rank")) == (2, [1, 2], [1, 1])


def test_unscored_cases_are_counted_and_skipped(project):
    cases = answers("one", passing(8, 10)) + answers("two", passing(4, 10)) + answers("closed", [1] * 3)
    for case in cases[18:]:
        case["data_policy"] = "forbidden"
    ranking = rank(project, judged(project, cases))
    assert (column(ranking, "cases"), column(ranking, "unscored"), ranking["unranked"]) == ([10, 8], [0, 2], ["closed"])


def test_each_metric_has_its_own_order(project):
    cases = answers("one", [1] * 20) + answers("two", [0] * 20)
    run = judged(project, cases, metrics__brief={"check": "words", "max": 3})
    metrics = project.assize("rank", run, "--json").json["metrics"]
    assert [column(metrics[name], "name") for name in ("accuracy", "brief")] == [["one", "two"], ["two", "one"]]


def test_length_is_held_equal(project):
    """At either length, `terse` passes 10 points more often. But long outputs pass more, and `wordy` has more."""
    cases = []
    for model, first, inputs, words, rate in [
        ("terse", 0, 80, 1, 0.4),
        ("terse", 80, 20, 8, 0.9),
        ("wordy", 0, 20, 1, 0.3),
        ("wordy", 20, 80, 8, 0.8),
    ]:
        for case in answers(model, [int(n % 10 < rate * 10) for n in range(inputs)], first):
            cases.append(case | {"output": f"{case['output'].ljust(29, '.')} " * words})
    wordy, terse = rank(project, judged(project, cases))["candidates"]
    assert (wordy["name"], wordy["score"], terse["score"]) == ("wordy", approx(0.7), approx(0.5))
    assert (terse["at_equal_length"]["score"], wordy["at_equal_length"]["score"]) == approx((0.65, 0.55), abs=1e-4)


# ---- Pairs ----


def test_strengths_fit_the_wins_with_a_tie_as_half(project):
    cases = series("top", "middle", 60, 20, 40) + series("low", "middle", 30, 90) + series("top", "top", 1, 0)
    ranking = rank(project, judged(project, cases))
    assert ranges(ranking) == [("top", 1, 1), ("middle", 2, 2), ("low", 3, 3)]
    assert column(ranking, "score") == approx([0.6, 0.3, 0.1], abs=1e-5)
    assert (ranking["scored"], ranking["candidates"][1]["against_first"]["estimate"]) == (240, approx(1 / 3, abs=1e-5))


def test_pairs_on_few_inputs_count_for_little(project):
    cases = [meeting("one", "two", "ab"[question >= 4], question) for question in range(6) for _ in range(50)]
    assert ranges(rank(project, judged(project, cases))) == [("one", 1, 2), ("two", 1, 2)]
    assert ranges(rank(project, judged(project, series("one", "two", 200, 100)))) == [("one", 1, 1), ("two", 2, 2)]


def test_a_candidate_that_never_loses_or_never_wins(project):
    cases = series("champion", "x", 30, 0) + series("x", "y", 20, 10) + series("y", "novice", 30, 0)
    champion, x, y, novice = rank(project, judged(project, cases))["candidates"]
    assert (champion["upper"], champion["worst_rank"], novice["lower"]) == (1, 1, 0)
    assert [champion["score"] / x["score"], x["score"] / y["score"]] == approx([61, 2], rel=1e-4)


def test_pools_that_never_met_are_ranked_apart(project):
    ranking = rank(project, judged(project, series("p", "q", 3, 1) + series("x", "y", 1, 1) + series("y", "z", 2, 1)))
    assert (column(ranking, "name"), column(ranking, "pool")) == ([*"xyzpq"], [1, 1, 1, 2, 2])
    assert column(ranking, "rank") == [1, 1, 3, 1, 2]
    assert column(ranking, "score") == approx([0.4, 0.4, 0.2, 0.75, 0.25], abs=1e-4)


def test_wins_that_length_bought_are_taken_back(project):
    """`wordy` wins 3 to 1 when it is the longer, as it mostly is, and loses 1 to 12 when it is not."""
    results = [("a", (9, 1))] * 300 + [("b", (9, 1))] * 100 + [("a", (1, 9))] * 10 + [("b", (1, 9))] * 120
    cases = [meeting("wordy", "terse", won, n, lengths) for n, (won, lengths) in enumerate(results)]
    wordy, terse = rank(project, judged(project, cases))["candidates"]
    assert (wordy["name"], wordy["worst_rank"], terse["at_equal_length"]["worst_rank"]) == ("wordy", 1, 1)
    assert terse["at_equal_length"]["score"] == approx(2 / 3, abs=0.015)


def test_labels_are_ranked_beside_the_judge(project):
    cases = series("x", "y", 80, 20) + series("y", "z", 80, 20)
    opposite = [case | {"label": "b" if OUTPUTS[1] in case["output_a"] else "a"} for case in cases]
    reviewed = [case | {"label": "a", "sample": "review_v1_n1_s00_d00"} for case in cases]
    project.write("labels/votes.jsonl", opposite)
    project.write("labels/review.jsonl", reviewed)
    run = judged(project, cases, metrics__accuracy={"labels": "labels"})
    people = rank(project, run)["people"]
    assert (column(people, "name"), people["labels"], people["rank_correlation"]) == ([*"zyx"], 200, approx(-1))
    assert (people["both_sure"], people["reversed"]) == (3, 3)
    (project.root / "assize.toml").unlink()
    assert rank(project, run)["people"] is None
    assert rank(project, run, "--labels", "labels/votes.jsonl")["people"] == people
    assert_names(project.assize("rank", run, "--labels", "cases.jsonl", code=2).err, "cases.jsonl", "label")


# ---- Run folders ----


def test_shards_rank_as_the_whole_run_does(project):
    cases = answers("one", passing(15, 20)) + answers("two", passing(9, 20))
    whole = judged(project, cases)
    shards = [project.run("--shard", f"{n}/3").folder for n in (1, 2, 3)]
    merged = project.run(*shards, command="verdict").folder
    assert rank(project, merged)["candidates"] == rank(project, whole)["candidates"]
    assert column(rank(project, *shards), "lower") == approx(column(rank(project, whole), "lower"))


@pytest.mark.parametrize("withheld", [3, 10])
def test_withheld_cases_that_a_check_scored_are_ranked(project, withheld):
    outputs = {"one": ["yes"] * 8 + ["no"] * 2, "two": ["yes"] * 4 + ["no"] * 6}
    cases = [
        {"input": f"Ticket {n}", "output": output, "model": model}
        | ({"data_policy": "forbidden"} if n < withheld else {})
        for model, said in outputs.items()
        for n, output in enumerate(said)
    ]
    (project.root / "checked.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    settings = (
        '[dataset]\npath = "checked.jsonl"\ndata_policy = "permitted"\n[metrics.m]\ncheck = "equals"\ntext = "yes"\n'
    )
    (project.root / "assize.toml").write_text(settings)
    project.assize("run", "--out", "checked")
    ranked = json.loads(project.assize("rank", "checked", "--json").out)["metrics"]["m"]["candidates"]
    assert [(one["name"], one["cases"], round(one["score"], 6)) for one in ranked] == [
        ("one", 10, 0.8),
        ("two", 10, 0.4),
    ]


def test_a_run_of_the_first_version_is_ranked(project):
    for name in ("old", "older"):
        shutil.copytree(SOURCE / "tests/required/format_1/run", project.root / name)
    ranking = rank(project, "old", "older", "--by-run")
    mean = json.loads((project.root / "old/verdict.json").read_text())["metrics"]["accuracy"]["mean"]
    assert (ranking["pools"], column(ranking, "score"), column(ranking, "rank")) == (1, approx([mean] * 2), [1, 1])
    assert column(ranking, "at_equal_length") == [None, None]


def test_what_cannot_be_ranked_is_refused(project):
    runs = [judged(project, cases) for cases in (answers("one", [1]), series("x", "y", 1, 1))]
    assert_names(project.assize("rank", *runs, code=2).err, "accuracy", runs[1])
    crowd = judged(project, [worth(str(n), 1, model=f"m{n}") for n in range(501)])
    assert_names(project.assize("rank", crowd, code=2).err, 500, "model")


# ---- People's terms ----


def test_a_calibrated_difference_is_corrected(project):
    """In its study the judge passes 95% of the good outputs and 5% of the bad."""
    runs = [judged(project, release(passes)) for passes in (180, 144)]

    def corrections():
        compared = project.assize("compare", *runs, "--json").metric[1]["against_first"]
        return rank(project, *runs)["candidates"][1]["corrected"], compared["corrected"]

    assert corrections() == (None, None)
    gate(project, "--threshold", "0.5")
    for found in corrections():
        judge, people = found["judge"], found["people"]
        assert (judge["estimate"], people["estimate"]) == approx((-0.18, -0.2))
        assert people["lower"] < judge["lower"] / 0.9 and judge["upper"] / 0.9 < people["upper"] < 0
    assert all("-0.200" in project.assize(command, *runs).out for command in ("rank", "compare"))

    runs = [judged(project, release(passes), rubric="Is it kind?\n") for passes in (180, 144)]
    assert corrections() == (None, None)
    project.write("calibration/accuracy.json", "{")
    assert corrections() == (None, None)


def test_a_calibrated_share_of_wins_is_corrected(project):
    run = judged(project, series("x", "y", 140, 60))
    cells = [("a", "a")] * 45 + [("b", "a")] * 5 + [("a", "b")] * 5 + [("b", "b")] * 45
    project.write("labels.jsonl", [meeting("x", "y", won, n, label=label) for n, (won, label) in enumerate(cells)])
    project.assize("calibrate", "accuracy", "--labels", "labels.jsonl")
    found = rank(project, run)["candidates"][1]["corrected"]
    assert (found["judge"]["estimate"], found["people"]["estimate"]) == approx((0.3, 0.25), abs=1e-4)


def test_a_difference_that_contradicts_the_study_is_not_corrected(project):
    cells = [(1, "pass")] * 160 + [(0, "pass")] * 40 + [(1, "fail")] * 20 + [(0, "fail")] * 80
    runs = [judged(project, release(passes)) for passes in (200, 10)]
    project.write("labels.jsonl", [worth(f"s{n}", value, label=label) for n, (value, label) in enumerate(cells)])
    project.assize("calibrate", "accuracy", "--labels", "labels.jsonl")
    compared = project.assize("compare", *runs, "--json").metric[1]["against_first"]
    for found in (compared, rank(project, *runs)["candidates"][1]):
        assert (found["corrected"]["judge"]["estimate"], found["corrected"]["people"]) == (approx(-0.95), None)


@pytest.mark.parametrize(("kept", "worst_rank"), [(25, 2), (80, 1)])
def test_no_lead_is_claimed_that_unscored_cases_could_reverse(project, kept, worst_rank):
    flaky = [one if n < kept else one | {"output": None} for n, one in enumerate(answers("flaky", [1] * 100))]
    ranking = rank(project, judged(project, flaky + answers("steady", [0, 1] * 50), dataset={"select": "."}))
    assert ranges(ranking) == [("flaky", 1, worst_rank), ("steady", 3 - worst_rank, 2)]
    assert numbers(ranking["headline"])[:2] == [kept, 100]
