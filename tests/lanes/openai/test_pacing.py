"""A lane's wiring to a real provider. Its rules are tested on a scripted clock, in tests/required/lanes."""

import itertools
import json
import os
import resource
import subprocess
import threading
import time

import pytest
from provider import completion, error
from workspace import SANITIZED, case, within_a_gigabyte


def cases(count):
    return [case(f"c{number}") for number in range(count)]


@pytest.mark.parametrize("status", [429, 503])
def test_an_outage_that_outlasts_the_retries_loses_no_case(project, serve, status):
    calls, closed = itertools.count(), error(status, headers={"retry-after-ms": 1})
    provider = serve(lambda _: closed if 2 <= next(calls) < 8 else completion())
    project.configure(provider.judge(max_retries=1), cases(3))
    assert project.run().metric["scored"] == 3


def test_a_wait_is_logged_although_no_case_finishes(project, serve):
    provider = serve(lambda _: error(503, headers={"Retry-After": 300}))
    project.configure(provider.judge(), cases(1))
    with project.start("run", stderr=subprocess.PIPE, text=True) as process:
        line = next(line for line in process.stderr if "0/1" in line)
        process.kill()
    assert "main" in line
    assert "503" in line


def test_a_lane_goes_on_while_the_plugin_of_another_restarts(project, serve):
    """The restarted plugin cannot finish opening until the other lane has made one more call."""
    script, saved, pipe = project.root / "replies.jsonl", project.root / "saved", []

    def healthy(_):
        if len(provider.asked) == 1:
            script.rename(saved)
            os.mkfifo(script)
            pipe.append(os.open(script, os.O_WRONLY))  # returns once the plugin reads it
        elif len(provider.asked) == 2:
            saved.replace(script)
            os.write(pipe[0], script.read_bytes())
            os.close(pipe[0])
        return completion()

    provider = serve(healthy)
    crashing = project.scripted([{"id": f"c{i}", "failure": "crash", "delay_seconds": 0.1} for i in range(2)])
    tables = {"judges__crashing": crashing, "metrics__other": {"judge": "crashing"}}
    project.configure(provider.judge(concurrency=1), cases(2), **tables)
    run = project.run(code=None, timeout=30)
    assert (run.metric["scored"], run.lane["calls"], run.json["lanes"]["crashing"]["calls"]) == (2, 2, 6)


def test_cases_with_the_same_text_are_asked_once(project, serve):
    provider = serve(lambda asked: completion(json.dumps({"score": int(asked.case) / 4})))
    project.configure(provider.judge(), [case(number % 5, id=f"c{number}") for number in range(100)])
    assert [row["value"] for row in project.run().rows] == [number % 5 / 4 for number in range(100)]
    assert len(provider.asked) == 5


def test_a_primary_that_is_down_is_not_waited_for_in_every_case(project, serve):
    primary, spare = serve(lambda _: error(503, headers={"retry-after-ms": 20})), serve()
    judge = primary.judge(fallbacks=["spare"], max_retries=1)
    project.configure(judge, cases(500), judges__spare=spare.judge())
    assert project.run().metric["scored"] == 500
    assert len(primary.asked) < 250


def test_concurrency_stays_within_the_limit_on_open_files(project, serve):
    provider = serve(lambda _: time.sleep(0.1) or completion())
    project.configure(provider.judge(concurrency=1000, max_retries=0), cases(100))

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    process = project.start("run", "--json", stdout=subprocess.PIPE, preexec_fn=few_files)
    assert json.loads(process.communicate()[0])["metrics"]["accuracy"]["scored"] == 100


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes of addresses")
def test_a_thousand_calls_are_in_flight_at_once_within_a_gigabyte(project, serve):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    all_here = threading.Barrier(1000, timeout=60)

    def answer(asked):
        if len(provider.asked) > 1:  # the first case goes alone
            all_here.wait()
        return completion()

    provider = serve(answer)
    project.configure(provider.judge(concurrency=1000, max_retries=0), cases(1001))
    assert project.run(preexec_fn=within_a_gigabyte).metric["scored"] == len(provider.asked) == 1001
