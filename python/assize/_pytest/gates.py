"""Judges the outputs once every test has ended, and reports each gate as a test."""

import logging
import logging.handlers
import os
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest

from .. import Error, Run, check, run
from .._commands import vacate
from .._steps import blocking
from .._values import to_json
from . import wording
from .outputs import Ledger
from .selection import Roster, Selection


class Outcome(NamedTuple):
    kind: Literal["passed", "failed", "skipped"]
    message: str = ""


def _run_options(words: list[str]) -> dict[str, Any]:
    values: dict[str, list[str | bool]] = {}
    for word in words:
        name, has_value, value = word.lstrip("-").partition("=")
        if name in ("cases", "data", "config", "progress"):
            raise pytest.UsageError(f"--assize-option cannot set {name}. See assize_tests and assize_config.")
        values.setdefault(name.replace("-", "_"), []).append(value if has_value else True)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


def _is_in_ci() -> bool:
    """Azure Pipelines and older versions of Jenkins do not set CI."""
    return any(
        os.environ.get(name, "").lower() not in ("", "0", "false") for name in ("CI", "TF_BUILD", "BUILD_NUMBER")
    )


def _outcome_of(result: Run, gate: str) -> Outcome:
    verdict = result.metrics[gate].verdict
    if verdict == "pass":
        return Outcome("passed")
    if verdict == "informational":
        return Outcome("skipped", "not decided, as its approval allows: " + " ".join(result.metrics[gate].findings))
    return Outcome("failed", wording.against(result, gate))


