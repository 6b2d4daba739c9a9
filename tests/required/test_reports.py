"""What a run prints, and the reports that it writes."""

import csv
import json
import os
import pty
import re
from xml.etree import ElementTree

import pytest
from gating import approve, decide, gate, release, worth
from hostile import HOSTILE, hostile_project
from workspace import case, numbers, scored

REPORTS = ["report.html", "summary.md", "junit.xml", "results.csv"]


def results(folder):
    with open(folder / "results.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def all_reports(project, *arguments, code=0):
    printed = project.assize("run", "--allow-synthetic", "--out", "out", *arguments, code=code)
    return {"terminal": printed.out} | {name: (project.root / "out" / name).read_text() for name in REPORTS}


def on_a_terminal(project, **env):
    ours, theirs = pty.openpty()
    shown = b""
    with project.start("run", "--refresh", env={"TERM": "xterm", "NO_COLOR": ""} | env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):  # the end of a terminal is an error
            while piece := screen.read(4096):
                shown += piece
    return shown.decode()


def test_hostile_text_stays_text(project):
    hostile_project(project)
    reports = all_reports(project)
    for name, text in reports.items():
        if name != "report.html":
            assert "HYPERLINK" in text
            assert not re.search(r"(?m)[\x00\x07\x1b\x9b\u202e]|^\s*::|##(vso)?\[", text), name
    assert "<img src=x" in "".join(ElementTree.parse(project.root / "out/junit.xml").getroot().itertext())
    rows = results(project.root / "out")
    assert (rows[0]["rationale"], rows[1]["rationale"]) == (HOSTILE[0], "'" + HOSTILE[1])
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_printed_json_keeps_hostile_text_exactly_and_inertly(project):
    hostile_project(project)
    study = project.assize("calibrate", "accuracy", "--labels", "cases.jsonl", "--json", code=1)
    assert {one["rationale"] for one in study.json["disagreements"]} == set(HOSTILE)
    assert not re.search(r"(?m)[\x1b\x9b]|^\s*::|##", study.out)


def test_a_withheld_case_is_named_and_never_quoted(project):
    project.configure(cases=[case("open"), case("closed", output="Secret recipe", data_policy="forbidden")])
    reports = all_reports(project)
    assert "closed" in reports["results.csv"]
    assert not [name for name, text in reports.items() if "Secret recipe" in text]


@pytest.mark.parametrize(("passes", "code", "red"), [(195, 0, set()), (60, 1, {"failure"}), (155, 3, {"error"})])
def test_junit_is_red_as_the_verdict_is(project, passes, code, red):
    project.configure(cases=release(passes))
    gate(project, "--threshold", "0.8")
    root = ElementTree.parse(decide(project, code=code).folder / "junit.xml").getroot()
    assert {node.tag for node in root.iter()} & {"failure", "error"} == red
    counts = [len(root.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
    assert [int(root.get(name)) for name in ("tests", "failures", "errors")] == counts


def case_tests(folder):
    return ElementTree.parse(folder / "junit.xml").findall(".//testcase[@classname='assize.accuracy']")


@pytest.mark.parametrize(("passes", "code", "tag"), [(195, 0, "skipped"), (60, 1, "failure"), (155, 3, "skipped")])
def test_junit_has_each_failing_case_and_only_a_failed_gate_makes_it_red(project, passes, code, tag):
    closed = worth("closed", 0, input="A secret", data_policy="forbidden")
    project.configure(cases=[*release(passes), closed])
    gate(project, "--threshold", "0.8")
    folder = decide(project, code=code).folder
    tests = case_tests(folder)
    assert [(test.get("name"), test[0].tag) for test in tests] == [(f"r{i}", tag) for i in range(passes, 200)]
    assert "Refunds" in "".join(tests[0].itertext())
    assert "secret" not in (folder / "junit.xml").read_text()


def test_junit_keeps_the_worst_of_a_huge_run_and_counts_the_rest(project):
    cases = [worth(f"r{i}", 0.75) for i in range(5010)] + [worth("lowest", 0), worth("vital", 0.75, must_pass=True)]
    project.configure(cases=cases, metrics__accuracy={"pass_score": 0.9})
    *listed, rest = case_tests(project.run().folder)
    assert [test.get("name") for test in listed[:3]] == ["vital", "lowest", "r0"]
    assert (len(listed), numbers(rest.get("name")), numbers(rest[0].get("message"))) == (5000, [12], [5000, 5012])


def test_a_run_that_scored_few_cases_says_so_first(project):
    script = [scored("c0", 1)] + [{"id": f"c{i}", "failure": "timeout"} for i in range(1, 50)]
    project.configure(project.scripted(script, max_retries=0), [case(f"c{i}") for i in range(50)])
    reports = all_reports(project)
    verdict = json.loads((project.root / "out/verdict.json").read_text())
    firsts = [
        reports["terminal"],
        reports["summary.md"],
        ElementTree.fromstring(reports["junit.xml"]).find(".//skipped").get("message"),
        re.search(r'"caveats":\[.*?\]', reports["report.html"])[0],
        verdict["metrics"]["accuracy"]["findings"][0],
    ]
    assert [numbers(text)[:2] for text in firsts] == [[1, 50]] * 5
    assert "timeout_seconds" in verdict["next_step"]


def test_no_figure_is_rounded_onto_the_wrong_side_of_its_line(project):
    project.configure(project.scripted([scored("near", 0.597)]), [case("near")], metrics__accuracy={"pass_score": 0.6})
    reports = all_reports(project)
    for name in ("terminal", "summary.md", "junit.xml"):
        assert re.search(r"near`? +\(?0\.597", reports[name]), name

    project.write("cases.jsonl", [case(f"c{i}", output="yes" if i < 2 else "no") for i in range(3)])
    project.configure(metrics__accuracy={"judge": None, "rubric": None, "check": "equals", "text": "yes"})
    approve(project, "--threshold", "0.6667")
    reports = all_reports(project, code=1)
    for name in ("terminal", "summary.md", "junit.xml"):
        assert set(re.findall(r"66[.\d]*%", reports[name])) == {"66.667%", "66.67%"}, name


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([], "synthetic"), (["--shard", "2/3"], "shard 2 of 3"), (["--early-stop"], "stopped early")],
)
def test_every_report_carries_the_caveat(project, arguments, words):
    project.configure(cases=release(360, 400))
    gate(project, "--threshold", "0.6")
    reports = all_reports(project, *arguments)
    reports["report.html"] = re.search(r'"caveats":\[.*?\]', reports["report.html"])[0]
    assert [name for name, text in reports.items() if words not in text] == []


def test_a_regression_shows_the_cases_that_fell_and_not_the_lowest(project):
    project.configure(cases=release(100, 120))
    gate(project, "--max-drop", "0.02")
    before = decide(project, code=3)
    assert (before.metric["gate"]["mode"], before.metric["gate"]["lower"]) == ("baseline", None)
    project.write("cases.jsonl", [worth(f"r{i}", 0.75 if i < 100 else 0) for i in range(120)])
    printed = all_reports(project, "--baseline", before.folder, code=1)["terminal"]
    assert printed.count("1.00 → 0.75") == 5
    after = json.loads((project.root / "out/verdict.json").read_text())["metrics"]["accuracy"]["gate"]
    assert after["estimate"] == after["baseline"]["estimate"] == pytest.approx(-0.25 * 100 / 120)


def test_only_the_lanes_tell_a_resumed_run_from_an_unbroken_one(project):
    project.configure(cases=release(40, 60))
    project.run("--max-calls", "25")
    resumed, unbroken = project.run().json, project.run("--refresh").json
    assert (resumed.pop("lanes")["main"]["reused"], unbroken.pop("lanes")["main"]["reused"]) == (25, 0)
    assert resumed == unbroken


def test_the_summary_of_many_troubled_metrics_fits_a_screen(project):
    script = [scored(f"c{i}", 0) if i % 3 else {"id": f"c{i}", "failure": "timeout"} for i in range(30)]
    metrics = {f"metrics__m{i}": {"judge": "main", "required": True} for i in range(8)}
    project.configure(project.scripted(script, max_retries=0), [case(f"c{i}") for i in range(30)], **metrics)
    lines = project.assize("run", code=3).out.splitlines()
    assert len(lines) <= 32
    assert lines[0].startswith("BLOCKED") and lines[-1].startswith("Next: ")
    assert all(any(line.startswith(f"m{i} ") for line in lines) for i in range(8))
    assert any("timeout" in line and numbers(line)[:1] == [10] for line in lines)


@pytest.mark.parametrize(("passes", "code"), [(195, 0), (60, 1), (155, 3)])
def test_the_bounds_are_stated_once_and_the_reason_is_named(project, passes, code):
    project.configure(cases=release(passes))
    gate(project, "--threshold", "0.8")
    reports = all_reports(project, code=code)
    junit = "".join(ElementTree.fromstring(reports["junit.xml"]).itertext())
    metric = json.loads((project.root / "out/verdict.json").read_text())["metrics"]["accuracy"]
    lower = round(100 * metric["gate"]["lower"], 1)
    assert (numbers(reports["terminal"]).count(lower), numbers(junit).count(lower)) == (1, 1)
    for reason in metric["reasons"]:
        assert all(reason in reports[name] for name in ("terminal", "summary.md", "junit.xml"))


def test_metrics_that_only_inform_do_not_push_the_verdict_off_the_screen(project):
    project.configure(cases=[case("c")], **{f"metrics__m{i}": {"judge": "main"} for i in range(40)})
    printed = project.assize("run").out
    assert len(printed.splitlines()) <= 24
    assert [numbers(line) for line in printed.splitlines() if "informational" in line][-1] == [30]


def test_every_summary_has_the_warnings_tokens_and_cost(project):
    judge = project.scripted([scored("c", 7)], prices={"input": 1000, "output": 1000})
    project.configure(judge, [case("c")])
    reports = all_reports(project)
    assert "score_out_of_range" in reports.pop("results.csv")
    lane = json.loads((project.root / "out/verdict.json").read_text())["lanes"]["main"]
    spent = pytest.approx([1, 0, lane["input_tokens"], 0, lane["output_tokens"], lane["cost"]], abs=0.006)
    assert lane["cost"] > 0.1
    for name, text in reports.items():
        assert "score_out_of_range" in text, name
        figures = numbers(text)
        assert any(figures[start : start + 6] == spent for start in range(len(figures))), name


def test_colour_and_the_bar_are_for_terminals_that_want_them(project):
    script = [scored("quick", 1), scored("slow", 1, delay_seconds=0.4)]
    project.configure(project.scripted(script), [case("quick"), case("slow")])
    coloured, plain, dumb = (on_a_terminal(project, **env) for env in ({}, {"NO_COLOR": "1"}, {"TERM": "dumb"}))
    assert "█" in coloured and "\x1b[1m" in coloured
    assert "█" in plain and not re.search(r"\x1b\[[\d;]*m", plain)
    assert "INFORMATIONAL" in dumb and "\x1b" not in dumb


def test_results_of_pairs_name_the_winner(project):
    pair = {"id": "p", "reference": "Parcels arrive", "output_a": "Refunds never", "output_b": "Parcels arrive"}
    project.configure(cases=[pair | {"model_a": "new", "model_b": "old"}])
    reports = all_reports(project)
    for name in ("terminal", "summary.md", "junit.xml"):
        assert re.search(r"\bA\b\D+0\D+\bB\b\D+1\D+0\b", reports[name]), name
    (row,) = results(project.root / "out")
    expected = {"winner": "b", "value": "0", "passed": "false", "value_b": "1", "model_a": "new", "model_b": "old"}
    assert {name: row[name] for name in expected} == expected


def test_long_ids_that_differ_at_their_end_can_be_told_apart(project):
    ids = [f"tests/évals/test_bot.py::test_answer[Topic {number}]" for number in (1, 2)]
    project.configure(project.scripted([scored(name, 0) for name in ids]), cases=[case(name) for name in ids])
    printed = project.assize("run").out
    assert "[Topic 1]" in printed and "[Topic 2]" in printed
