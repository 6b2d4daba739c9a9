"""Works out, while pytest collects, which tests owe outputs and whether any were left out."""

import os
from collections.abc import Generator, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, TypedDict

import pytest

FIXTURE = "assize_case"
# Of a test that owes outputs. xdist's loadgroup changes its node id later, and with that its hash.
STABLE_ID = pytest.StashKey[str]()


class Roster(TypedDict):
    """Plain values, so that an xdist worker can send it."""

    expected: list[str]  # the selected tests that use the fixture
    files: list[str]  # those of assize_tests that were collected
    left_out: list[str]  # tests, classes and files that the command line did not select
    lost: dict[str, str]  # what it did select and pytest did not collect, and why


def _beside_ini(config: pytest.Config, path: str) -> Path:
    return Path(os.path.abspath((config.inipath.parent if config.inipath else config.rootpath) / path))


def _matches(path: Path, patterns: list[str]) -> bool:
    return any(
        fnmatch(str(path), f"*/{pattern}") if "/" in pattern else fnmatch(path.name, pattern) for pattern in patterns
    )


def _within(path: Path, places: list[Path]) -> bool:
    return any(map(path.is_relative_to, places))


class Selection:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._scope = [_beside_ini(config, path) for path in config.getini("assize_tests")]
        for place in self._scope:
            if not place.exists():
                raise pytest.UsageError(f"assize_tests names {place}, which does not exist.")
        self.project = _beside_ini(config, config.getini("assize_config"))
        config.args = [place for argument in config.args for place in self._meaning_of(argument)]
        self._found: set[str] = set()
        self._opened: set[pytest.Collector] = set()
        self._lost: dict[str, str] = {}
        self._accounted_for: list[Path] = []
        self.roster: Roster | None = None

    def _meaning_of(self, argument: str) -> list[str]:
        """A gate's id, such as assize.toml::grounded, stands for the tests that it needs."""
        file = os.path.abspath(self._config.invocation_params.dir / argument.partition("::")[0])
        return [str(place) for place in self._scope] if Path(file) == self.project else [argument]

    # The innermost wrapper, which sees a module's tests before --lf drops some without a word.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report: pytest.CollectReport = (yield).get_result()
        inside = _within(collector.path, self._scope)
        if not report.passed and (inside or any(place.is_relative_to(collector.path) for place in self._scope)):
            self._lost[collector.nodeid or "."] = "was skipped" if report.skipped else "could not be collected"
            self._accounted_for.append(collector.path)
        if not inside or not collector.path.is_file():
            return
        # Under --lf, a file with no failures gives nothing.
        if report.result or not self._config.getoption("lf", False):
            self._opened.add(collector)
        for node in report.result:
            if isinstance(node, pytest.Collector):
                self._found.add(node.nodeid)
            elif FIXTURE in getattr(node, "fixturenames", ()):
                self._found.add(node.nodeid)
                node.stash[STABLE_ID] = node.nodeid

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = [item for item in session.items if STABLE_ID in item.stash]
        reached = {item.stash[STABLE_ID] for item in selected} | {node.nodeid for node in self._opened}
        left_out = sorted(self._found - reached)
        opened = {node.path for node in self._opened}
        for file in self._test_files():
            if file not in opened and not _within(file, self._accounted_for):
                name = os.path.relpath(file, self._config.rootpath)
                if self._was_asked_for(file):
                    self._lost[name] = "was not collected"
                else:
                    left_out.append(name)
        self.roster = {
            "expected": [item.nodeid for item in selected],
            "files": [node.nodeid for node in self._opened if isinstance(node, pytest.File)],
            "left_out": left_out,
            "lost": self._lost,
        }
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["assize"] = self.roster

    def _test_files(self) -> Iterator[Path]:
        shunned = self._config.getini("norecursedirs")
        for place in self._scope:
            if place.is_file():
                yield place
            for folder, subfolders, files in os.walk(place, followlinks=True):
                subfolders[:] = sorted(
                    name
                    for name in subfolders
                    if not _matches(Path(folder, name), shunned) and not Path(folder, name, "pyvenv.cfg").exists()
                )
                modules = (
                    Path(folder, name) for name in sorted(files) if name.endswith(".py") and name != "__init__.py"
                )
                yield from (file for file in modules if _matches(file, self._config.getini("python_files")))

    def _was_asked_for(self, file: Path) -> bool:
        """If so, something such as `collect_ignore` dropped it, and nobody chose a partial run."""
        start = self._config.invocation_params.dir

        def absolute(paths: list[str] | None) -> list[Path]:
            return [Path(os.path.abspath(start / path)) for path in paths or []]

        globs = absolute(self._config.getoption("ignore_glob"))
        return (
            _within(file, absolute(self._config.args))
            and not _within(file, absolute(self._config.getoption("ignore")))
            and not any(fnmatch(str(part), str(glob)) for part in (file, *file.parents) for glob in globs)
            and not self._config.getoption("lf", False)
        )
