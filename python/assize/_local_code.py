"""Imports a judge's file, and notices when it loads local code that the fingerprint does not cover."""

import contextlib
import importlib
import importlib.util
import inspect
import json
import os
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from assize._responder import NoScore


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


class CoveredCode:
    """The fingerprint follows imports without running them, so it misses one such as an editable install's."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = {os.path.realpath(file) for file in files}
        self._seen = set(sys.modules)
        self._first_path = set(sys.path)
        self._root = Path.cwd()
        self._uncovered: list[str] = []

    def drop_bytecode(self) -> None:
        """Python takes it for current after an edit that keeps the file's size and its time in seconds."""
        for file in self._files:
            if file.endswith(".py"):
                with contextlib.suppress(OSError):
                    os.unlink(importlib.util.cache_from_source(file))

    def check(self) -> None:
        if len(sys.modules) != len(self._seen):
            loaded = dict(sys.modules)
            files = {self._local_file(name, loaded) for name in loaded.keys() - self._seen}
            self._uncovered += sorted(os.path.relpath(file, self._root) for file in files - self._files if file)
            self._seen = set(loaded)
        if self._uncovered:
            raise NoScore(
                "the function loads local code that its fingerprint does not cover, so an edit would go unnoticed. "
                f"Add to its table in assize.toml: depends = {json.dumps(self._uncovered, ensure_ascii=False)}"
            )

    def _local_file(self, name: str, loaded: dict[str, ModuleType]) -> str | None:
        file = _file_of(loaded[name])
        if file is None or not os.path.isfile(file):
            return None
        # Libraries generate modules, under their own name or in a folder that they add to the path.
        package = _file_of(loaded.get(name.partition(".")[0])) or file
        added = [entry for entry in set(sys.path) - self._first_path if not self._root.is_relative_to(entry)]
        if _is_installed(Path(package)) or any(Path(file).is_relative_to(entry) for entry in added):
            return None
        return os.path.realpath(file)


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
