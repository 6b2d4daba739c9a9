"""Tests hand over their outputs, one run judges them all, and each gate is reported as a test.

pytest imports this in every project. Without `assize_tests` in its configuration, nothing more is loaded or hooked.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ._pytest.outputs import HandOver


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("assize_tests", "Folders or files of the tests that hand their outputs to Assize", type="args")
    parser.addini("assize_config", "The project that judges them (default: assize.toml)", default="assize.toml")
    group = parser.getgroup("assize")
    group.addoption(
        "--assize",
        choices=("auto", "require", "save", "off"),
        default="auto",
        help="auto: decide the gates when all of assize_tests is selected, and otherwise fail them in CI. "
        "require: fail them otherwise. save: keep the outputs, call no judge and skip the gates. "
        "off: only run the tests.",
    )
    group.addoption(
        "--assize-option",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="An option of `assize run`, such as baseline=runs/main; may be repeated.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if not config.getini("assize_tests"):
        return
    from ._pytest.gates import Gates
    from ._pytest.outputs import Recorder
    from ._pytest.selection import Selection

    selection = Selection(config)
    config.pluginmanager.register(selection, "assize-selection")
    config.pluginmanager.register(Recorder(), "assize-recorder")
    # Of xdist's processes, only the controller sees every test.
    if config.getoption("assize") != "off" and not hasattr(config, "workerinput"):
        config.pluginmanager.register(Gates(config, selection), "assize-gates")


@pytest.fixture
def assize_case(request: pytest.FixtureRequest) -> HandOver:
    """Call it with a case's columns, as in assize_case(input=question, output=reply). It is judged after all tests."""
    recorder = request.config.pluginmanager.get_plugin("assize-recorder")
    if recorder is None:
        pytest.fail(
            'Name the tests that use assize_case in pytest\'s configuration: assize_tests = ["tests/evals"] in '
            "pyproject.toml, or assize_tests = tests/evals in pytest.ini. A gate must know when it has all of them.",
            pytrace=False,
        )
    hand_over: HandOver = recorder.open(request.node)
    return hand_over