class Gates:
    def __init__(self, config: pytest.Config, selection: Selection) -> None:
        if config.getoption("dist", None) == "each":
            raise pytest.UsageError("--dist each would give each case several outputs. Add --assize=off.")
        self._config = config
        self._selection = selection
        self._project = selection.project
        self._saved = self._project.parent / ".assize/pytest-cases.jsonl"
        self._mode: str = config.getoption("assize")
        # In CI nobody reads a skip, and the job would be green without its gate.
        self._needs_all = self._mode == "require" or (self._mode == "auto" and _is_in_ci())
        self._options = _run_options(config.getoption("assize_option"))
        self._ledger = Ledger()
        self._workers_roster: Roster | None = None
        self._was_cut_short = False
        self._to_repeat: list[str] = []
        self._summary: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._ledger.note(report)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: object) -> None:
        self._workers_roster = getattr(node, "workeroutput", {}).get("assize", self._workers_roster)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if any(self._config.getoption(option, False) for option in ("collectonly", "setuponly")):
            yield
            self._list_gates()
            return
        self._clear_old_results()
        self._was_cut_short = True
        if (yield).excinfo:
            self._summary.append("No gate was decided: the session stopped early.")
            return
        os.chdir(self._config.invocation_params.dir)  # a test may have left it, and options name paths
        started = time.monotonic()
        outcomes = self._conclude()
        session.testscollected += len(outcomes)
        for name, outcome in outcomes.items():
            self._report(name, outcome, (time.monotonic() - started) / len(outcomes))
        self._was_cut_short = False

    @pytest.hookimpl(trylast=True)  # after pytest has stored its own failures
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # For --lf. A gate is not collected, so it is repeated only with the tests that it failed on.
        if self._to_repeat and (cache := getattr(self._config, "cache", None)):
            cache.set("cache/lastfailed", cache.get("cache/lastfailed", {}) | dict.fromkeys(self._to_repeat, True))
        # pytest.exit can end a session with any status.
        if self._was_cut_short and session.exitstatus == pytest.ExitCode.OK and self._mode != "save":
            session.exitstatus = pytest.ExitCode.INTERRUPTED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.section("assize")
            terminalreporter.line("\n".join(self._summary))

    def _gates(self) -> list[str]:
        return list(check(config=self._project, gates=True)["gates"])

    def _test_id(self, gate: str) -> str:
        return f"{os.path.relpath(self._project, self._config.rootpath)}::{gate}"

    def _list_gates(self) -> None:
        try:
            self._summary += map(self._test_id, self._gates())
        except (Error, OSError) as error:
            self._summary.append(f"The gates cannot be listed: {error}")

    def _clear_old_results(self) -> None:
        """However this session ends, a later step must not take an earlier one's results for its own."""
        if self._mode == "save":
            self._saved.unlink(missing_ok=True)
        else:
            with suppress(Error, OSError):  # the gates will report it
                blocking(vacate)(self._options.get("out"), self._options.get("baseline"))

    def _conclude(self) -> dict[str, Outcome]:
        unknown: Roster = {"expected": [], "files": [], "left_out": [], "lost": {"every xdist worker": "crashed"}}
        roster = self._selection.roster or self._workers_roster or unknown
        faults = roster["lost"] | self._ledger.faults(roster["expected"])
        if not roster["expected"] and not faults:
            if not roster["left_out"]:
                faults = {"assize_tests": "has no test that uses assize_case"}
            elif not self._needs_all:
                self._summary.append("No gate was decided: no test that hands over outputs was selected.")
                return {}
        gates: list[str] = []
        try:
            gates = self._gates()
            if roster["left_out"] or faults:
                outcomes = dict.fromkeys(gates, self._conclude_part(roster["left_out"], faults))
            else:
                outcomes = self._conclude_whole(gates)
        except (Error, OSError) as error:
            outcomes = dict.fromkeys(gates or ["setup"], Outcome("failed", f"setup error: {error}"))
        if not roster["left_out"] and any(outcome.kind == "failed" for outcome in outcomes.values()):
            self._to_repeat = list(faults) or roster["expected"] + roster["files"]
        return outcomes

    def _conclude_whole(self, gates: list[str]) -> dict[str, Outcome]:
        cases = self._ledger.cases()
        self._save(cases)
        if self._mode == "save":
            return dict.fromkeys(gates, Outcome("skipped", "not decided: --assize=save"))
        result = self._judge(cases, self._options | {"data_name": os.path.relpath(self._saved)})
        # The run has the last word on what gates, should an approval have come in between.
        gates = [name for name, metric in result.metrics.items() if name in gates or metric.verdict != "informational"]
        for name, metric in result.metrics.items():
            standing = metric.verdict if name in gates else f"informs only ({metric.calibration})"
            self._summary.append(f"{name}: {standing}; {wording.figures(metric)}")
            self._summary += [] if name in gates else wording.worst_cases(result, name)
        if result.next_step and all(result.metrics[name].passed for name in gates):
            self._summary.append(f"Next: {result.next_step}")
        self._summary.append(f"Report: {result.folder / 'report.html'}")
        return {name: _outcome_of(result, name) for name in gates}

    def _conclude_part(self, left_out: list[str], faults: dict[str, str]) -> Outcome:
        """Some outputs are lacking, so the rest can only inform."""
        self._summary.append("No gate was decided and nothing was saved, because outputs are lacking:")
        self._summary += wording.listed(
            [f"{name} {fault}" for name, fault in faults.items()] + [f"{name} was not selected" for name in left_out]
        )
        if self._mode == "save":
            return Outcome("skipped", "not decided: --assize=save")
        self._inform()
        if not left_out:
            return Outcome("failed", wording.incomplete(faults))
        if self._needs_all:
            return Outcome("failed", wording.not_all_selected(left_out))
        return Outcome("skipped", "not decided: only part of assize_tests was selected")

    def _inform(self) -> None:
        if not (cases := self._ledger.cases()):
            return
        # Its folder could say `pass`, so it is not kept. Its replies are stored like any others.
        with tempfile.TemporaryDirectory(prefix="assize-") as folder:
            for_part = {"out": Path(folder, "run"), "baseline": None, "review": None, "audit": None}
            try:
                result = self._judge(cases, self._options | for_part)
            except Error as error:  # a few cases may not suit the project, as when none matches a `where`
                self._summary.append(f"These outputs could not be judged: {error}")
                return
            for name, metric in result.metrics.items():
                self._summary += [f"{name}: {wording.figures(metric)}", *wording.worst_cases(result, name)]

    def _judge(self, cases: list[dict[str, Any]], options: dict[str, Any]) -> Run:
        with self._warnings_in_summary():
            return run(cases, config=self._project, progress=False, **options)

    @contextmanager
    def _warnings_in_summary(self) -> Iterator[None]:
        logger, kept = logging.getLogger("assize"), logging.handlers.BufferingHandler(capacity=1 << 20)
        kept.setLevel(logging.WARNING)
        logger.addHandler(kept)
        try:
            yield
        finally:
            logger.removeHandler(kept)
            self._summary += [f"warning: {record.getMessage()}" for record in kept.buffer]

    def _save(self, cases: list[dict[str, Any]]) -> None:
        """For `sample` and `approve`. The run does not read it, since another session may replace it."""
        self._saved.parent.mkdir(exist_ok=True)
        if not (ignore_file := self._saved.with_name(".gitignore")).exists():
            ignore_file.write_text("*\n")
        draft = self._saved.with_suffix(f".{os.getpid()}")
        draft.write_text("".join(to_json(case) + "\n" for case in cases))
        draft.replace(self._saved)
        self._summary.append(
            f"Outputs: {os.path.relpath(self._saved)}, for `sample` and `approve` as --data or as the dataset's path"
        )

    def _report(self, name: str, outcome: Outcome, seconds: float) -> None:
        """As xdist reports a test that ran elsewhere."""
        nodeid = self._test_id(name)
        location = (nodeid.partition("::")[0], None, name)
        details = {"passed": None, "failed": outcome.message, "skipped": (str(self._project), 1, outcome.message)}
        hook = self._config.hook
        hook.pytest_runtest_logstart(nodeid=nodeid, location=location)
        for report in (
            pytest.TestReport(nodeid, location, {}, "passed", None, "setup"),
            pytest.TestReport(nodeid, location, {}, outcome.kind, details[outcome.kind], "call", duration=seconds),
            pytest.TestReport(nodeid, location, {}, "passed", None, "teardown"),
        ):
            hook.pytest_runtest_logreport(report=report)
        hook.pytest_runtest_logfinish(nodeid=nodeid, location=location)
