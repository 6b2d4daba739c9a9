"""Assize beside other tools, each with one call a case to a server on loopback.

The CPU of a judgement is that of a run of many cases less that of a run of one, over the further cases, so that no tool
is charged for starting. Assize and autoevals, its nearest rival, are measured on five times the cases of the others, in
several rounds. They take turns, so that a slow spell of the machine falls on both, and the figure is the median round.
"""

import statistics
from dataclasses import dataclass

import table
from assize_tool import Assize
from measuring import AT_ONCE, SLOW_AT_ONCE, SLOW_LATENCY, ideal_wall, judged, typical
from rig import Usage
from table import duration, megabytes

CONCURRENCIES = (AT_ONCE, 64)
IN_ROUNDS = ("autoevals", "Assize")
LONGER = 5
CPU_TARGETS = {"autoevals": 10, "promptfoo": 40}


@dataclass
class Figures:
    one: Usage
    many: Usage
    stored: Usage | None
    slow: Usage


def figures_of(tool, rig, size):
    one_case, cases = rig.cases(1), rig.cases(size.beside_peers)
    with rig.provider(tool.messages) as provider:
        judged(tool, one_case, provider, AT_ONCE)  # warms the file cache, and lets the tool set itself up
        one = typical(lambda: judged(tool, one_case, provider, AT_ONCE), size)
        many = typical(lambda: judged(tool, cases, provider, AT_ONCE), size)
        stored = typical(lambda: judged(tool, cases, provider, AT_ONCE, stored=True), size) if tool.has_store else None
    with rig.provider(tool.messages, SLOW_LATENCY) as provider:
        return Figures(one, many, stored, slow=judged(tool, cases, provider, SLOW_AT_ONCE))


def cpu_a_judgement(tools, figures, rig, size, at_once):
    """For each tool's name, a figure for each of its rounds."""
    rounds = {tool.name: [] for tool in tools}
    turns = [tool for tool in tools if tool.name in IN_ROUNDS] * size.rival_rounds
    for tool in [tool for tool in tools if tool not in turns] + turns:
        cases = rig.cases(size.beside_peers * (LONGER if tool in turns else 1))
        usage = figures[tool.name].many
        if tool in turns or at_once != AT_ONCE:
            with rig.provider(tool.messages) as provider:
                usage = typical(lambda: judged(tool, cases, provider, at_once), size)  # noqa: B023
        rounds[tool.name].append((usage.cpu - figures[tool.name].one.cpu) / (cases.count - 1))
    return rounds


def spread(rounds):
    if "autoevals" not in rounds:
        return []
    ratios = [theirs / ours for theirs, ours in zip(*(rounds[name] for name in IN_ROUNDS), strict=True)]
    return [f"the rounds against autoevals: {table.figure(min(ratios))}× to {table.figure(max(ratios))}×"]


def row(title, values, wanted=None, show=duration, remarks=()):
    against = [
        f"{name}: {table.ratio(values[name], values['Assize'], target)}"
        for name, target in (wanted or {}).items()
        if name in values
    ]
    cells = ("no store" if value is None else show(value) for value in values.values())
    table.row(title, *cells, "; ".join([*against, *remarks]))


def targets(rig, size, peers):
    tools = [*peers, Assize(rig)]
    table.start("Beside other tools", "", *(f"{tool.name} {tool.version}" for tool in tools), "Assize's target")
    figures = {tool.name: figures_of(tool, rig, size) for tool in tools}

    def each(figure):
        return {name: figure(measured) for name, measured in figures.items()}

    for at_once in CONCURRENCIES:
        rounds = cpu_a_judgement(tools, figures, rig, size, at_once)
        medians = {name: statistics.median(seconds) for name, seconds in rounds.items()}
        row(f"CPU a judgement, {at_once} at once", medians, CPU_TARGETS, remarks=spread(rounds))
    row("One case, start to exit", each(lambda it: it.one.wall), {"autoevals": 10})

    count = f"{size.beside_peers:,} cases"
    ideal = ideal_wall(size.beside_peers, SLOW_AT_ONCE)
    allowed = 1.15 * ideal + SLOW_LATENCY  # the first case goes alone, to fill the provider's prefix cache
    row(
        f"{count}, {duration(SLOW_LATENCY)} latency, {SLOW_AT_ONCE} at once (ideal {duration(ideal)})",
        each(lambda it: it.slow.wall),
        remarks=[f"at most {duration(allowed)}, {table.met(figures['Assize'].slow.wall <= allowed)}"],
    )
    row(f"{count}, all stored", each(lambda it: it.stored and it.stored.wall), {"promptfoo": 100})
    row(f"Memory at {count}", each(lambda it: it.many.memory), show=megabytes)
