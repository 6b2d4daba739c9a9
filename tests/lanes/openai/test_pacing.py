"""Lanes against providers that limit, queue or go down. Judged by counts of calls, never by time."""

import itertools
import json
import resource
import subprocess
import threading
import time

import pytest
from provider import completion, error
from workspace import case

REJECTION = error(429, "Rate limit reached")


def cases(count):
    return [case(f"c{number}") for number in range(count)]


def test_a_rate_limit_loses_no_case_and_few_calls(project, serve):
    lock, tokens, filled = threading.Lock(), 10, time.monotonic()

    def bucket(_):
        nonlocal tokens, filled
        with lock:
            now = time.monotonic()
            tokens, filled = min(10, tokens + 150 * (now - filled)), now
            if tokens < 1:
                return REJECTION
            tokens -= 1
        return completion()

    provider = serve(bucket)
    project.configure(provider.judge(), cases(400))
    assert project.run().metric["scored"] == 400
    assert len(provider.asked) < 500


@pytest.mark.parametrize("accepted_first", [0, 20])
def test_a_lock_out_that_outlasts_the_retries_loses_no_case(project, serve, accepted_first):
    calls, closed_at = itertools.count(), []

    def locking(_):
        if next(calls) < accepted_first:
            return completion()
        closed_at.append(time.monotonic())
        return REJECTION if time.monotonic() < closed_at[0] + 2 else completion()

    project.configure(serve(locking).judge(max_retries=2), cases(60))
    assert project.run().metric["scored"] == 60


def test_a_server_that_serves_one_call_at_a_time_is_not_drowned(project, serve):
    turn = threading.Lock()

    def queueing(_):
        with turn:
            time.sleep(0.35)
        return completion()

    provider = serve(queueing)
    project.configure(provider.judge(timeout_seconds=1), cases(10))
    assert project.run().metric["scored"] == 10
    assert len(provider.asked) < 20


def test_cases_with_the_same_text_are_asked_once(project, serve):
    provider = serve(lambda asked: completion(json.dumps({"score": int(asked.case) / 4})))
    project.configure(provider.judge(), [case(number % 5, id=f"c{number}") for number in range(100)])
    assert [row["value"] for row in project.run().rows] == [number % 5 / 4 for number in range(100)]
    assert len(provider.asked) == 5


def test_a_primary_that_is_down_is_not_waited_for_in_every_case(project, serve):
    primary, spare = serve(lambda _: error(503)), serve()
    judge = primary.judge(fallbacks=["spare"], max_retries=1)
    project.configure(judge, cases(500), judges__spare=spare.judge())
    assert project.run().metric["scored"] == 500
    assert len(primary.asked) < 250


def test_a_primary_that_is_back_is_used_again(project, serve):
    spare = serve(lambda _: time.sleep(0.1) or completion())
    primary = serve(lambda _: error(503) if len(spare.asked) < 100 else completion())
    judge = primary.judge(fallbacks=["spare"], max_retries=1)
    project.configure(judge, cases(600), judges__spare=spare.judge())
    run = project.run()
    assert run.metric["scored"] == 600
    assert run.rows[-1]["judge"] == "main"


def test_concurrency_stays_within_the_limit_on_open_files(project, serve):
    provider = serve(lambda _: time.sleep(0.1) or completion())
    project.configure(provider.judge(concurrency=1000, max_retries=0), cases(100))

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    process = project.start("run", "--json", stdout=subprocess.PIPE, preexec_fn=few_files)
    assert json.loads(process.communicate()[0])["metrics"]["accuracy"]["scored"] == 100
