"""What the sections share: their sizes, repeated and checked runs, and a table of Usage."""

import math
import statistics
import time
from dataclasses import astuple, dataclass

import table
from rig import Usage
from table import duration, megabytes

AT_ONCE = 16  # Assize's default
SLOW_LATENCY, SLOW_AT_ONCE = 0.2, 256
MOST_REPEATS = 9


@dataclass(frozen=True)
class Size:
    beside_peers: int
    rival_rounds: int
    rounds: int
    small: int
    large: int
    one_shot: int
    slow: int
    memory: tuple[int, int]
    features: tuple[int, int]
    page: int
    repeat_seconds: float


FULL = Size(2000, 21, 3, 100, 100_000, 300, 20_000, (200_000, 1_000_000), (2000, 20_000), page=20_000, repeat_seconds=2)
QUICK = Size(500, 1, 1, 100, 5000, 50, 2000, (10_000, 50_000), (500, 5000), page=2000, repeat_seconds=0.3)
SMOKE = Size(20, 1, 1, 100, 120, 5, 20, (400, 500), (400, 500), page=20, repeat_seconds=0)


def typical(measure, size):
    """The medians of as many repeats as fit in the time allowed."""
    end = time.monotonic() + size.repeat_seconds
    samples = [measure()]
    while len(samples) < MOST_REPEATS and time.monotonic() + samples[-1].wall < end:
        samples.append(measure())
    return Usage(*map(statistics.median, zip(*map(astuple, samples), strict=True)))


def judged(tool, cases, provider, at_once, stored=False):
    """One run, which must have asked about every case, or about none when all are stored."""
    if not stored:
        tool.forget()
    usage = tool.judge(cases, provider, at_once)
    provider.expect_requests(tool.name, 0 if stored else cases.count * (2 if cases.pairs else 1))
    return usage


def ideal_wall(count, at_once):
    return math.ceil(count / at_once) * SLOW_LATENCY


def usage_row(title, cases, usage, remark=""):
    cells = duration(usage.wall), duration(usage.cpu / cases.count), megabytes(usage.memory)
    table.row(title, f"{cases.count:,}", *cells, remark)


def start_usage_table(title, first_column):
    table.start(title, first_column, "Cases", "Wall", "CPU a case", "Memory", "")
