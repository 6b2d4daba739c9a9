"""A run's result says what the command says, and is never an unearned green."""

import json
import logging
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from workspace import assert_names, case, scored

import assize

SIGNED = {"approver": "owner", "rationale": "Agreed"}
SHORT = {"judge": None, "rubric": None, "check": "words", "max": 3}
GOOD, BAD = [case("a"), case("b")], [case("a"), case("b", output="far too many words here")]


def test_a_result_is_the_commands_document_and_evidence(project):
    lines = [scored("a", 1), scored("b", 0.25), {"id": "c", "reply": "No verdict"}]
    project.configure(project.scripted(lines), cases=[case(name) for name in "abc"])
    result = assize.run()
    command = project.run(code=None)
    assert result.json["metrics"] == command.json["metrics"]
    assert result.metrics["accuracy"].mean == 0.625
    assert result.dataset.cases == result["dataset"]["cases"] == 3
    assert [(row.id, row.status, row.value, row.passed, bool(row)) for row in result.evidence] == [
        ("a", "ok", 1, True, True),
        ("b", "ok", 0.25, False, False),
        ("c", "malformed", None, None, False),
    ]
    frame = result.to_pandas(texts=True)
    assert frame["value"].isna().tolist() == frame["passed"].isna().tolist() == [False, False, True]
    assert frame["value"].mean() == 0.625
    assert frame["output"].tolist() == ["Reply to a", "Reply to b", "Reply to c"]
    assert pickle.loads(pickle.dumps(assize.run)) is assize.run
    assert pickle.loads(pickle.dumps(result)).evidence[1].rationale == "Grounds for b"


def test_each_row_has_its_own_result_whatever_the_metrics_and_texts(project):
    rationale = 'A "long",\r\n\u2028 reason. ' * 10_000
    lines = [{"id": "=a", "reply": json.dumps({"rationale": rationale, "score": 0.2})}, scored("b,c", 0.9)]
    project.configure(project.scripted(lines), metrics__short=SHORT | {"max": 9, "where": {"passed": "no"}})
    result = assize.run([case("=a", passed="no"), case("b,c", passed="yes")])
    assert [(row.id, row.metric, row.passed) for row in result.evidence if row.metric == "short"] == [
        ("=a", "short", True)
    ]
    assert [row.passed for row in result.evidence] == [False, True, True]
    assert result.to_pandas()["tags.passed"].tolist() == ["no", "no", "yes"]


def test_a_run_with_no_score_has_no_zero(project):
    project.configure(dataset={"data_policy": "forbidden"})
    result = assize.run(GOOD)
    assert result.metrics["accuracy"].mean is None
    assert not result
    assert result.to_pandas(texts=True)["value"].isna().tolist() == [True, True]


def test_only_a_pass_is_true(project):
    project.configure(metrics__accuracy=SHORT)
    results = [assize.run(GOOD)]
    assize.approve("accuracy", threshold=1, cases=GOOD, **SIGNED)
    results += [assize.run(GOOD), assize.run(BAD), assize.run(GOOD, limit=1), assize.run(GOOD, shard="1/2")]
    assert [result.verdict for result in results] == ["informational", "pass", "fail", "blocked", "blocked"]
    for decided in results, [result.metrics["accuracy"] for result in results]:
        assert [bool(one) for one in decided] == [one.passed for one in decided] == [False, True, False, False, False]
    with pytest.raises(TypeError):
        bool(assize.compare(results[1], results[2]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"config": "absent.toml"}, ["--config", "absent.toml"]),
        ({"max_cots": 1}, ["--max-cots=1"]),
        ({"limit": -1}, ["--limit=-1"]),
        ({"metric": ["accuracy", "speed"]}, ["--metric", "speed"]),
    ],
)
def test_a_setup_error_has_the_commands_message(project, caplog, options, words):
    project.configure(cases=GOOD)
    with pytest.raises(assize.SetupError) as raised:
        assize.run(**options)
    assert f"error: {raised.value}\n" == project.assize("run", *words, code=2).err
    assert caplog.records == []


def test_a_warning_is_logged(project, caplog):
    project.configure(cases=GOOD)
    assize.run(baseline=assize.run())
    assert [(record.name, record.levelno) for record in caplog.records] == [("assize", logging.WARNING)]


def interrupted():
    yield case("a")
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "call",
    [
        lambda **out: assize.run([case("a"), case("a")], **out),
        lambda **out: assize.run([case("b", output=object())], **out),
        lambda **out: assize.run(interrupted(), **out),
        lambda **out: assize.run(GOOD, max_cots=1, **out),
        lambda **out: assize.run(GOOD, baseline=[1], **out),
        lambda **out: assize.run(GOOD, judge=len, **out),
        lambda **out: assize.verdict(assize.run(GOOD), review=[{"label": object()}], **out),
    ],
)
def test_after_an_error_out_holds_no_earlier_run(project, call):
    project.configure()
    earlier = assize.run(GOOD, out="run")
    with pytest.raises((assize.SetupError, KeyboardInterrupt)):
        call(out="run")
    assert not (earlier.folder / "verdict.json").exists()


def test_a_run_that_the_call_rests_on_stays_in_out(project):
    project.configure()
    earlier = assize.run(GOOD, out="run")
    for call in (lambda: assize.run(GOOD, baseline=earlier, out="run"), lambda: assize.verdict(["run"], out="run")):
        with pytest.raises(assize.SetupError):
            call()
    assert len(earlier.evidence) == 2


def test_a_result_never_reads_a_later_run_in_its_folder(project):
    project.configure(metrics__accuracy=SHORT)
    first, second = assize.run(BAD, out="run"), assize.run(GOOD, out="run")
    for read in (lambda: first.evidence, first.to_pandas, lambda: first.report.html, lambda: assize.verdict(first)):
        with pytest.raises(assize.SetupError) as raised:
            read()
        assert_names(str(raised.value), first.folder)
    assert [row.value for row in second.evidence] == [1, 1]


def test_a_result_outlives_a_change_of_folder(project, monkeypatch):
    project.configure()
    result = assize.run(GOOD)
    monkeypatch.chdir("/")
    assert len(result.evidence) == 2


def test_runs_at_once_each_get_their_own_evidence(project):
    project.configure()
    names = [f"c{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda name: assize.run([case(name)]), names))
    assert [result.evidence[0].id for result in results] == names


def test_a_command_that_dies_is_an_error(project, monkeypatch):
    program = project.write("dies", '#!/bin/sh\necho \'{"verdict": "pass"}\'\nkill -9 $$\n')
    program.chmod(0o755)
    monkeypatch.setenv("ASSIZE_PROGRAM", str(program))
    with pytest.raises(assize.Error) as raised:
        assize.run()
    assert_names(str(raised.value), 9)
