"""Builds one command line from Python values, and holds the temporary files that it names."""

import os
import stat
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from ._cases import AnyPath, Cases, file_of, is_parquet, path_of, write_rows
from ._errors import SetupError
from ._process import Reply, execute, nameless_file
from ._progress import ProgressChoice, showing
from ._steps import Steps

# True is a flag, False and None leave the option out, and a sequence repeats it.
Option = AnyPath | bool | int | float | Sequence[AnyPath] | None
Labels = Cases | Sequence[Cases]


def _is_public(path: str) -> bool:
    real = Path(path).resolve()
    return bool(real.stat().st_mode & stat.S_IROTH) and all(
        folder.stat().st_mode & stat.S_IXOTH for folder in real.parents
    )


def _each_source(labels: Labels) -> Sequence[Cases]:
    """A list holds either rows or several sources of rows."""
    if isinstance(labels, list | tuple) and labels:
        first = labels[0]
        if isinstance(first, str | os.PathLike | list | tuple) or hasattr(first, "schema") or hasattr(first, "iloc"):
            return labels
    return [labels]  # type: ignore[list-item]


def _word(value: object) -> str:
    if callable(value):
        raise SetupError('only `grade` takes a function. Name it in assize.toml, as function = "judges.py:name".')
    word = os.path.expanduser(value) if isinstance(value, os.PathLike) else str(value)
    if "\0" in word:
        raise SetupError("an argument holds a NUL character, which a command cannot be given.")
    return word


class Invocation(ExitStack):
    def __init__(self, command: str, config: AnyPath | None, options: Mapping[str, Option]) -> None:
        super().__init__()
        self._words = [command]
        self._operands: list[str] = []
        self._stdin: IO[bytes] | None = None
        self._private = False
        self._scratch: Path | None = None
        self._data_name = options.get("data_name")
        self.add(config=path_of(config), **{**options, "data_name": None})

    def add(self, **options: Option) -> None:
        """`max_cost=2` is `--max-cost 2`. The command knows which options there are."""
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if value is True:
                self._words.append(flag)
            elif value is not None and value is not False:
                for item in value if isinstance(value, list | tuple) else [value]:
                    word = _word(item)
                    self._words += [f"{flag}={word}"] if word else [flag, word]

    def add_operands(self, *operands: object) -> None:
        # The command would take the path "[a,b]" for a list.
        self._operands += (f"./{word}" if word.startswith("[") else word for word in map(_word, operands))

    def scratch(self, name: str) -> Path:
        """A path that lasts as long as the call."""
        from tempfile import TemporaryDirectory

        self._scratch = self._scratch or Path(self.enter_context(TemporaryDirectory(prefix="assize-")))
        return self._scratch / name

    def add_cases(self, cases: Cases | None) -> Steps[None]:
        """All are written before the command starts, so a source that fails midway is never judged in part."""
        path = file_of(cases)
        if cases is None or (path is not None and not is_parquet(path)):
            return self.add(data=path)
        self.add(data="-", data_name=self._data_name or path or "Python data")
        file = self.enter_context(nameless_file())
        yield from write_rows(cases, file)
        self.add_input(file)
        self._private = path is not None and not _is_public(path)

    def add_input(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._stdin = file

    def readable(self, source: Cases, name: str) -> Steps[str]:
        """A path at which the command can read `source`."""
        path = file_of(source)
        if path is not None and not is_parquet(path):
            return path
        copy = self.scratch(f"{name}.jsonl")
        with copy.open("xb") as file:
            yield from write_rows(source, file)
        return str(copy)

    def file_named(self, source: Cases, name: str) -> Steps[str]:
        """As `readable`, where the file's name means something to the command."""
        file = Path((yield from self.readable(source, name)))
        link = self.scratch(name + "".join(file.suffixes[-2 if file.suffix == ".gz" else -1 :]))
        if link != file:
            link.symlink_to(file.absolute())
        return str(link)

    def add_labels(self, **options: Labels | None) -> Steps[None]:
        for name, labels in options.items():
            for number, source in enumerate([] if labels is None else _each_source(labels), 1):
                self.add(**{name: (yield from self.readable(source, f"{name}-{number}"))})

    def execute(self, progress: ProgressChoice = False) -> Steps[Reply]:
        words = [*self._words, "--", *self._operands] if self._operands else self._words
        with showing(progress) as show:
            return (yield from execute(words, self._stdin, self._private, show))
