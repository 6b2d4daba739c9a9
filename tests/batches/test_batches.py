"""`run --batch` and `calibrate --batch`, against each provider's batch API."""

import collections
import csv
import fcntl
import json
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from batch_servers import EXPIRED, INPUT_TOKENS, LOST, OUTPUT_TOKENS, AnthropicBatches, Failed, OpenAiBatches
from packed import files_holding
from provider import Raw, Reply, error
from workspace import BUILD, assert_names, case

NAMES = [f"c{n:02}" for n in range(20)]
VALUES = [n / 20 for n in range(20)]
PRICES = {"input": 1000, "output": 5000}
FULL_PRICE = (INPUT_TOKENS * 1000 + OUTPUT_TOKENS * 5000) / 1e6


def verdict(score):
    return json.dumps({"rationale": "Because", "score": score})


def own_score(asked):
    return verdict(int(asked.case[1:]) / 20)


def at_first(outcomes):
    """A script that gives these cases that outcome once."""
    return lambda asked: outcomes.pop(asked.case, None) or own_score(asked)


def serving(kind, project):
    with kind(own_score) as server:
        project.configure(server.judge(prices=PRICES), list(map(case, NAMES)))
        yield server


@pytest.fixture(params=[OpenAiBatches, AnthropicBatches])
def server(request, project):
    yield from serving(request.param, project)


@pytest.fixture
def openai(project):
    yield from serving(OpenAiBatches, project)


def values(run):
    return [row.get("value") for row in run.rows]


def without_nonces(body):
    return re.sub(r"[0-9a-f]{16}", "", json.dumps(body))


def paid_for(server):
    return collections.Counter([asked.case for asked in server.asked] + server.ordered)


def labelled(project):
    """Writes labels, and gives the command that calibrates on them."""
    project.write("labels.jsonl", [case(name, label=value >= 0.5) for name, value in zip(NAMES, VALUES, strict=True)])
    return "calibrate", "accuracy", "--labels", "labels.jsonl"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_polled(server):
    return any(step.startswith("GET") for step in server.steps)


def lock_is_free(project):
    with open(project.root / ".assize/evidence.db-batches") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def leave_running(project, server, *command):
    """Interrupts a command that waits for its batch, and gives what it said."""
    server.ready = False
    with project.start(*(command or ["run"]), "--batch", stderr=subprocess.PIPE, text=True) as process:
        until(lambda: has_polled(server))
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    server.ready = True
    return said


def kill_at(project, server, when, is_the_step, *command):
    """Kills the command `when` ("before" or "after") the server does the step, which it never hears of."""

    def hook(step, *_):
        if not is_the_step(step):
            return None
        process.kill()
        process.wait()
        return Raw()

    setattr(server, when, hook)
    process = project.start(*(command or ["run"]), "--batch", stderr=subprocess.DEVNULL)
    assert process.wait(60) == -signal.SIGKILL
    setattr(server, when, lambda *_: None)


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


@pytest.mark.parametrize("again", [["--batch"], []])
def test_an_interrupted_run_leaves_its_batch_for_the_next(project, server, again):
    assert_names(leave_running(project, server), 19)
    run = project.run(*again)
    assert (values(run), paid_for(server)) == (VALUES, collections.Counter(NAMES))
    assert run.lane["cost"] == pytest.approx(FULL_PRICE * (1 + 19 / 2))
    assert not server.kept


@pytest.mark.parametrize(
    ("when", "step"), [("before", "create"), ("after", "create"), ("after", "download"), ("after", "delete")]
)
def test_a_run_that_is_killed_at_any_step_pays_once_and_spares_the_batches_of_others(project, server, when, step):
    steps = {
        "create": lambda step: step == server.creates,
        "download": lambda step: server.downloads in step,
        "delete": lambda step: step.startswith("DELETE"),
    }
    kill_at(project, server, when, steps[step])
    if when == "before":
        project.configure(server.judge(timeout_seconds=2))  # how long a batch has to appear
    bodies = [(f"theirs-{n}", {"messages": [{"content": "Ticket c99"}]}) for n in range(19)]
    others = [server.advance(server.add_batch("other_", bodies)) for _ in range(3)]
    for other in others:
        other.order["request_counts"] = {}  # so the server makes no files for it
    assert values(project.run("--batch")) == VALUES
    assert paid_for(server) == collections.Counter(NAMES + ["c99"] * 57)
    assert list(server.kept) == ([other.id for other in others] if isinstance(server, AnthropicBatches) else [])


