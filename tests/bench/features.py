"""Every feature at a usual size and at ten times it, through the command and through the Python package.

Each figure is one run, and includes starting. Python's include its interpreter and the command that it starts.
"""

import table
from scenarios import SCENARIOS
from table import duration
from workbench import PythonWorkbench, Workbench

MOST_GROWTH = 1.5  # of the CPU a case


def usages_in(scenario, bench):
    bench.clear()
    scenario(bench)
    return bench.usages


def features(rig, size):
    few, many = size.features
    columns = [f"{way}, {count:,}" for way in ("Command", "Python") for count in (few, many)]
    table.start("CPU of each feature, by the number of cases", "", *columns, "Growth")
    at_many = {}
    for scenario in SCENARIOS:
        measured = [
            usages_in(scenario, way(rig, count)) for way in (Workbench, PythonWorkbench) for count in (few, many)
        ]
        at_many |= measured[1]
        for title in measured[0]:
            usages = [one[title] for one in measured]
            growth = max(large.cpu / small.cpu for small, large in (usages[:2], usages[2:]))
            table.row(
                title,
                *(duration(usage.cpu) for usage in usages),
                f"{table.figure(growth)}×" + ", **worse than linear**" * (growth > MOST_GROWTH * many / few),
            )

    table.start(f"Features at {many:,} cases", "Feature", "µs a case", "MB")
    for title, usage in at_many.items():
        table.row(title, f"{usage.cpu / many * 1e6:.0f}", f"{usage.memory:.0f}")
