"""What a judge's function is given, and what it may return."""

import functools
import importlib
import inspect
import json
import traceback
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat

from ._values import is_a, plain

if TYPE_CHECKING:
    import asyncio


# The members of a command's request.
FIELDS = (
    *("input", "output", "output_a", "output_b", "reference", "context", "criteria"),
    *("example_id", "tags", "metric", "rubric", "sample", "grader", "of", "against"),
)
_PREFERENCES = {"a": (1, 0), "b": (0, 1), "tie": (0.5, 0.5)}
_ROUNDING = 1e-6  # a cosine in single precision can pass 1


class NoScore(Exception):
    """Why a case has no score, where a traceback would add nothing."""


class Responder:
    """Turns a command's request into a call of the function, and its result into the reply."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._takes_all = False
        self._required: list[str] = []
        self._named: list[str] = []
        for name, parameter in inspect.signature(function).parameters.items():
            is_required = parameter.default is parameter.empty
            if parameter.kind is parameter.VAR_KEYWORD:
                self._takes_all = True
            elif name in FIELDS and parameter.kind is not parameter.POSITIONAL_ONLY:
                self._named.append(name)
                self._required += [name] if is_required else []
            elif is_required and parameter.kind is not parameter.VAR_POSITIONAL:
                raise TypeError(
                    f"A judge is given fields by name, and cannot be given `{name}`. Choose from: {', '.join(FIELDS)}."
                )

    def reply_to(self, request: Mapping[str, Any]) -> dict[str, Any]:
        if "output" in request:
            return _reply(self._call(request))
        if "output" in self._named:
            shared = {name: value for name, value in request.items() if name not in ("output_a", "output_b")}
            return {side: _reply(self._call({**shared, "output": request[f"output_{side}"]})) for side in "ab"}
        return _pair_reply(self._call(request))

    def _call(self, request: Mapping[str, Any]) -> object:
        present = {name: value for name, value in request.items() if value is not None}
        # With None in its place, `output == reference` would score a case that cannot be judged.
        for name in self._required:
            if name not in present:
                raise NoScore(f"the case has no {name}. Add it, or give the function's parameter a default")
        result = self._function(**{name: present[name] for name in present if self._takes_all or name in self._named})
        return _wait_for(result) if inspect.isawaitable(result) else result


def answer(line: bytes, reply_to: Callable[[Mapping[str, Any]], dict[str, Any]]) -> bytes:
    """The line that answers a request's line: a reply, or why there is none."""
    request = json.loads(line)
    named = {"example_id": request["example_id"]}
    try:
        text = json.dumps(reply_to(request) | named, ensure_ascii=False, allow_nan=False, default=plain)
    except BaseException as error:  # sys.exit and a cancelled task too: the next case may be fine
        text = json.dumps(named | {"failure": _describe(error)}, ensure_ascii=False)
    return text.encode(errors="replace") + b"\n"  # half of a surrogate pair is not valid JSON, even escaped


def _describe(error: BaseException) -> str:
    if isinstance(error, NoScore):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    machinery = [Path(__file__).parent, Path(importlib.__file__).parent]
    theirs = [frame for frame in frames if Path(frame.filename).parent not in machinery]
    places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in theirs if not frame.filename.startswith("<")]
    what = "".join(traceback.format_exception_only(error)).strip()
    # Cut between words, because the host could not recognise half of a key.
    what = what if len(what) <= 1500 else what[:1500].rpartition(" ")[0]
    return what + (f" (at {', '.join(dict.fromkeys(places[:1] + places[-1:]))})" if places else "")


@functools.cache
def _event_loop() -> "asyncio.AbstractEventLoop":
    """One for every call, because a client that the function keeps is bound to the loop of its first use."""
    import asyncio  # slow to import, and most judges do without
    import threading

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="assize-judge", daemon=True).start()
    return loop


def _wait_for(awaitable: Awaitable[object]) -> object:
    import asyncio

    async def outcome() -> tuple[object, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # SystemExit would stop the loop
            return None, error

    result, error = asyncio.run_coroutine_threadsafe(outcome(), _event_loop()).result()
    if error is not None:
        raise error
    return result


def _split_rationale(result: object) -> tuple[object, dict[str, str]]:
    if isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], str):
        return result[0], {"rationale": result[1]}
    return result, {}


def _number(score: object) -> float:
    if isinstance(score, str | bytes) or not isinstance(score, SupportsFloat):
        raise NoScore(
            f"the function gave {'None' if score is None else f'a {type(score).__name__}'} for a score. "
            "Return a bool, a number from 0 to 1, (score, rationale) or a whole reply"
        )
    number = float(plain(score) if is_a(score, "numpy", "floating") else score)
    # The host would cut it to the range, and so pass every score from 1 to 5.
    if not -_ROUNDING <= number <= 1 + _ROUNDING:
        raise NoScore(f"the function gave {number:g} for a score. Scale it to lie from 0 to 1")
    return min(max(number, 0.0), 1.0)


def _reply(result: object) -> dict[str, Any]:
    if not isinstance(result, Mapping):
        score, rationale = _split_rationale(result)
        return {"score": _number(score), **rationale}
    if "score" in result:
        return {**result, "score": _number(result["score"])}
    if not any(key in result for key in ("criteria", "claims", "passages")):
        raise NoScore('the function\'s reply has none of "score", "criteria", "claims" and "passages"')
    return dict(result)


def _pair_reply(result: object) -> dict[str, Any]:
    if isinstance(result, Mapping) and "a" in result and "b" in result:
        return {side: _reply(result[side]) for side in "ab"}
    winner, rationale = _split_rationale(result)
    if not isinstance(winner, str) or winner.lower() not in _PREFERENCES:
        raise NoScore('for a pair, return "a", "b" or "tie", with or without a rationale, or {"a": ..., "b": ...}')
    return {side: {"score": score, **rationale} for side, score in zip("ab", _PREFERENCES[winner.lower()], strict=True)}
