"""A run through every kind of trouble must end with the evidence of a calm one."""

import collections
import itertools
import json
import random
import sys
import time
import zlib

from provider import Provider, Raw, Reply, completion, error
from soaking import CASES, SEED, Killer, processes_left_in
from workspace import case

CONCURRENCY = 32
TIMEOUT = 2

SCRIPT = """
import json, sys, zlib
for line in sys.stdin:
    name = json.loads(line)["example_id"]
    print(json.dumps({"rationale": name, "score": zlib.crc32(name.encode()) % 1000 / 1000}), flush=True)
"""


def score_of(name):
    return zlib.crc32(name.encode()) % 1000 / 1000


def calm(asked):
    return completion(json.dumps({"rationale": asked.case, "score": score_of(asked.case)}))


def slowly(pieces, pause):
    for piece in pieces:
        time.sleep(pause)
        yield piece


def trickled(reply):
    body = json.dumps(reply.body).encode()
    head = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(body)
    return Raw(slowly([head, *(body[at : at + 20] for at in range(0, len(body), 20))], 0.01))


FAULTS = {
    "reset": lambda _: Raw(),
    "cut": lambda _: Raw([b'HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n{"choices": [{']),
    "stall": lambda _: Raw(slowly([b""], TIMEOUT + 0.5)),
    "trickle": lambda asked: trickled(calm(asked)),
    "rate limit": lambda _: error(429, headers={"retry-after-ms": 20}, code="rate_limit_exceeded"),
    "overload": lambda _: error(503, headers={"retry-after-ms": 20}),
    "garbled body": lambda _: Reply(b"\x00\xff<html>"),
    "garbled reply": lambda _: completion('{"score": 1, "score'),
}


class Storm:
    """Each case's first two requests may meet a fault. Which one follows from the seed."""

    def __init__(self, killer):
        self.killer, self.steps = killer, itertools.count()
        self.requests = collections.Counter()
        self.faults = collections.Counter()

    def __call__(self, asked):
        self.killer.note_step(next(self.steps))
        name = asked.case
        self.requests[name] += 1
        dice = random.Random(f"{SEED} {name} {self.requests[name]}")
        if self.requests[name] > 2 or dice.random() > 0.05:
            return calm(asked)
        (fault,) = dice.choices(list(FAULTS), [1 if kind == "stall" else 4 for kind in FAULTS])
        self.faults[fault] += 1
        return FAULTS[fault](asked)


def test_a_stormy_run_equals_a_calm_one(project):
    names = [f"c{i}" for i in range(CASES)]
    killer = Killer(CASES)
    storm = Storm(killer)
    project.write("judge.py", SCRIPT)

    with Provider(storm) as provider:
        provider.asked = collections.deque(maxlen=1)
        project.configure(
            provider.judge(concurrency=CONCURRENCY, timeout_seconds=TIMEOUT),
            list(map(case, names)),
            judges__script={
                "adapter": "command",
                "command": [sys.executable, "-S", "judge.py"],
                "persistent": True,
                "concurrency": 2,
            },
            metrics__tone={"judge": "script"},
        )
        stormy = killer.whole_evidence(project)
        provider.script = calm
        reference = project.run("--store", "calm.db", timeout=120 + CASES / 100).rows

    print(f"{CASES} cases, {storm.requests.total()} requests, {killer.starts} starts", killer.kills, storm.faults)
    assert stormy == reference
    assert [(row["id"], row["rationale"], row["value"]) for row in stormy] == [
        (name, name, score_of(name)) for name in names for _ in ("accuracy", "tone")
    ]
    assert storm.requests.total() <= CASES + storm.faults.total() + 2 * CONCURRENCY * killer.kills.total()
    assert killer.most_descriptors < 4 * CONCURRENCY + 30
    assert processes_left_in(project.root) == []
