"""What a gate's test, and the summary, say."""

import heapq
from collections.abc import Collection

from .._run import Evidence, Metric, Run

_MOST_LISTED = 5


def _one_line(text: str) -> str:
    """A rationale may quote an output, which must not steer the terminal or pass for a line of the log."""
    shown = "".join(character if character.isprintable() else " " for character in text[:300])
    return shown + ("..." if len(text) > 300 else "")


def listed(items: Collection[str]) -> list[str]:
    lines = [f"  {_one_line(item)}" for item in list(items)[:_MOST_LISTED]]
    return lines + ([f"  and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else [])


def figures(metric: Metric) -> str:
    scored = f"{metric.scored} of {metric.cases} cases scored"
    if metric.judge_pass_rate is None:
        return scored
    return f"{scored}, {metric.judge_pass_rate:.1%} of them passing, mean {metric.mean:.2f}"


def worst_cases(run: Run, name: str) -> list[str]:
    def lowest(rows: list[Evidence], count: int) -> list[Evidence]:
        return heapq.nsmallest(count, rows, key=lambda row: (not row.json.get("must_pass"), row.value or 0))

    rows = [row for row in run.evidence if row.metric == name and not row.passed]
    failed = lowest([row for row in rows if row.value is not None], _MOST_LISTED)
    unscored = lowest([row for row in rows if row.value is None], 2)
    return [
        *(f"  {row.value:.2f}  {_one_line(row.id)}: {_one_line(row.rationale or 'no rationale')}" for row in failed),
        *(f"  {row.status}  {_one_line(row.id)}: {_one_line(row.reason or 'no score')}" for row in unscored),
    ]


def against(run: Run, name: str) -> str:
    metric = run.metrics[name]
    lines = [f"{metric.verdict}: {', '.join(metric.reasons)}", *metric.findings]
    if worst := worst_cases(run, name):
        lines += ["Worst cases:", *worst]
    if run.next_step:
        lines += [f"Next: {run.next_step}", "pytest takes an option of `assize run` as --assize-option NAME=VALUE."]
    return "\n".join([*lines, f"Report: {run.folder / 'report.html'}"])


def incomplete(faults: dict[str, str]) -> str:
    return "\n".join(
        [
            "blocked: the outputs are incomplete",
            *listed([f"{name} {fault}" for name, fault in faults.items()]),
            "Every test under assize_tests that uses assize_case must pass and hand over an output. "
            "Fix these, or move them out of assize_tests. To test without gating, use --assize=off.",
        ]
    )


def not_all_selected(left_out: list[str]) -> str:
    return "\n".join(
        [
            "blocked: not all of assize_tests was selected. Left out:",
            *listed(left_out),
            "Select all of it, or narrow assize_tests. For a job that is not meant to gate, use --assize=off.",
        ]
    )
