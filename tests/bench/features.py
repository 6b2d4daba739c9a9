"""Every feature at a usual size and at ten times it, through the command and through the Python package.

Each figure is one run, and includes starting. Python's include its interpreter and the command that it starts.
"""

import table
from scenarios import SCENARIOS
from table import duration, megabytes
from workbench import PythonWorkbench, Workbench

MOST_GROWTH = 1.5  # of the CPU a case


def usages_in(scenario, bench):
    bench.clear()
    scenario(bench)
    return bench.usages


def features(rig, size, scenarios=SCENARIOS):
    few, many = size.features
    columns = [f"{way}, {count:,}" for way in ("Command", "Python") for count in (few, many)]
    table.start("Features: CPU by the number of cases", "", *columns, "A case", "Memory", "Growth")
    for scenario in scenarios:
        measured = [
            usages_in(scenario, way(rig, count)) for way in (Workbench, PythonWorkbench) for count in (few, many)
        ]
        for title in measured[0]:
            usages = [one[title] for one in measured]
            growth = max(large.cpu / small.cpu for small, large in (usages[:2], usages[2:]))
            table.row(
                title,
                *(duration(usage.cpu) for usage in usages),
                duration(usages[1].cpu / many),
                megabytes(usages[1].memory),
                f"{table.figure(growth)}×" + ", **worse than linear**" * (growth > MOST_GROWTH * many / few),
            )
