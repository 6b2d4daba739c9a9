"""A run through every kind of trouble must end with the evidence of a calm one.

ASSIZE_SOAK_CASES and ASSIZE_SOAK_SEED choose the size and the seed.
"""

import collections
import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

from provider import Provider, Raw, Reply, completion, error
from workspace import case, jsonl

CASES = int(os.environ.get("ASSIZE_SOAK_CASES", 1500))
SEED = int(os.environ.get("ASSIZE_SOAK_SEED", 1))
CONCURRENCY = 32
TIMEOUT = 2
KILLS = 6 + CASES // 2000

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

    def __init__(self):
        self.requests = collections.Counter()
        self.faults = collections.Counter()

    def __call__(self, asked):
        name = asked.case
        self.requests[name] += 1
        dice = random.Random(f"{SEED} {name} {self.requests[name]}")
        if self.requests[name] > 2 or dice.random() > 0.05:
            return calm(asked)
        (fault,) = dice.choices(list(FAULTS), [1 if kind == "stall" else 4 for kind in FAULTS])
        self.faults[fault] += 1
        return FAULTS[fault](asked)


def workers_of(host):
    with contextlib.suppress(OSError):
        return [int(pid) for pid in Path(f"/proc/{host}/task/{host}/children").read_text().split()]
    return []


def descriptors_of(process):
    with contextlib.suppress(OSError):
        return len(os.listdir(f"/proc/{process}/fd"))
    return 0


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if link.readlink() == folder:
                found.append(link.parent.name)
    return found


def test_a_stormy_run_equals_a_calm_one(project):
    names = [f"c{i}" for i in range(CASES)]
    dice, storm, kills = random.Random(SEED), Storm(), collections.Counter()
    doom = sorted(dice.sample(range(CASES), KILLS), reverse=True)
    most_descriptors = starts = 0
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
        stormy = []
        while not stormy or any(row["status"] != "ok" for row in stormy):
            starts += 1
            assert starts <= KILLS + 5, [row for row in stormy if row["status"] != "ok"][:3]
            with project.start("run", "--out", "stormy", stdout=subprocess.DEVNULL) as host:
                while host.poll() is None:
                    time.sleep(0.02)
                    workers = workers_of(host.pid)
                    most_descriptors = max(most_descriptors, *map(descriptors_of, [host.pid, *workers]))
                    if doom and workers and len(storm.requests) > doom[-1]:
                        doom.pop()
                        victim = host.pid if kills.total() % 3 == 1 else dice.choice(workers)
                        kills["host" if victim == host.pid else "worker"] += 1
                        with contextlib.suppress(ProcessLookupError):
                            os.kill(victim, signal.SIGKILL)
            assert host.returncode in (0, -signal.SIGKILL)
            if host.returncode == 0:
                stormy = jsonl(project.root / "stormy/evidence.jsonl")

        provider.script = calm
        reference = project.run("--store", "calm.db", timeout=120 + CASES / 100).rows

    print(f"{CASES} cases, {storm.requests.total()} requests, {starts} starts", dict(kills), dict(storm.faults))
    assert stormy == reference
    assert [(row["id"], row["rationale"], row["value"]) for row in stormy] == [
        (name, name, score_of(name)) for name in names for _ in ("accuracy", "tone")
    ]
    assert kills["host"] > 0 and kills["worker"] > 0
    assert storm.requests.total() <= CASES + storm.faults.total() + 2 * CONCURRENCY * kills.total()
    assert most_descriptors < 4 * CONCURRENCY + 30

    patience = time.monotonic() + 10
    while processes_in(project.root) and time.monotonic() < patience:
        time.sleep(0.05)
    assert processes_in(project.root) == []
