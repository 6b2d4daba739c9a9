"""The persistent command behind `function = "FILE:NAME"`.

Its arguments are FILE, :NAME and the files that the fingerprint covers. This module's name is in the fingerprint too.
"""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from assize._judge import MARK
from assize._local_code import CoveredCode, import_file, put_on_path
from assize._responder import NoScore, Responder, answer


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """From here on, whatever prints goes to standard error, and whatever reads finds nothing."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def judge_in(module: ModuleType, file: str, name: str) -> Callable[..., Any]:
    judges: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(module).items() if inspect.getattr_static(value, MARK, None) is True
    }
    if name in judges:
        return judges[name]
    if not name and len(judges) == 1:
        return judges.popitem()[1]
    if not judges or name in vars(module):
        raise NoScore(f"{file} has no judge{name and f' named {name}'}. Put @assize.judge above the function")
    raise NoScore(f'name one of the judges in {file}: function = "{file}:NAME", with {" or ".join(judges)}')


def load(file: str, name: str, covered_files: list[str]) -> Callable[[Mapping[str, Any]], dict[str, Any]]:
    try:
        path = Path(os.path.abspath(file))
        module_name = put_on_path(path)
        covered = CoveredCode(covered_files)
        covered.drop_bytecode()
        responder = Responder(judge_in(import_file(path, module_name), file, name))
        covered.check()
    except BaseException as error:
        cause, origin = error, error.__traceback__

        # Staying alive spares each case another slow import that fails.
        def refuse(request: Mapping[str, Any]) -> dict[str, Any]:
            raise cause.with_traceback(origin)

        return refuse

    def reply_to(request: Mapping[str, Any]) -> dict[str, Any]:
        reply = responder.reply_to(request)
        covered.check()
        return reply

    return reply_to


def main() -> None:
    requests, replies = take_standard_streams()
    file, name, *covered_files = sys.argv[1:]
    sys.argv = [file]
    reply_to = load(file, name.removeprefix(":"), covered_files)
    for line in requests:
        replies.write(answer(line, reply_to))
        replies.flush()


if __name__ == "__main__":
    main()
