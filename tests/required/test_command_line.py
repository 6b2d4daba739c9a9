"""Usage errors and help."""

import pytest

COMMANDS = "init check run explain prune sample calibrate approve retire verdict compare plugin"


@pytest.mark.parametrize("command", [*COMMANDS.split(), "plugin list", ""])
def test_every_help_has_an_example(project, command):
    assert f"Example:\n  assize {command}" in project.assize(*command.split(), "--help").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("", "calibrate"),
        ("plugin", "list"),
        ("rnu", "rnu"),
        ("run --max-calls -1", "--max-calls"),
        ("run --shard 0/3", "K/N"),
        ("run --shard 4/3", "K/N"),
        ("run --refesh", "--refesh"),
        ("run", "assize init"),
        ("approve m --approver a --rationale r --threshold nan", "--threshold"),
        ("approve m --approver a --rationale r --inconclusive yes", "--inconclusive"),
    ],
)
def test_a_usage_error_names_its_cause(project, arguments, named):
    outcome = project.assize(*arguments.split(), code=2)
    assert named in outcome.err
    assert outcome.out == ""


def test_common_options_go_before_or_after_the_command(project):
    project.assize("init", "bot")
    config = ["--config", "bot/assize.toml", "--json"]
    assert project.assize(*config, "check").json["metrics"] == project.assize("check", *config).json["metrics"]
