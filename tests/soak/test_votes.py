"""A panel, samples and a cascade, live and in batches, through outages and kills."""

import collections
import contextlib
import functools
import itertools
import json
import random
import re
import statistics
import threading
import time
import zlib

import pytest
from batch_servers import EXPIRED, LOST, AnthropicBatches, Failed, OpenAiBatches
from provider import Raw, error
from soaking import CASES, KILLS, SEED, Killer, processes_left_in
from workspace import case

NAMES = [f"c{n}" for n in range(CASES // 10)]
CONCURRENCY = 4
OUTAGE_SECONDS = 0.3
SERVERS = {"main": OpenAiBatches, "second": OpenAiBatches, "strong": AnthropicBatches}
METRICS = {
    "accuracy": {"judge": list(SERVERS), "combine": "majority"},
    "sampled": {"judge": "second", "samples": 3, "combine": "mean"},
    "cascade": {"judge": "main", "escalate_to": "strong", "escalate_when": "fails"},
}
OVERLOADED = Failed(500, "Overloaded", "api_error")


def score_of(judge, metric, name):
    return zlib.crc32(f"{judge} {metric} {name}".encode()) % 7 // 3 % 2


def value_of(metric, name):
    main, second, strong = (score_of(judge, metric, name) for judge in SERVERS)
    return {"accuracy": statistics.median([main, second, strong]), "sampled": second, "cascade": main or strong}[metric]


class Weather:
    """Answers for all the servers, and counts the sound replies, which are those that need be paid for once."""

    def __init__(self, servers, killer=None, outages=()):
        self.killer, self.outages = killer, outages
        self.steps, self.down_until = itertools.count(), dict.fromkeys(servers, 0)
        self.asked, self.paid, self.faults = collections.Counter(), collections.Counter(), collections.Counter()
        for judge, server in servers.items():
            server.script = functools.partial(self.answer, judge)
            server.before = functools.partial(self.before, judge)

    def before(self, judge, *_):
        step = next(self.steps)
        if self.killer:
            self.killer.note_step(step)
        if step in self.outages:
            self.faults["outage"] += 1
            self.down_until[judge] = time.monotonic() + OUTAGE_SECONDS
        if time.monotonic() < self.down_until[judge]:
            return Raw() if step % 2 else error(503)
        return None

    def answer(self, judge, asked):
        question = (judge, re.search(r"Rubric (\w+)", json.dumps(asked.body))[1], asked.case)
        self.asked[question] += 1
        dice = random.Random(f"{SEED} {question}")
        if self.killer and self.asked[question] == 1 and dice.random() < 0.05:
            fault = dice.choice([OVERLOADED, "Garbled", *([EXPIRED, LOST] if asked.path == "batch" else [])])
            self.faults[getattr(fault, "message", fault)] += 1
            return fault
        self.paid[question] += 1
        return json.dumps({"rationale": " ".join(question), "score": score_of(*question)})


def one_at_a_time(function):
    lock = threading.Lock()

    def locked(*arguments):
        with lock:
            return function(*arguments)

    return locked


@pytest.fixture
def servers(project):
    with contextlib.ExitStack() as stack:
        started = {judge: stack.enter_context(kind()) for judge, kind in SERVERS.items()}
        for server in started.values():
            server.route = one_at_a_time(server.route)  # a killed run's request may overlap the next run's
        tables = {
            f"judges__{judge}": server.judge(model=judge, concurrency=CONCURRENCY, timeout_seconds=3)
            for judge, server in started.items()
        }
        for metric, keys in METRICS.items():
            project.write(f"{metric}.md", f"Rubric {metric}\n")
            tables[f"metrics__{metric}"] = keys | {"rubric": f"{metric}.md"}
        project.configure(cases=list(map(case, NAMES)), **tables)
        yield started


@pytest.mark.parametrize("options", [[], ["--batch"]], ids=["live", "batch"])
def test_stormy_votes_equal_calm_ones_and_are_paid_for_once(project, servers, options):
    calm = Weather(servers)
    reference = project.run(*options, "--store", "calm.db", timeout=120 + CASES / 100).rows
    steps = next(calm.steps)

    killer = Killer(steps * 3 // 4)
    storm = Weather(servers, killer, random.Random(-1 - SEED).sample(range(steps), min(KILLS, steps) // 2))
    stormy = killer.whole_evidence(project, *options)
    for server in servers.values():
        for batch in server.batches:
            server.advance(batch)  # one that nobody came back for is paid for too

    extra = (storm.paid - calm.paid).total()
    print(f"{calm.paid.total()} replies, {extra} more paid for, {killer.starts} starts", killer.kills, storm.faults)
    assert stormy == reference
    assert [(row["id"], row["metric"], row["value"]) for row in stormy] == [
        (name, metric, value_of(metric, name)) for name in NAMES for metric in METRICS
    ]
    assert storm.faults["outage"] > 0
    # A kill loses the calls in flight, and as many replies that wait for their commit. Of a batch it loses only the
    # live calls that go first, or the result that a worker was reading.
    lost = len(METRICS) if options else 2 * CONCURRENCY
    assert extra <= lost * (len(SERVERS) * killer.kills["host"] + killer.kills["worker"])
    assert processes_left_in(project.root) == []

    storm.outages, storm.down_until = (), dict.fromkeys(servers, 0)
    paid = storm.paid.total()
    assert project.run().rows == reference
    assert (storm.paid.total(), [list(server.kept) for server in servers.values()]) == (paid, [[]] * len(SERVERS))
