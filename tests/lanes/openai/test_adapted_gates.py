"""A server that needs other requests than it did in the study."""

import json

import pytest
from batch_servers import Failed, OpenAiBatches
from gating import OUTPUTS, gate, release, worth
from provider import completion, error

REFUSALS = {
    "temperature": ("Unsupported value: 'temperature'", lambda asked: "temperature" in asked.body),
    "system": ("System role not supported", lambda asked: "system" in asked.roles),
    "format": ("response_format is not supported", lambda asked: "response_format" in asked.body),
    "cap": ("Unsupported parameter: 'max_tokens'", lambda asked: "max_tokens" in asked.body),
}


def verdict(asked):
    return json.dumps({"score": int(OUTPUTS[0] not in json.dumps(asked.body))})


def refusing(what=None, only=None):
    def answer(asked):
        if what and only in (None, asked.case) and REFUSALS[what][1](asked):
            return error(400, REFUSALS[what][0])
        return completion(verdict(asked))

    return answer


def gated(project, provider, **tables):
    project.configure(provider.judge(), release(40, 40), **tables)
    gate(project, "--threshold", 0.5)
    return provider


@pytest.mark.parametrize(("what", "is_same"), [("system", False), ("cap", True)])
def test_runs_that_a_server_answered_in_different_ways_are_not_of_one_judge(project, serve, what, is_same):
    provider = serve(refusing())
    project.configure(provider.judge(), release(40, 40))
    before = project.run().folder
    provider.script = refusing(what)
    project.write("cases.jsonl", release(10, 40))
    after = project.run("--refresh").folder
    assert f'"same_judge": {json.dumps(is_same)}' in project.assize("compare", before, after, "--json").out
    trend = project.assize("trend", before, after, "--json").json["metrics"]["accuracy"]
    assert [change["run"] for change in trend["judge_changes"]] == ([] if is_same else [1])


@pytest.mark.parametrize("what", ["temperature", "system", "format"])
def test_a_new_adaptation_is_drift_also_from_the_store_until_it_is_studied(project, serve, what):
    provider = gated(project, serve(refusing()))
    provider.script = refusing(what)
    live, stored = project.run(code=3), project.run(code=3)
    assert (live.metric["reasons"], stored.metric["reasons"], stored.lane["calls"]) == (["drifted"], ["drifted"], 0)
    assert stored.metric["adaptations"] == [stored.rows[0]["adaptation"]]
    assert project.run(live.folder, command="verdict", code=3).metric["reasons"] == ["drifted"]
    more = project.write("more.jsonl", [worth(f"late{i}", 1, label="pass") for i in range(3)])
    assert stored.rows[0]["adaptation"] in project.assize("calibrate", "accuracy", "--add", more, code=2).err
    gate(project, "--threshold", 0.5)
    assert project.run().metric["verdict"] == "pass"


def test_a_server_that_is_as_it_was_needs_only_a_refresh_and_its_adapted_run_is_no_baseline(project, serve):
    provider = serve(refusing())
    project.configure(provider.judge(), release(40, 40))
    gate(project, "--max-drop", 0.2)
    provider.script = refusing("temperature")
    adapted = project.run(code=3).folder
    provider.script = refusing()
    run = project.run("--refresh", "--baseline", adapted, code=3)
    assert (run.metric["calibration"], run.metric["reasons"]) == ("calibrated", ["baseline_not_comparable"])


def test_a_cap_and_one_odd_case_are_no_drift(project, serve):
    provider = gated(project, serve(refusing()))
    for script in (refusing("cap"), refusing("format", only="r7")):
        provider.script = script
        run = project.run("--refresh")
        assert (run.metric["verdict"], run.metric["adaptations"], bool(run.lane["adaptations"])) == ("pass", [], True)


def test_one_members_adaptation_does_not_cover_anothers(project, serve):
    second = serve(refusing())
    panel = {"judges__second": second.judge(model="judge-2"), "metrics__accuracy": {"judge": ["main", "second"]}}
    gated(project, serve(refusing("temperature")), **panel)
    assert project.run().metric["adaptations"] == ["main: left out temperature"]
    second.script = refusing("temperature")
    assert project.run("--refresh", code=3).metric["reasons"] == ["drifted"]


def test_batched_replies_keep_their_adaptation(project):
    with OpenAiBatches(verdict) as server:
        gated(project, server)
        words, refuses = REFUSALS["temperature"]
        server.script = lambda asked: Failed(400, words) if refuses(asked) else verdict(asked)
        run = project.run("--batch", code=3)
        assert (run.metric["reasons"], len(server.ordered) > 30) == (["drifted"], True)
        assert {row["adaptation"] for row in run.rows} == {"left out temperature"}
