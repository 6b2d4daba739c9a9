"""The page that an inconclusive run leaves in its folder takes the release to a pass."""

from gating import decide, gate, release
from tabs import ENTER
from workspace import jsonl


def test_one_page_settles_two_gates(project, page):
    cases = [case | {"tier": "gold" if i % 10 else "free"} for i, case in enumerate(release(175))]
    project.configure(cases=cases, metrics__gold={"judge": "main", "rubric": "rubric.md", "where": {"tier": "gold"}})
    for metric in ("accuracy", "gold"):
        gate(project, "--threshold", 0.9, metric=metric, tier="gold")
    run = decide(project, code=3)
    questions = sum(len(metric["review"]["to_review"]) for metric in run.json["metrics"].values())

    page.open(run.folder / "review.html")
    page.press("Ann" + ENTER)
    page.press("p" * questions)
    labels = page.download()
    assert len(jsonl(labels)) == run.json["to_review"]
    decided = decide(project, run.folder, "--review", labels, command="verdict")
    assert [metric["review"]["failures"]["unlabelled"] for metric in decided.json["metrics"].values()] == [0, 0]


def test_a_third_person_decides_a_studys_ties_on_its_page(project, page):
    project.configure(cases=release(40, 60), dataset={"columns": {"id": "key"}})
    for name, first_pass in (("Ann", 0), ("Bo", 5)):
        rows = [case | {"key": case["id"], "label": first_pass <= i < 40} for i, case in enumerate(release(40, 60))]
        project.write(f"labels/{name}.jsonl", [row | {"labeller": name} for row in rows])
    study = project.assize("calibrate", "accuracy", "--labels", "labels", "--json", code=1).json

    page.open(project.root / study["ties_page"])
    page.press("Cy" + ENTER)
    page.press("p" * 5)
    study = project.assize("calibrate", "accuracy", "--add", page.download(), "--json").json
    assert (study["cases"], study["labellers"]["tied"]) == (60, [])