def test_a_batch_that_is_slow_to_appear_after_a_kill_is_not_made_again(project, openai):
    kill_at(project, openai, "after", lambda step: step == openai.creates)
    # The polls thin out, so these take over four seconds.
    empty = [Reply({"data": [], "has_more": False})] * 10
    openai.before = lambda step, _: empty.pop() if step == "GET /v1/batches" and empty else None
    assert (values(project.run("--batch")), paid_for(openai)) == (VALUES, collections.Counter(NAMES))


def test_a_batch_whose_creation_is_not_confirmed_is_found_and_not_made_again(project, server):
    server.after = lambda step: error(502) if step == server.creates else None
    assert values(project.run("--batch")) == VALUES
    assert server.ordered == NAMES[1:]


def test_faults_while_waiting_and_a_false_download_lose_nothing(project, server):
    faults = [Raw(), error(503)]
    pages = [Reply(b"<html>Please sign in</html>")]

    def before(step, _):
        waiting = pages if server.downloads in step else faults
        return waiting.pop() if step.startswith("GET") and waiting else None

    server.before = before
    assert values(project.run("--batch")) == VALUES
    assert (server.ordered, faults, pages) == (NAMES[1:], [], [])


def test_a_refused_key_stops_the_lane_and_the_batch_is_still_there_afterwards(project, openai):
    openai.before = lambda step, _: error(401) if step.startswith("GET") else None
    run = project.run("--batch", code=None)
    assert (run.lane["status"], values(run)) == ("stopped", VALUES[:1] + [None] * 19)
    openai.before = lambda *_: None
    assert (values(project.run()), paid_for(openai)) == (VALUES, collections.Counter(NAMES))


def test_a_delete_that_fails_is_done_by_the_next_run(project, server):
    server.before = lambda step, _: error(503) if step.startswith("DELETE") else None
    assert_names(project.run("--batch").err, server.batches[0].id)
    server.before = lambda *_: None
    assert server.kept
    project.run()
    assert not server.kept


def test_live_does_not_wait_for_a_batch(project, openai):
    leave_running(project, openai)
    openai.ready = False
    assert values(project.run("--live", "main")) == VALUES
    assert_names(project.run("--live", "mian", code=2).err, "mian")


def test_live_takes_the_results_that_have_come(project, openai):
    leave_running(project, openai)
    assert (values(project.run("--live", "main")), paid_for(openai)) == (VALUES, collections.Counter(NAMES))


def test_the_results_leave_the_store_with_the_room_that_they_took(project, openai):
    plain = openai.reply
    openai.reply = lambda text: plain(text) | {"padding": "x" * 50_000}
    assert values(project.run("--batch")) == VALUES
    assert sum(path.stat().st_size for path in (project.root / ".assize").glob("evidence.db*")) < 50_000


def test_a_trial_is_batched_and_priced_as_if_it_were_not(project, openai):
    trial = (*labelled(project), "--trial", "--json")
    batched = project.assize(*trial, "--batch", code=None).json["trials"][0]
    assert (batched["tp"], openai.ordered) == (10, NAMES[1:])
    assert project.assize(*trial, "--refresh", code=None).json["trials"][0]["cost_a_case"] == batched["cost_a_case"]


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


