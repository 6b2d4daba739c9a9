"""Grades one case, with no project."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._cases import AnyPath, write_rows
from ._errors import SetupError
from ._invocation import Invocation
from ._process import nameless_file
from ._results import Grade
from ._steps import Steps
from ._values import to_json


def _settings(table: Mapping[str, Any]) -> list[str]:
    try:
        return [f"{key}={to_json(value)}" for key, value in table.items() if value is not None]
    except (TypeError, ValueError) as error:
        raise SetupError(f"a setting cannot be given to the command: {error}.") from error


def _add_judge(call: Invocation, judge: object) -> None:
    if callable(judge):
        from ._in_process import serving

        judge = call.enter_context(serving(judge, call.scratch("requests"), call.scratch("replies")))
    if isinstance(judge, Mapping) and "adapter" in judge:
        table = dict(judge)
        call.add(adapter=table.pop("adapter"), judge_set=_settings(table))
    elif judge is None or isinstance(judge, str | list | tuple):
        call.add(judge=judge)
    else:
        raise SetupError("`judge` is a name in the configuration, a dict with an `adapter`, or a function.")


def grade(
    output: Any = None,
    *,
    input: Any = None,
    reference: Any = None,
    context: Any = None,
    criteria: Any = None,
    messages: Any = None,
    output_a: Any = None,
    output_b: Any = None,
    check: str | None = None,
    rubric: AnyPath | None = None,
    judge: str | Sequence[str] | Mapping[str, Any] | Callable[..., Any] | None = None,
    metric: str | None = None,
    config: AnyPath | None = None,
    **settings: Any,
) -> Steps[Grade]:
    """Grades one output, pair or conversation by a `check`, by a `judge` and a `rubric`, or as a `metric` does.

    `rubric` is a ready-made one's name, a file, or a question. Further keywords are keys of [metrics.NAME].
    """
    if output_b is not None and output_a is None:
        output, output_a = None, output
    case = {"input": input, "output": output, "output_a": output_a, "output_b": output_b, "messages": messages}
    case |= {"reference": reference, "context": context, "criteria": criteria}
    if all(case[name] is None for name in ("output", "output_a", "messages")):
        raise SetupError('there is no output to grade. Give "" to have an empty one judged.')
    options = {"check": check, "rubric": rubric, "metric": metric, "set": _settings(settings)}
    with Invocation("grade", config, options) as call, nameless_file() as file:
        call.add(data="-", data_name="the case")
        _add_judge(call, judge)
        yield from write_rows([{name: value for name, value in case.items() if value is not None}], file)
        call.add_input(file)
        return Grade((yield from call.execute()).document)
