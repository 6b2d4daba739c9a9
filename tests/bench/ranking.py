"""`assize rank` beside evalica, on the same pairs. Both must find the strengths that fit those pairs."""

import csv
import json
import math
import random
import shutil
from collections import Counter

import table
from assize_tool import FAKE, Assize
from measuring import typical
from peer_tools import Peer
from rig import HERE, BenchError, Cases, expect
from table import duration, megabytes

MOST_CANDIDATES = 100
PAIRS_AN_INPUT = 10
RESAMPLES = 100  # a tenth of evalica's default
TARGET = 2
BACKED, UNBACKED = "Parcels arrive Monday morning. ", "Refunds never happen. "  # as the fake judge sees them


def draw_pairs(count):
    """Each is the names of A and B, and the winner."""
    chance = random.Random(1)
    levels = {f"model-{number}": chance.gauss(0, 1) for number in range(min(MOST_CANDIDATES, count // 30))}
    for _ in range(count):
        a, b = chance.sample(list(levels), 2)
        a_wins = chance.random() < 1 / (1 + math.exp(levels[b] - levels[a]))
        yield a, b, "tie" if chance.random() < 0.2 else "a" if a_wins else "b"


def judge_pairs(assize, pairs):
    chance = random.Random(2)
    cases = Cases(assize.rig.scratch / "ranked.jsonl", len(pairs), pairs=True)
    with cases.path.open("w", encoding="utf-8") as file:
        for number, (a, b, winner) in enumerate(pairs):
            case = {"input": f"Ticket {number // PAIRS_AN_INPUT}", "context": BACKED, "model_a": a, "model_b": b}
            for side, other in ("ab", "ba"):
                case[f"output_{side}"] = (UNBACKED if winner == other else BACKED) * chance.randint(1, 5)
            print(json.dumps(case), file=file)
    shutil.rmtree(assize.folder / "run", ignore_errors=True)
    assize.run(FAKE, cases)


def expect_fit(tool, candidates, pairs):
    """At the best fit, each candidate is expected to win as often as it did."""
    won, expected = Counter(), Counter()
    for a, b, winner in pairs:
        share = {"a": 1, "tie": 0.5, "b": 0}[winner]
        chance = candidates[a]["score"] / (candidates[a]["score"] + candidates[b]["score"])
        won.update({a: share, b: 1 - share})
        expected.update({a: chance, b: 1 - chance})
    fitted = [name for name in won if math.isclose(won[name], expected[name], rel_tol=1e-3)]
    expect(f"candidates that {tool} fitted", len(fitted), len(won))


def expect_bounds(tool, candidates):
    bounded = [one for one in candidates.values() if 0 < one["lower"] < one["score"] < one["upper"]]
    expect(f"candidates with bounds from {tool}", len(bounded), len(candidates))


class Evalica(Peer):
    name = "evalica"

    def rank(self, pairs, resamples):
        with (self.folder / "pairs.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("model_a", "model_b", "winner"), *pairs])
        command = [self.installed / "python/bin/python", HERE / "peers/evalica_rank.py", "pairs.csv", resamples]
        usage, out = self.rig.time(command, self.folder, {"DO_NOT_TRACK": "1"})
        found = json.loads(out)
        self.version, self.candidates = found["version"], found["candidates"]
        return usage


def ranking(rig, size, evalica):
    pairs = list(draw_pairs(size.large))
    assize = Assize(rig)
    judge_pairs(assize, pairs)
    ours = typical(lambda: assize.command("rank", "run")[0], size)
    ranked = {one["name"]: one for one in assize.command("rank", "run")[1]["metrics"]["accuracy"]["candidates"]}
    expect_fit("Assize", ranked, pairs)
    expect_bounds("Assize", ranked)

    def row(tool, bounds, usage, remark=""):
        cells = duration(usage.wall), duration(usage.cpu), megabytes(usage.memory)
        table.row(f"{tool.name} {tool.version}", bounds, *cells, remark)

    table.start(
        f"Ranking {len(pairs):,} pairs of {len(ranked)} candidates", "Tool", "Bounds", "Wall", "CPU", "Memory", ""
    )
    row(assize, "By groups, and again at equal length", ours)
    if not evalica:
        return
    theirs = typical(lambda: evalica.rank(pairs, RESAMPLES), size)
    expect_bounds("evalica", evalica.candidates)
    apart = max(abs(evalica.candidates[name]["score"] / one["score"] - 1) for name, one in ranked.items())
    if apart > 1e-3:
        raise BenchError(f"the strengths of Assize and evalica differ by {apart:.2%}")
    row(evalica, f"{RESAMPLES} resamples", theirs, table.ratio(theirs.wall, ours.wall, TARGET))
    bare = typical(lambda: evalica.rank(pairs, 0), size)
    row(evalica, "None", bare, f"{table.figure(bare.wall / ours.wall)}×")