@pytest.mark.parametrize("command", ["run", "refresh", "calibrate"])
def test_two_commands_on_one_store_share_their_batches_whichever_ends_first(project, server, command):
    words = {"run": ["run"], "refresh": ["run", "--refresh"], "calibrate": labelled(project)}[command]
    times = 2 if command == "calibrate" else 1
    server.ready = False
    first = project.start(*words, "--batch", stdout=subprocess.DEVNULL)
    until(lambda: has_polled(server))
    with project.start(*words, "--batch", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as second:
        assert_names(second.stderr.readline(), 19)
        second.send_signal(signal.SIGSTOP)
        while not lock_is_free(project):
            second.send_signal(signal.SIGCONT)
            time.sleep(0.02)
            second.send_signal(signal.SIGSTOP)
        try:
            server.ready = True
            code = first.wait(60)
        finally:
            second.send_signal(signal.SIGCONT)
        assert second.wait(60) == code
    assert paid_for(server) == collections.Counter(NAMES * times)


def test_what_is_kept_for_a_running_command_is_not_reused_by_a_later_refresh(project, openai):
    project.run("--batch", "--max-calls", 0, code=None)
    with open(project.root / ".assize/evidence.db-batch-users") as presence:
        fcntl.flock(presence, fcntl.LOCK_SH)
        for _ in range(2):
            assert values(project.run("--batch", "--refresh")) == VALUES
    assert paid_for(openai) == collections.Counter(NAMES * 2)


def test_a_gateways_404_is_waited_out(project, server):
    leave_running(project, server)
    seen = collections.Counter()

    def before(step, _):
        seen[step] += 1
        is_down = step.startswith("GET") and seen[step] <= (1 if server.downloads in step else 3)
        return Reply(b"<html>Not found</html>", 404) if is_down else None

    server.before = before
    assert (values(project.run()), paid_for(server)) == (VALUES, collections.Counter(NAMES))
    assert not server.kept


def test_a_batch_that_another_key_cannot_see_is_kept(project, server):
    leave_running(project, server)
    server.before = lambda step, _: error(404) if server.batches[0].id in step else None
    run = project.run("--batch", code=None)
    assert (run.lane["status"], values(run)) == ("stopped", VALUES[:1] + [None] * 19)
    assert_names(run.lane["reason"], f"--forget-batch {server.batches[0].id}")
    server.before = lambda *_: None
    assert (values(project.run()), paid_for(server)) == (VALUES, collections.Counter(NAMES))
    assert not server.kept


def test_a_forgotten_batch_is_asked_again(project, server):
    leave_running(project, server)
    server.before = lambda step, _: error(404) if server.batches[0].id in step else None
    assert values(project.run("--batch", "--forget-batch", server.batches[0].id)) == VALUES
    assert paid_for(server) == collections.Counter(NAMES + NAMES[1:])


def test_results_that_were_deleted_since_an_old_cache_was_saved_are_asked_again(project, openai):
    leave_running(project, openai)
    state, cache = project.root / ".assize", project.root / "cache"
    shutil.copytree(state, cache)
    project.run("--batch")
    shutil.rmtree(state)
    cache.rename(state)
    run = project.run("--batch")
    assert (values(run), run.lane["calls"], openai.kept) == (VALUES, 20, [])


def test_a_server_that_never_has_the_results_is_paid_once(project, server):
    server.before = lambda step, _: error(404) if server.downloads in step else None
    assert project.run("--batch", code=None).lane["status"] == "stopped"
    assert paid_for(server) == collections.Counter(NAMES)


def test_the_batch_of_a_renamed_judge_is_named_collected_and_priced(project, server):
    leave_running(project, server)
    earlier = server.batches[0].id
    config = project.root / "assize.toml"
    project.configure(server.judge(prices=PRICES, model="judge-2"))
    config.write_text(config.read_text().replace("main", "large"))
    server.ready = False
    assert_names(project.run().err, "main", earlier)
    server.ready = True
    assert_names(project.run().err, earlier, 19, "7,600", 19 * FULL_PRICE / 2)
    assert (earlier in project.run().err, list(server.kept)) == (False, [])


def test_a_batch_for_an_earlier_rubric_is_priced(project, server):
    leave_running(project, server)
    next(project.root.rglob("*.md")).write_text("Is it polite?")
    assert_names(project.run("--batch").err, server.batches[0].id, 19 * FULL_PRICE / 2)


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


def test_a_calibration_goes_on_from_its_cap(project, openai):
    calibrate = (*labelled(project), "--batch")
    project.assize(*calibrate, "--max-cost", 12 * FULL_PRICE, code=2)
    assert 20 < paid_for(openai).total() < 25
    assert project.assize(*calibrate, "--json", code=None).json["tp"] == 10
    assert set(paid_for(openai).values()) == {2}


def test_a_budget_of_calls_goes_to_the_first_cases(project, openai):
    assert values(project.run("--batch", "--max-calls", 8)) == VALUES[:8] + [None] * 12
    assert paid_for(openai) == collections.Counter(NAMES[:8])
    assert_names(project.run("--batch", "--early-stop", code=2).err, "--early-stop", "--batch")


def test_a_cap_on_cost_holds_before_any_batch_is_billed(project, openai):
    cap = 5.2 * FULL_PRICE
    run = project.run("--batch", "--max-cost", cap)
    assert 0.99 * cap <= run.lane["cost"] < cap + FULL_PRICE / 2
    assert values(run) == VALUES[:10] + [None] * 10


def test_a_cap_on_cost_holds_when_the_first_reply_is_the_only_short_one(project, openai):
    plain = openai.reply
    lengths = iter([60])
    openai.reply = lambda text: (
        plain(text) | {"usage": {"prompt_tokens": 400, "completion_tokens": next(lengths, 1500)}}
    )
    openai.script = lambda _: verdict(1)
    project.configure(openai.judge(prices={"input": 125, "output": 1000}), [case(f"c{n:03}") for n in range(300)])
    assert 9.9 <= project.run("--batch", "--max-cost", 10).lane["cost"] < 10.775


def test_a_cap_on_cost_holds_when_the_long_cases_come_last(project, openai):
    plain = openai.reply
    openai.script = lambda asked: verdict(int(asked.case < "c150"))
    openai.reply = lambda text: (
        plain(text) | {"usage": {"prompt_tokens": 400, "completion_tokens": 20 if text == verdict(1) else 1500}}
    )
    cases = [case(f"c{n:03}", output="Short." if n < 150 else "A long answer. " * 100) for n in range(300)]
    project.configure(openai.judge(prices={"input": 125, "output": 1000}), cases)
    assert 29 <= project.run("--batch", "--max-cost", 30).lane["cost"] < 30.775


def test_a_cap_that_is_twice_the_cost_takes_few_rounds(project, openai):
    openai.script = lambda _: verdict(1)
    project.configure(openai.judge(prices=PRICES), [case(f"c{n:03}") for n in range(300)])
    assert values(project.run("--batch", "--max-cost", 300 * FULL_PRICE)) == [1] * 300
    assert len(openai.batches) <= 3


@pytest.mark.parametrize(
    "route", [[], ["--live", "main"], ["--live", "strong"], ["--live", "main", "--live", "strong"]]
)
@pytest.mark.parametrize("budget", [("--max-cost", 20 * FULL_PRICE), ("--max-calls", 30)])
def test_a_budget_goes_to_whole_cases_of_a_cascade(project, openai, budget, route):
    openai.script = lambda asked: verdict(int(asked.case[1:]) % 2)
    with OpenAiBatches(openai.script) as strong:
        project.configure(
            openai.judge(prices=PRICES),
            [case(f"c{n:03}") for n in range(100)],
            judges__strong=strong.judge(prices=PRICES, model="judge-2"),
            metrics__accuracy={"escalate_to": "strong", "escalate_when": "fails"},
        )
        got = values(project.run("--batch", *route, *budget))
    scored = got.index(None)
    assert scored >= 13 and got == [n % 2 for n in range(scored)] + [None] * (100 - scored)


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


def test_a_token_that_expires_while_waiting_is_fetched_again(project, openai):
    project.write("token.py", "import os\nprint('token-' + os.urandom(16).hex())\n")
    project.configure(openai.judge(api_key_command=[sys.executable, "-IS", "token.py"]))
    uses = collections.Counter()

    def before(_, request):
        uses[request.headers["Authorization"]] += 1
        return error(401) if uses[request.headers["Authorization"]] > 4 else None

    openai.before = before
    assert (values(project.run("--batch")), openai.ordered, openai.kept) == (VALUES, NAMES[1:], [])
    assert len(uses) > 1


def test_a_killed_calibration_pays_once_for_each_run_and_the_next_one_asks_afresh(project, server):
    calibrate = labelled(project)
    kill_at(project, server, "after", lambda step: step == server.creates and len(server.batches) == 2, *calibrate)
    study = project.assize(*calibrate, "--json", code=None).json
    assert (study["tp"], study["tn"], study["lane"]["calls"]) == (10, 10, 40)
    assert (set(paid_for(server).values()), list(server.kept)) == ({2}, [])
    project.assize(*calibrate, "--batch", code=None)
    assert set(paid_for(server).values()) == {4}


def test_the_plugin_conforms(project, server):
    server.script = lambda _: verdict(1)
    plugin = BUILD / f"lib/assize/plugins/assize-{server.judge()['adapter']}.so"
    checks = project.assize("plugin", "check", plugin, "--judge", "main", "--batch", "--json").json["checks"]
    assert [check["status"] for check in checks if check["name"].startswith("batch")] == ["passed"] * 2
    assert (len(server.batches), list(server.kept)) == (1, [])
