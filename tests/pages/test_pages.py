"""The pages of runs, studies and comparisons."""

import re
import subprocess

import pytest
from gating import OUTPUTS, approve, decide, gate, release, worth
from hostile import HOSTILE, hostile_project
from tabs import ENTER
from waiting import wait_for
from workspace import case, numbers, scored

# ---- The run's report ----


def test_cases_are_searched_and_filtered(project, page):
    script = [scored("good", 1), scored("bad", 0.1), scored("wild", 9), {"id": "late", "failure": "timeout"}]
    cases = [case(line["id"]) for line in script] + [case("closed", data_policy="forbidden")]
    project.configure(project.scripted(script, max_retries=0), cases)
    page.open(project.run().folder / "report.html")
    assert len(page.texts(".hero.informational h1")) == 1
    assert page.texts(".id") == ["bad", "late", "closed", "good", "wild"]
    for control, choice, expected in [
        ("#result", "failed", ["bad"]),
        ("#status", "timeout", ["late"]),
        ("#warning", "score out of range", ["wild"]),
    ]:
        page.choose(control, choice)
        assert page.texts(".id") == expected
        page.choose(control, "All")
    page.find("#search").send_keys("REPLY good")
    assert (page.texts(".id"), numbers(*page.texts("#matches"))) == (["good"], [1, 5])
    page.open_cases()
    assert page.texts(".case-body .text") == ["Ticket good", "Reply to good", "Grounds for good"]


def test_a_case_shows_each_vote_of_a_cascade(project, page):
    project.write("strong.jsonl", [{"id": "c", "reply": '{"rationale": "On a closer look", "score": 1}'}])
    project.configure(
        project.scripted([scored("c", 0)]),
        [case("c")],
        judges__strong={"adapter": "fake", "replies": "strong.jsonl"},
        metrics__accuracy={"escalate_to": "strong", "escalate_when": "fails"},
    )
    page.open(project.run().folder / "report.html")
    page.open_cases()
    assert page.texts(".case-body .text")[-2:] == ["Grounds for c", "On a closer look"]


def test_a_gate_is_drawn_against_its_lines(project, page):
    project.configure(cases=release(195, model="writer"))
    gate(project, "--threshold", "0.8", "--max-drop", "0.02")
    before = decide(project, code=3).folder
    project.write("cases.jsonl", release(182, model="writer"))
    run = decide(project, "--baseline", before, code=1)
    page.open(run.folder / "report.html")
    assert len(page.texts(".hero.fail h1")) == 1
    cleared, line = page.find(".gauge.pass .range").rect, page.find(".gauge.pass .line").rect
    assert cleared["x"] > line["x"]
    missed, line = page.find(".gauge.fail .range").rect, page.find(".gauge.fail .line").rect
    assert missed["x"] + missed["width"] < line["x"]
    assert page.texts(".gauge.pass strong") == [f"{run.metric['gate']['estimate']:.1%}"]
    assert page.texts(".cross strong") == ["76", "4", "2", "38"]
    assert page.texts(".histogram .bar span") == ["18", "182"]
    page.choose("#order", "Largest drop first")
    assert page.texts(".id")[:13] == [f"r{i}" for i in range(182, 195)]
    page.assert_fits_a_phone()


def test_pairs_stand_side_by_side(project, page):
    pair = {"reference": OUTPUTS[1], "output_a": OUTPUTS[0], "output_b": OUTPUTS[1]}
    project.configure(cases=[pair], metrics__tone={"judge": "gone"}, judges__gone={"adapter": "absent"})
    page.open(project.run().folder / "report.html")
    assert any("gone" in text for text in page.texts(".caveat"))
    page.choose("#metric", "accuracy")
    page.open_cases()
    assert page.texts(".sides .text") == [OUTPUTS[0], OUTPUTS[1]]
    left, right = page.find(".sides > :first-child").rect, page.find(".sides > :last-child").rect
    assert left["y"] == right["y"] and left["x"] < right["x"]


def test_a_run_that_scored_few_cases_says_so_in_its_headline(project, page):
    project.configure(cases=[case("open")] + [case(f"c{i}", data_policy="forbidden") for i in range(49)])
    page.open(project.run().folder / "report.html")
    assert numbers(page.texts(".headline")[0])[:2] == [1, 50]


# ---- Studies and comparisons ----


@pytest.mark.parametrize(("errors", "tone"), [(3, "pass"), (30, "fail")])
def test_a_study_shows_its_disagreements(project, page, errors, tone):
    project.configure(
        cases=[worth(f"s{i}", i % 2, label="pass" if (i % 2 == 1) != (i < errors) else "fail") for i in range(80)]
    )
    study = project.assize("calibrate", "accuracy", "--labels", "cases.jsonl", "--out", "s.html", "--json", code=None)
    page.open(project.root / "s.html")
    assert (study.json["admitted"], len(page.texts(f".hero.{tone} h1"))) == (tone == "pass", 1)
    assert page.texts(".cross strong") == [str(study.json[cell]) for cell in ("tp", "fn", "fp", "tn")]
    assert page.texts(".id") == [one["id"] for one in study.json["disagreements"]]
    page.assert_fits_a_phone()


