"""Carries outputs from a test to the process that judges them, on the test's last report."""

import json
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import pytest

from .._values import to_json
from .selection import FIXTURE, STABLE_ID


class HandOver:
    """What the fixture gives. A case's id is the test's, with #2 and so on after the first, unless it has an `id`."""

    def __init__(self, test: str) -> None:
        self._test = test
        self.lines: list[str] = []

    def __call__(self, **columns: object) -> None:
        __tracebackhide__ = True
        if columns.get("id") is None and columns.get("example_id") is None:
            columns["id"] = f"{self._test}#{len(self.lines) + 1}" if self.lines else self._test
        elif columns.get("id") is None:
            columns["id"] = columns.pop("example_id")
        self.lines.append(to_json(columns))  # now, since the test may go on to change a list of messages


class Recorder:
    """Runs where the tests do."""

    def __init__(self) -> None:
        self._open: dict[pytest.Item, HandOver] = {}

    def open(self, test: pytest.Item) -> HandOver:
        # Nobody would notice if such a test were left out.
        if STABLE_ID not in test.stash:
            pytest.fail(
                f"A test that hands over outputs must lie within assize_tests, and have {FIXTURE} among its "
                "parameters or those of its fixtures.",
                pytrace=False,
            )
        self._open[test] = HandOver(test.stash[STABLE_ID])
        return self._open[test]

    # Not in user_properties, which --junitxml would publish whatever the data policy says.
    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if call.when == "teardown" and item in self._open:
            report.assize_outputs = (item.stash[STABLE_ID], self._open.pop(item).lines)


@dataclass
class _Attempt:
    fault: str | None = None
    stable_id: str = ""
    lines: list[str] = field(default_factory=list)


class Ledger:
    """What came of each test. A rerun replaces the attempt before it."""

    def __init__(self) -> None:
        self._latest: dict[str, _Attempt] = {}

    def note(self, report: pytest.TestReport) -> None:
        if report.when == "setup":
            self._latest.pop(report.nodeid, None)
        attempt = self._latest.setdefault(report.nodeid, _Attempt())
        if not report.passed and not attempt.fault:
            attempt.fault = "was skipped" if report.skipped and not hasattr(report, "wasxfail") else "failed"
        if hasattr(report, "assize_outputs"):
            attempt.stable_id, attempt.lines = report.assize_outputs

    def faults(self, expected: list[str]) -> dict[str, str]:
        """A test that ended early may have had more to hand over, and its worst at that."""
        attempts = {test: self._latest.get(test, _Attempt("did not run")) for test in expected}
        return {
            test: attempt.fault or "handed over no output"
            for test, attempt in attempts.items()
            if attempt.fault or not attempt.lines
        }

    def cases(self) -> list[dict[str, Any]]:
        """In an order that does not depend on the order of the tests, since samples and audits name a dataset."""
        attempts = sorted(self._latest.values(), key=lambda attempt: attempt.stable_id)
        return [json.loads(line) for attempt in attempts for line in attempt.lines]
