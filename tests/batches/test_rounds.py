"""What `--batch` asks in each round, and what it makes of the replies."""

import collections
import csv
import json
import re
import sys

import pytest
from batch_runs import (
    FULL_PRICE,
    NAMES,
    VALUES,
    at_first,
    kill_at,
    own_score,
    paid_for,
    values,
    verdict,
)
from batch_servers import EXPIRED, INPUT_TOKENS, LOST, AnthropicBatches, Failed
from packed import files_holding
from provider import error
from workspace import BUILD, assert_names, case


def without_nonces(body):
    return re.sub(r"[0-9a-f]{16}", "", json.dumps(body))


def test_each_case_gets_its_own_reply_at_half_the_price_and_nothing_stays_with_the_provider(project, server):
    run = project.run("--batch")
    assert values(run) == VALUES
    assert ([asked.case for asked in server.asked], server.ordered) == (NAMES[:1], NAMES[1:])
    assert (run.lane["calls"], run.lane["reused"], run.lane["input_tokens"]) == (20, 0, 20 * INPUT_TOKENS)
    assert run.lane["cost"] == pytest.approx(FULL_PRICE * (1 + 19 / 2))
    with open(run.folder / "results.csv", encoding="utf-8-sig") as file:
        assert [float(row["cost"]) for row in csv.DictReader(file)] == [FULL_PRICE] + [FULL_PRICE / 2] * 19
    assert not server.kept

    again = project.run("--batch")
    assert (again.lane["calls"], again.lane["reused"], again.rows) == (0, 20, run.rows)
    assert project.run("--refresh").rows == run.rows
    batched = next(iter(server.batches[0].requests.values()))
    assert without_nonces(batched.body) == without_nonces(server.about(batched.case)[0].body)
    project.run("--refresh", "--batch")
    assert set(paid_for(server).values()) == {3}


def test_a_batch_is_written_in_the_dialect_that_the_live_call_learnt(project, server):
    refusal = Failed(400, "`temperature` is not supported with this model.")
    server.script = lambda asked: refusal if "temperature" in asked.body else own_score(asked)
    run = project.run("--batch")
    assert (values(run), len(server.asked), server.ordered) == (VALUES, 2, NAMES[1:])
    assert "temperature" in json.dumps(run.lane["adaptations"])


def test_a_refusal_that_only_the_batch_shows_is_cured_in_the_next_round(project, server):
    refusal = Failed(400, "`temperature` is not supported with this model.")
    server.script = lambda asked: refusal if "temperature" in asked.body and asked.case == "c05" else own_score(asked)
    assert values(project.run("--batch")) == VALUES
    assert [batch.cases for batch in server.batches] == [NAMES[1:], ["c05"]]


def test_only_what_may_yet_work_is_asked_again_and_repairs_go_in_a_later_round(project, server):
    overloaded, too_long = Failed(500, "Overloaded", "api_error"), Failed(400, "The prompt is too long")
    server.script = at_first({"c03": EXPIRED, "c04": LOST, "c05": overloaded, "c06": too_long, "c07": "Quite good."})
    run = project.run("--batch")
    assert values(run) == VALUES[:6] + [None] + VALUES[7:]
    assert run.by_id["c06"]["status"] == "provider_error"
    assert [batch.cases for batch in server.batches] == [NAMES[1:], ["c03", "c04", "c05", "c07"]]
    assert list(server.batches[1].requests.values())[-1].roles[-2:] == ["assistant", "user"]
    assert (run.lane["calls"], run.lane["retries"], run.lane["repairs"]) == (24, 3, 1)
    assert run.lane["cost"] == pytest.approx(FULL_PRICE * (1 + 19 / 2))
    assert values(project.run("--batch")) == VALUES


def test_a_request_that_always_expires_runs_out_of_tries(project, openai):
    openai.script = lambda asked: EXPIRED if asked.case == "c09" else own_score(asked)
    assert project.run("--batch").by_id["c09"]["status"] == "provider_error"
    assert paid_for(openai)["c09"] == 4


def test_the_results_leave_the_store_with_the_room_that_they_took(project, openai):
    plain = openai.reply
    openai.reply = lambda text: plain(text) | {"padding": "x" * 50_000}
    assert values(project.run("--batch")) == VALUES
    assert sum(path.stat().st_size for path in (project.root / ".assize").glob("evidence.db*")) < 50_000


def test_a_server_without_batches_is_not_paid_the_full_price_unasked(project, server):
    server.before = lambda step, _: error(404) if "batches" in step or "files" in step else None
    run = project.run("--batch", code=None)
    assert (run.lane["status"], len(server.asked)) == ("stopped", 1)
    assert_names(run.lane["reason"], 404, "--live main")
    assert values(project.run()) == VALUES


def test_a_full_queue_is_fed_in_smaller_batches(project, openai):
    openai.queue_limit = 6
    assert values(project.run("--batch")) == VALUES
    assert (openai.ordered, openai.kept) == (NAMES[1:], [])