def test_a_comparison_shows_changes_and_agreement(project, page):
    project.configure(cases=release(50, 50))
    first = project.run().folder
    project.write("worse.jsonl", release(38, 50))
    worse = project.run("--data", "worse.jsonl").folder
    project.configure(rubric="Another question?\n")
    project.assize("compare", first, worse, project.run().folder, "--out", "c.html")
    page.open(project.root / "c.html")
    assert page.texts(".gauge.fail strong") == ["−0.240"]
    assert page.texts(".cross strong") == ["50", "0", "0", "0"]
    assert sorted(page.texts(".id")) == [f"r{i}" for i in range(38, 50)]
    page.assert_fits_a_phone()


# ---- Hostile text ----


def test_hostile_text_is_inert_in_every_page(project, page):
    hostile_project(project)
    first = project.run().folder
    project.assize("calibrate", "accuracy", "--labels", "cases.jsonl", "--out", "study.html", code=1)
    project.assize("sample", "--size", 6, "--out", "sample.html")
    project.configure(project.scripted([scored(text, 1) for text in HOSTILE]))
    project.assize("compare", first, project.run().folder, "--out", "comparison.html")

    def look():
        page.open_cases()
        for _ in range(2):  # as Markdown and as source
            assert page.evaluate("return document.title").endswith("Assize")
            assert (page.texts("img, .box a"), len(page.texts("script:not([type])"))) == ([], 1)
            page.assert_fits_a_phone()
            page.evaluate("for (const button of document.querySelectorAll('.field-title button')) button.click()")
            yield from page.texts(".source")

    for path in (first / "report.html", project.root / "study.html", project.root / "comparison.html"):
        page.open(path)
        assert set(look()) >= set(HOSTILE), path.name
    page.open(project.root / "sample.html")
    page.press("<b>ann" + ENTER)
    seen = set()
    for _ in range(6):
        seen.update(look())
        page.press("p")
    assert seen >= set(HOSTILE)
    page.assert_fits_a_phone()


def test_the_policy_stops_a_script_that_is_not_the_pages_own(project, page):
    project.configure(cases=[case("one")])
    report = project.run().folder / "report.html"
    report.write_text(report.read_text().replace("</body>", "<script>document.title = 'taken'</script></body>"))
    page.open(report)
    assert len(page.texts("script:not([type])")) == 2
    assert page.evaluate("return document.title").endswith("Assize")
    page.browser.events.clear()


def test_hostile_text_makes_no_markup_in_the_summary(project):
    hostile_project(project)
    project.write("labels.jsonl", [worth(f"s{i}", i % 2, label=i % 2, model="writer") for i in range(60)])
    project.assize("calibrate", "accuracy", "--labels", "labels.jsonl")
    approve(project, "--threshold", "0.8")
    run = decide(project, code=3)
    assert "audit_required" in run.metric["reasons"]  # its finding names the hostile models in a sentence of ours
    command = [
        "cmark-gfm",
        "--unsafe",
        "-e",
        "table",
        "-e",
        "autolink",
        "-e",
        "strikethrough",
        run.folder / "summary.md",
    ]
    html = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    ours = "h2 h3 blockquote p strong code table thead tbody tr th td ul li details summary"
    assert set(re.findall(r"<([^\s/>]+)", html)) == set(ours.split())
    assert re.findall("<strong>(.*?)<", html) == ["Note:", "Next:"]
    assert html.count("</details>") == 1


def test_a_study_shows_its_labellers_their_notes_and_its_slices(project, page):
    rows = [
        worth(f"s{i}", i % 2, label=(i % 2 == 1) != (i < errors), labeller=name, tier="ab"[i % 4 // 2])
        for name, errors in (("Ann", 0), ("<b>Bo</b>", 3))
        for i in range(80)
    ]
    rows[1]["note"] = "<img src=x> is made up"
    project.configure(cases=release(1, 1, tier="a"), dataset={"slices": ["tier"]})
    project.assize("calibrate", "accuracy", "--labels", project.write("l.jsonl", rows), "--out", "s.html")
    page.open(project.root / "s.html")
    assert page.texts(".id") == ["s0", "s1", "s2", "s1"]
    assert {"Ann", "<b>Bo</b>", "a", "b", "100% of 19"} <= set(page.texts("td"))
    page.find("details.case:nth-child(2) summary").click()
    assert rows[1]["note"] in wait_for(lambda: page.texts(".case-body"))[0]
    page.assert_fits_a_phone()
