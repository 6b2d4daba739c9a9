"""Repeats a run until it is whole, while its processes are killed.

ASSIZE_SOAK_CASES and ASSIZE_SOAK_SEED choose the size and the seed.
"""

import collections
import contextlib
import os
import queue
import random
import signal
import subprocess
import time
from pathlib import Path

from workspace import jsonl

CASES = int(os.environ.get("ASSIZE_SOAK_CASES", 1500))
SEED = int(os.environ.get("ASSIZE_SOAK_SEED", 1))
KILLS = 6 + CASES // 2000


def workers_of(host):
    with contextlib.suppress(OSError):
        return [int(pid) for path in Path(f"/proc/{host}/task").glob("*/children") for pid in path.read_text().split()]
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


def processes_left_in(folder):
    patience = time.monotonic() + 10
    while processes_in(folder) and time.monotonic() < patience:
        time.sleep(0.05)
    return processes_in(folder)


def is_whole(evidence):
    return evidence["status"] == "ok" and all(map(is_whole, evidence.get("votes", [])))


class Killer:
    """Kills soon after some of a server's first `steps`: the host every other time, and else a worker."""

    def __init__(self, steps):
        self.dice = random.Random(SEED)
        self.doom = set(self.dice.sample(range(steps), min(KILLS, steps)))
        self.due, self.kills = queue.SimpleQueue(), collections.Counter()
        self.starts = self.most_descriptors = 0

    def note_step(self, number):
        if number in self.doom:
            self.due.put(number)

    def kill(self, host):
        # A delay reaches the work that lies between two requests, such as reading a batch's results.
        time.sleep(self.dice.choice([0, self.dice.uniform(0, 0.05)]))
        workers = workers_of(host.pid)
        victim = self.dice.choice(workers) if workers and self.kills.total() % 2 == 0 else host.pid
        self.kills["host" if victim == host.pid else "worker"] += 1
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, signal.SIGKILL)

    def watch(self, host):
        while host.poll() is None:
            self.most_descriptors = max(self.most_descriptors, *map(descriptors_of, [host.pid, *workers_of(host.pid)]))
            with contextlib.suppress(queue.Empty):
                self.due.get(timeout=0.05)
                self.kill(host)

    def whole_evidence(self, project, *options):
        rows = []
        while not rows or not all(map(is_whole, rows)):
            self.starts += 1
            assert self.starts <= KILLS + 5, [row for row in rows if not is_whole(row)][:3]
            with project.start("run", "--out", "stormy", *options, stdout=subprocess.DEVNULL) as host:
                try:
                    self.watch(host)
                finally:
                    host.kill()
            assert host.returncode in (0, -signal.SIGKILL)
            if host.returncode == 0:
                rows = jsonl(project.root / "stormy/evidence.jsonl")
        assert self.kills["host"] > 0 and self.kills["worker"] > 0
        return rows
