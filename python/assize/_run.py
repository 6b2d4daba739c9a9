"""The result of a run, and the evidence in its folder."""

import io
import json
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, Literal

from ._errors import SetupError
from ._fields import Fields, Members, frame_of
from ._process import Json, Reply
from ._report import Report

Verdict = Literal["pass", "fail", "blocked", "informational"]


class _Decided(Fields):
    verdict: Verdict
    reasons: list[str]

    @property
    def passed(self) -> bool:
        """Only a gate can pass: this is False for `informational` too."""
        return self.verdict == "pass"

    def __bool__(self) -> bool:
        return self.passed


class Metric(_Decided):
    _shown = ("verdict", "reasons", "mean", "scored", "cases")

    findings: list[str]
    calibration: str
    cases: int
    scored: int
    mean: float | None
    judge_pass_rate: float | None
    pass_score: float | None
    gate: Members | None
    slices: Members


class Scored(Fields):
    """What a judge or a check said of one case. Without a score, `value` and `passed` are None."""

    status: Literal["ok", "missing", "timeout", "provider_error", "malformed"]
    value: float | None
    passed: bool | None
    rationale: str | None
    reason: str | None  # why there is no score
    winner: Literal["a", "b", "tie"] | None
    warnings: list[str]

    def __init__(self, document: Json) -> None:
        super().__init__(dict.fromkeys(("value", "passed", "rationale", "reason", "winner")) | document)

    def __bool__(self) -> bool:
        return self.passed is True


class Evidence(Scored):
    _shown = ("id", "metric", "status", "value")

    id: str
    metric: str
    position: int  # of its case in the dataset, from 0
    cost: float | None


_FIRST_COLUMNS = ["id", "metric", "status", "value", "passed", "rationale", "reason"]


class Run(_Decided):
    """True only when its verdict is `pass`. It stands for its folder wherever a run is asked for."""

    _shown = ("verdict", "reasons", "metrics", "folder")

    synthetic: bool
    next_step: str | None
    to_review: int | None
    dataset: Members
    lanes: Members

    def __init__(self, reply: Reply, started_in: Path) -> None:
        super().__init__(reply.document)
        self.metrics = {name: Metric(metric) for name, metric in self.json["metrics"].items()}
        self.folder: Path = started_in / reply.events["run_folder"]["path"]
        self._seal: str = reply.events["run_folder"]["seal"]

    def __fspath__(self) -> str:
        self._open("run.json").close()
        return str(self.folder)

    def _open(self, name: str) -> IO[bytes]:
        # A later run removes run.json first and writes it last. So a file that was opened before the check is ours.
        try:
            file = (self.folder / name).open("rb")
            try:
                if json.loads((self.folder / "run.json").read_bytes())["sha256"] != self._seal:
                    raise FileNotFoundError
            except BaseException:
                file.close()
                raise
        except FileNotFoundError:
            raise SetupError(
                f"{self.folder}: this run has been replaced or removed. Give each run its own `out`, or none."
            ) from None
        return file

    def _read(self, name: str) -> bytes:
        with self._open(name) as file:
            return file.read()

    def _rows(self) -> Iterator[Json]:
        import csv

        csv.field_size_limit(max(csv.field_size_limit(), 1 << 30))  # for a long rationale
        with self._open("evidence.jsonl") as lines, self._open("results.csv") as table:
            # The table has the same rows, with what the command made of them.
            results = csv.DictReader(io.TextIOWrapper(table, encoding="utf-8-sig", newline=""))
            for line, result in zip(lines, results, strict=True):
                passed = {"true": True, "false": False, "": None}[result["passed"]]
                yield json.loads(line) | {"passed": passed, "cost": float(result["cost"]) if result["cost"] else None}

    def _texts(self) -> dict[int, Json]:
        import gzip

        with self._open("case-texts.jsonl.gz") as file, gzip.open(file) as lines:
            return {case["position"]: case for case in map(json.loads, lines)}

    def iter_evidence(self) -> Iterator[Evidence]:
        """As `evidence`, with one row in memory at a time."""
        return map(Evidence, self._rows())

    @cached_property
    def evidence(self) -> list[Evidence]:
        """A row for each case and metric, in the dataset's order. It is read when first used."""
        return list(self.iter_evidence())

    def to_pandas(self, *, texts: bool = False) -> Any:
        """The evidence as a DataFrame; with `texts`, beside each case's input, output and so on."""
        cases = self._texts() if texts else {}
        # `criteria` is a text of the case, and the scores by criterion in its evidence.
        for case in cases.values():
            if "criteria" in case:
                case["case_criteria"] = case.pop("criteria")
        blank = dict.fromkeys(_FIRST_COLUMNS)
        frame = frame_of([blank | cases.get(row["position"], {}) | row for row in self._rows()])
        columns = [name for name in frame.columns if name not in ("input_key", "text_key")] or [*blank, "cost"]
        return frame.reindex(columns=columns).astype({"value": "float64", "passed": "boolean", "cost": "float64"})

    @property
    def summary(self) -> str:
        """In Markdown, as for a pull request."""
        return self._read("summary.md").decode()

    @property
    def report(self) -> Report:
        return Report(partial(self._read, "report.html"))

    def _repr_html_(self) -> str:
        return self.report._repr_html_()
