"""The decorator that makes a judge of a function."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

MARK = "_is_assize_judge"


def judge(function: Function) -> Function:
    """Makes a judge of a function, which stays callable as it is.

    Name it in assize.toml, as `function = "judges.py:name"`, or give it to `assize.grade`. Its parameters name the
    fields that it wants, such as `output` and `context`. It returns a bool, a number from 0 to 1, either of those with
    a rationale, or a command's whole reply as a dict.
    """
    from ._responder import Responder

    Responder(function)  # checks the parameters
    setattr(function, MARK, True)
    return function
