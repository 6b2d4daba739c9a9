"""The results of the calls that make no run."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ._fields import Fields, Members, frame_of
from ._process import Json, Reply
from ._report import Report
from ._run import Scored


class _Paged(Fields):
    def __init__(self, document: Json, page: Path) -> None:
        super().__init__(document)
        # Read at once, since the file is temporary or the next call replaces it.
        self.report = Report(partial(bytes, page.read_bytes()))

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


class Study(_Paged):
    """True when it admits the judge."""

    _shown = ("metric", "admitted", "reasons", "tpr", "tnr", "cases")

    metric: str
    admitted: bool
    reasons: list[str]
    findings: list[str]
    next_step: str | None
    cases: int
    tpr: float | None
    tnr: float | None
    kappa: float | None
    disagreements: list[Members]

    def __bool__(self) -> bool:
        return self.admitted

    def to_pandas(self) -> Any:
        """The listed cases on which the judge and people disagree."""
        return frame_of(self.json["disagreements"])


class Trial(Fields):
    _shown = ("metric", "findings")

    findings: list[str]
    trials: list[Members]  # the best first

    def to_pandas(self) -> Any:
        return frame_of(self.json["trials"])


class _OfRuns(_Paged):
    metrics: Members

    def _rows_of(self, metric: Any) -> list[Json]:
        raise NotImplementedError

    def to_pandas(self) -> Any:
        """A row for each metric and each run or candidate."""
        metrics = self.json["metrics"].items()
        return frame_of([{"metric": name} | row for name, metric in metrics for row in self._rows_of(metric)])

    def _with_run_names(self, rows: list[Json]) -> list[Json]:
        return [{"name": self.json["runs"][row["run"]]["name"]} | row for row in rows]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(metrics={list(self.metrics)})"


class Comparison(_OfRuns):
    runs: list[Members]

    def _rows_of(self, metric: Any) -> list[Json]:
        return self._with_run_names(metric)


class Ranking(_OfRuns):
    def _rows_of(self, metric: Any) -> list[Json]:
        return list(metric["candidates"])


class Trend(_OfRuns):
    fell: bool
    headline: str
    runs: list[Members]

    def _rows_of(self, metric: Any) -> list[Json]:
        return self._with_run_names(metric["points"])


class Record(Fields):
    """An approval or a retirement."""

    _shown = ("metric", "calibration", "gate", "approver")

    metric: str
    calibration: str
    gate: bool
    approver: str


class Check(Fields):
    """True unless a probe got no score."""

    _shown = ("ok", "calls")

    dataset: Members
    metrics: Members
    lanes: Members
    calls: int

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.document)
        self.ok = reply.succeeded

    def __bool__(self) -> bool:
        return self.ok


class Sheet(Fields):
    """Cases that the command wrote: to be labelled, or as pairs."""

    file: str | None  # None without `out`

    def __init__(self, document: Json, rows: list[Json] | None) -> None:
        super().__init__(document if rows is None else document | {"file": None})
        self._rows = rows

    @property
    def rows(self) -> list[Json]:
        if self._rows is None:
            raise ValueError(f"the cases are in {self.file}. Leave `out` out to get them as rows.")
        return self._rows

    def __iter__(self) -> Iterator[Json]:
        return iter(self.rows)

    def to_pandas(self) -> Any:
        from importlib import import_module

        # Not flattened, and with no type inferred: the cases must come back exactly as they were drawn.
        return import_module("pandas").DataFrame(self.rows, dtype=object)


class Grade(Scored):
    """One case's score, which is no gate's verdict. True when its value reaches `pass_score`."""

    _shown = ("status", "value", "passed", "rationale", "reason")

    pass_score: float
    synthetic: bool
