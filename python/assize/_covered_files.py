"""Notices when a judge's function uses a local file that its fingerprint does not cover."""

import contextlib
import importlib.util
import inspect
import json
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ._responder import NoScore


class CoveredFiles:
    """The fingerprint follows imports without running them. So it misses an editable install, and a prompt's file."""

    def __init__(self, files: Iterable[str], judge_folder: Path) -> None:
        self._files = {os.path.realpath(file) for file in files}
        self._root = Path.cwd()
        self._modules = _ImportedModules(self._root)
        self._reads = _FilesRead([self._root, judge_folder])
        self._uncovered: set[str] = set()

    def drop_bytecode(self) -> None:
        """Python takes it for current after an edit that keeps the file's size and its time in seconds."""
        for file in self._files:
            if file.endswith(".py"):
                with contextlib.suppress(OSError):
                    os.unlink(importlib.util.cache_from_source(file))

    def check(self) -> None:
        self._uncovered |= {*map(os.path.realpath, [*self._modules.new(), *self._reads.new()])} - self._files
        if self._uncovered:
            names = sorted(os.path.relpath(file, self._root) for file in self._uncovered)
            raise NoScore(
                f"Add depends = {json.dumps(names, ensure_ascii=False)} to the judge in assize.toml, or an edit there "
                "would go unnoticed. Keep a key or a cache in a hidden folder instead"
            )


class _ImportedModules:
    """The user's own modules, wherever they lie."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen = set(sys.modules)
        self._first_path = set(sys.path)

    def new(self) -> Iterator[str]:
        if len(sys.modules) == len(self._seen):
            return
        loaded = dict(sys.modules)
        names, self._seen = loaded.keys() - self._seen, set(loaded)
        # Libraries generate modules, under their own name or in a folder that they add to the path.
        added = [entry for entry in set(sys.path) - self._first_path if not self._root.is_relative_to(entry)]
        for name in names:
            file = _file_of(loaded[name])
            if file is None or not os.path.isfile(file) or any(map(Path(file).is_relative_to, added)):
                continue
            if not _is_installed(Path(_file_of(loaded.get(name.partition(".")[0])) or file)):
                yield file


class _FilesRead:
    """What Python opens for reading within some folders, unless this process wrote it first."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = [folder for folder in folders if folder.name]  # the root directory holds the whole system
        self._seen: set[str] = set()
        self._unreported: list[str] = []
        sys.addaudithook(self._note)

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "os.rename":
            self._seen.add(os.path.abspath(os.fsdecode(arguments[1])))
        elif event == "open" and not isinstance(arguments[0], int):
            file = os.path.abspath(os.fsdecode(arguments[0]))
            if file not in self._seen and not arguments[2] & os.O_CREAT and os.path.isfile(file):
                self._unreported.append(file)
            self._seen.add(file)

    def new(self) -> Iterator[str]:
        while self._unreported:
            file = self._unreported.pop()
            with contextlib.suppress(ValueError):  # raised unless it is bytecode
                file = importlib.util.source_from_cache(file)
            if any(_is_own_file(Path(file), folder) for folder in self._folders):
                yield file


def _file_of(module: object) -> str | None:
    file = inspect.getattr_static(module, "__file__", None)  # a plain getattr would load a lazy module
    return file if isinstance(file, str) else None


def _is_installed(package: Path) -> bool:
    beside = package.parent.parent if package.stem == "__init__" else package.parent
    return (
        not {"site-packages", "dist-packages"}.isdisjoint(package.parts)
        or any(package.is_relative_to(home) for home in (sysconfig.get_path("stdlib"), Path(__file__).parent))
        or any(beside.glob("*.dist-info"))  # pip install --target
    )


def _is_own_file(file: Path, folder: Path) -> bool:
    """Neither hidden, as .env is, nor part of something that is installed there."""
    if not file.is_relative_to(folder) or not file.is_file():
        return False
    inner = file.relative_to(folder)
    if any(part.startswith(".") or part.endswith((".egg-info", ".dist-info")) for part in inner.parts):
        return False
    installations = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parent)
    return not any(
        folder / parent in installations or any((folder / parent).glob("*.dist-info")) for parent in inner.parents[:-1]
    )
