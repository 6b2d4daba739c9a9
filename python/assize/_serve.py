"""The persistent command behind `function = "FILE:NAME"`.

Its arguments are FILE, :NAME and the files that the fingerprint covers. This module's name is in the fingerprint too.
"""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from ._covered_files import CoveredFiles
from ._judge import MARK
from ._responder import NoScore, Responder, answer


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """From here on, whatever prints goes to standard error, and whatever reads finds nothing."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def put_on_path(file: Path) -> str:
    """Has imports look where the fingerprint does, and gives the file's name as a module."""
    folder, names = file.parent, [] if file.stem == "__init__" else [file.stem]
    while (folder / "__init__.py").is_file() and folder.name.isidentifier():
        folder, names = folder.parent, [folder.name, *names]
    sys.path[:0] = [str(folder), os.getcwd(), os.path.abspath("src")]
    return ".".join(names)


def import_file(file: Path, name: str) -> ModuleType:
    module = importlib.import_module(name)
    if not file.samefile(getattr(module, "__file__", None) or os.devnull):
        raise NoScore(f"{file.name} cannot be imported, because Python has another module named {name}. Rename it")
    return module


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
        covered = CoveredFiles(covered_files, path.parent)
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