def test_a_batch_that_is_too_large_for_a_gateway_is_halved(project, server):
    server.before = lambda _, request: error(413) if request.body.count(b"custom_id") > 10 else None
    assert values(project.run("--batch")) == VALUES
    assert [len(batch.requests) for batch in server.batches] == [10, 9]


def test_shards_and_equal_cases_are_asked_once(project, openai):
    project.configure(openai.judge(), [*map(case, NAMES), case("c04") | {"id": "twin"}])
    shards = [project.run("--batch", "--shard", shard).folder for shard in ("1/2", "2/2")]
    assert values(project.run(*shards, command="verdict")) == [*VALUES, VALUES[4]]
    assert paid_for(openai) == collections.Counter(NAMES)


def test_both_orders_of_a_pair_go_in_one_batch(project, openai):
    def prefers_the_better(asked):
        text = asked.body["messages"][1]["content"]
        first = int(text.index("Better") < text.index("Worse"))
        return f'{{"a": {verdict(first)}, "b": {verdict(1 - first)}}}'

    openai.script = prefers_the_better
    outputs = [("Better", "Worse"), ("Worse", "Better"), ("Better", "Worse")]
    pairs = [{"id": f"c{n}", "input": f"Ticket c{n}", "output_a": a, "output_b": b} for n, (a, b) in enumerate(outputs)]
    project.configure(openai.judge(), pairs)
    assert [row["order_winners"] for row in project.run("--batch").rows] == [["a", "a"], ["b", "b"], ["a", "a"]]
    assert [batch.cases for batch in openai.batches] == [["c0", "c1", "c1", "c2", "c2"]]


def test_a_fallback_takes_what_the_batch_failed(project, openai):
    openai.script = at_first({"c02": Failed(400, "The prompt is too long")})
    with AnthropicBatches(lambda _: verdict(1)) as backup:
        project.configure(openai.judge(fallbacks=["backup"]), judges__backup=backup.judge())
        run = project.run("--batch")
        assert (values(run)[1:4], run.by_id["c02"]["warnings"]) == ([0.05, 1, 0.15], ["provider_fallback"])
        assert paid_for(backup) == {"c02": 1}


def test_a_cascade_asks_its_second_judge_in_a_later_round_and_only_when_it_must(project, openai):
    with AnthropicBatches(lambda _: verdict(1)) as strong:
        cascade = {"escalate_to": "strong", "escalate_when": "fails"}
        project.configure(openai.judge(), judges__strong=strong.judge(), metrics__accuracy=cascade)
        run = project.run("--batch")
        assert values(run) == [1] * 10 + VALUES[10:]
        assert (paid_for(openai), paid_for(strong)) == (collections.Counter(NAMES), collections.Counter(NAMES[:10]))
        assert (len(openai.batches), len(strong.batches), run.lane["reused"]) == (1, 1, 0)


def test_samples_and_a_judge_without_batches_are_each_asked_once(project, openai):
    panel = {"judge": ["main", "local"], "samples": 2, "combine": "mean"}
    project.write("judge.py", "import sys\nsys.stdin.read()\nopen('calls', 'a').write('.')\nprint('{\"score\": 1}')\n")
    local = {"adapter": "command", "command": [sys.executable, "-IS", "judge.py"]}
    project.configure(openai.judge(), list(map(case, NAMES[:4])), judges__local=local, metrics__accuracy=panel)
    run = project.run("--batch", "--refresh")
    assert values(run) == pytest.approx([(value + 1) / 2 for value in VALUES[:4]])
    assert (paid_for(openai), len(openai.batches)) == (collections.Counter(NAMES[:4] * 2), 1)
    assert (project.root / "calls").read_text() == "." * 8
    assert_names(run.err, "local", "command")


def test_withheld_cases_and_secrets_stay_where_they_are(project, server):
    secret = "sk-0123456789abcdef"
    server.script = lambda _: json.dumps({"rationale": f"Your key is {secret}", "score": 1})
    project.env["JUDGE_KEY"] = secret
    cases = [*map(case, NAMES[:3]), case("c03", data_policy="forbidden")]
    project.configure(server.judge(api_key_env="JUDGE_KEY"), cases)
    kill_at(project, server, "before", lambda step: step.startswith("DELETE"))
    server.model = "judge-2"
    run = project.run("--batch")
    assert (values(run), server.ordered) == ([1, 1, 1, None], NAMES[1:3])
    assert {row["served_model"] for row in run.rows[:3]} == {"judge-1"}
    assert not files_holding(project.root, secret)


def test_the_plugin_conforms(project, server):
    server.script = lambda _: verdict(1)
    plugin = BUILD / f"lib/assize/plugins/assize-{server.judge()['adapter']}.so"
    checks = project.assize("plugin", "check", plugin, "--judge", "main", "--batch", "--json").json["checks"]
    assert [check["status"] for check in checks if check["name"].startswith("batch")] == ["passed"] * 2
    assert (len(server.batches), list(server.kept)) == (1, [])
