"""The commands. Beside its named arguments, each takes any option of the command, as in `max_cost=2`."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ._cases import AnyPath, Cases, file_of, path_of
from ._errors import SetupError
from ._invocation import Invocation, Labels, Option
from ._progress import ProgressChoice
from ._results import Check, Comparison, Ranking, Record, Sheet, Study, Trend, Trial
from ._run import Run
from ._steps import Steps

Runs = AnyPath | Iterable[AnyPath]
OfRuns = TypeVar("OfRuns", Comparison, Ranking, Trend)

# By configuration: the digest of the latest run's cases, if the call named them.
_cases_of_latest_run: dict[str, str | None] = {}


def _project(config: AnyPath) -> str:
    return os.path.realpath(os.path.expanduser(config))


def _each_run(runs: Sequence[Runs]) -> list[AnyPath]:
    return [run for some in runs for run in ([some] if isinstance(some, str | os.PathLike) else some)]


def vacate(out: AnyPath | None, *inputs: AnyPath | None) -> Steps[None]:
    """Moves aside the run in `out`, so that it is not taken for the result of a call that fails or is killed.

    The command does so whenever it rejects its arguments, unless that run is among its inputs.
    """
    if out is None:
        return
    with suppress(SetupError), Invocation("verdict", None, {"out": path_of(out), "rejected": True}) as call:
        call.add_operands(*(run.folder if isinstance(run, Run) else file_of(run) for run in inputs if run is not None))
        yield from call.execute()


def run(
    cases: Cases | None = None,
    *,
    config: AnyPath = "assize.toml",
    out: AnyPath | None = None,
    baseline: AnyPath | None = None,
    review: Labels | None = None,
    audit: Labels | None = None,
    progress: ProgressChoice = True,
    **options: Option,
) -> Steps[Run]:
    """Judges the cases, by default those at `dataset.path`, and gives the verdict."""
    yield from vacate(out, baseline)
    with Invocation("run", config, options) as call:
        call.add(baseline=path_of(baseline), out=path_of(out))
        yield from call.add_cases(cases)
        yield from call.add_labels(review=review, audit=audit)
        started_in, project = Path.cwd(), _project(config)
        result = Run((yield from call.execute(progress)), started_in)
    _cases_of_latest_run[project] = None if cases is None else result.dataset.digest
    return result


def verdict(
    *runs: Runs,
    config: AnyPath = "assize.toml",
    out: AnyPath | None = None,
    baseline: AnyPath | None = None,
    review: Labels | None = None,
    audit: Labels | None = None,
    **options: Option,
) -> Steps[Run]:
    """Decides again on a run, or on the shards of one, without calling a judge."""
    parts = _each_run(runs)
    yield from vacate(out, baseline, *parts)
    with Invocation("verdict", config, options) as call:
        call.add(baseline=path_of(baseline), out=path_of(out))
        call.add_operands(*map(path_of, parts))
        yield from call.add_labels(review=review, audit=audit)
        started_in = Path.cwd()
        return Run((yield from call.execute()), started_in)


def check(cases: Cases | None = None, *, config: AnyPath = "assize.toml", **options: Option) -> Steps[Check]:
    """Validates everything and says what a run would do. Only `probe=True` calls a judge."""
    with Invocation("check", config, options) as call:
        yield from call.add_cases(cases)
        return Check((yield from call.execute()))


def calibrate(
    metric: str,
    labels: Labels | None = None,
    *,
    add: Labels | None = None,
    config: AnyPath = "assize.toml",
    progress: ProgressChoice = True,
    **options: Option,
) -> Steps[Study]:
    """Measures the metric's judge against people's labels, by default the metric's `labels`."""
    if options.get("trial"):
        raise SetupError("a trial makes no study. Call assize.trial for it.")
    with Invocation("calibrate", config, options) as call:
        call.add_operands(metric)
        yield from call.add_labels(labels=labels, add=add)
        started_in = Path.cwd()
        document = (yield from call.execute(progress)).document
        return Study(document, started_in / document["page"])


def trial(
    metric: str,
    labels: Labels | None = None,
    *,
    config: AnyPath = "assize.toml",
    progress: ProgressChoice = True,
    **options: Option,
) -> Steps[Trial]:
    """Tries each `judge` and `rubric` on the labels, and records nothing."""
    with Invocation("calibrate", config, options | {"trial": True}) as call:
        call.add_operands(metric)
        yield from call.add_labels(labels=labels)
        return Trial((yield from call.execute(progress)).document)


