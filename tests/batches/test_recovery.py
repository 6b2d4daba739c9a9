"""No reply is lost or paid for twice when a command is stopped or the provider fails."""

import collections
import shutil
import sys

import pytest
from batch_runs import (
    FULL_PRICE,
    NAMES,
    VALUES,
    kill_at,
    labelled,
    leave_running,
    paid_for,
    values,
)
from batch_servers import AnthropicBatches
from provider import Raw, Reply, error
from workspace import assert_names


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


def test_results_that_were_deleted_since_an_old_cache_was_saved_are_asked_again(project, openai):
    leave_running(project, openai)
    state, cache = project.root / ".assize", project.root / "cache"
    shutil.copytree(state, cache)
    project.run("--batch")
    shutil.rmtree(state)
    cache.rename(state)
    run = project.run("--batch")
    assert (values(run), run.lane["calls"], openai.kept) == (VALUES, 20, [])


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