def _require_cases_of_latest_run(config: AnyPath) -> Steps[None]:
    """A gate takes its size, models and slices from the cases, so other cases would make a weaker one unseen."""
    digest = _cases_of_latest_run.get(_project(config))
    if digest is None:
        return
    with suppress(SetupError):
        if (yield from check(config=config)).dataset.digest == digest:
            return
    raise SetupError(
        "the latest run judged other cases than those at dataset.path. "
        "Give approve the cases that the gate is for, as in approve(..., cases=cases)."
    )


def approve(
    metric: str,
    *,
    approver: str,
    rationale: str,
    threshold: float | None = None,
    max_drop: float | None = None,
    cases: Cases | None = None,
    config: AnyPath = "assize.toml",
    **options: Option,
) -> Steps[Record]:
    """Records a person's approval, and the terms of the gate over `cases`. Raises Refused if it has not been earned."""
    if cases is None and (threshold is not None or max_drop is not None):
        yield from _require_cases_of_latest_run(config)
    with Invocation("approve", config, options) as call:
        call.add(approver=approver, rationale=rationale, threshold=threshold, max_drop=max_drop)
        call.add_operands(metric)
        yield from call.add_cases(cases)
        return Record((yield from call.execute()).document)


def retire(metric: str, *, approver: str, rationale: str, config: AnyPath = "assize.toml") -> Steps[Record]:
    """Ends a gate, on the record."""
    with Invocation("retire", config, {"approver": approver, "rationale": rationale}) as call:
        call.add_operands(metric)
        return Record((yield from call.execute()).document)


def _sheet(call: Invocation, out: AnyPath | None) -> Steps[Sheet]:
    file = path_of(out) or call.scratch("sheet.jsonl")
    call.add(out=file)
    document = (yield from call.execute()).document
    return Sheet(document, None if out else [json.loads(line) for line in Path(file).read_bytes().splitlines()])


def sample(
    cases: Cases | None = None,
    *,
    size: int,
    out: AnyPath | None = None,
    review: Labels | None = None,
    config: AnyPath = "assize.toml",
    **options: Option,
) -> Steps[Sheet]:
    """Draws cases at random for people to label: into the file `out`, or else as rows."""
    with Invocation("sample", config, options | {"size": size}) as call:
        yield from call.add_cases(cases)
        yield from call.add_labels(review=review)
        return (yield from _sheet(call, out))


def review(run: AnyPath, out: AnyPath | None = None, *, config: AnyPath = "assize.toml") -> Steps[Sheet]:
    """Gives the cases whose labels would settle an open gate. Raises Refused if there are none."""
    with Invocation("review", config, {}) as call:
        call.add_operands(path_of(run))
        return (yield from _sheet(call, out))


def pairs(
    candidates: Mapping[str, Cases],
    out: AnyPath | None = None,
    *,
    config: AnyPath | None = None,
    **options: Option,
) -> Steps[Sheet]:
    """Pairs the candidates' outputs for the same inputs. A key names the candidate of rows that have no `model`."""
    if not isinstance(candidates, Mapping):
        raise SetupError('name each candidate, as in pairs({"old": cases, "new": cases}).')
    if any("/" in name for name in candidates):
        raise SetupError("a candidate's key cannot hold a slash. Give its rows a `model` column instead.")
    with Invocation("pairs", config, options) as call:
        for name, cases in candidates.items():
            call.add_operands((yield from call.file_named(cases, name)))
        return (yield from _sheet(call, out))


def _of_runs(kind: type[OfRuns], call: Invocation, runs: Sequence[Runs], out: AnyPath | None) -> Steps[OfRuns]:
    page = Path(path_of(out) or call.scratch("page.html")).absolute()
    call.add(out=page)
    call.add_operands(*map(path_of, _each_run(runs)))
    return kind((yield from call.execute()).document, page)


def compare(
    *runs: Runs, out: AnyPath | None = None, config: AnyPath | None = None, **options: Option
) -> Steps[Comparison]:
    """Sets runs side by side against the first. It never gates."""
    with Invocation("compare", config, options) as call:
        return (yield from _of_runs(Comparison, call, runs, out))


def rank(
    *runs: Runs,
    labels: Labels | None = None,
    out: AnyPath | None = None,
    config: AnyPath | None = None,
    **options: Option,
) -> Steps[Ranking]:
    """Orders the candidates of the runs. It never gates."""
    with Invocation("rank", config, options) as call:
        yield from call.add_labels(labels=labels)
        return (yield from _of_runs(Ranking, call, runs, out))


def trend(*runs: Runs, out: AnyPath | None = None, config: AnyPath | None = None, **options: Option) -> Steps[Trend]:
    """Follows runs over time, and finds falls. It never gates."""
    with Invocation("trend", config, options) as call:
        return (yield from _of_runs(Trend, call, runs, out))
