"""The man page, the completions and the plugin guide agree with the program."""

import os
import re
import shutil

import pytest
from sdk import shell
from workspace import SOURCE

TOOL_COMMANDS = ["new", "check", "pack", "install", "remove"]


@pytest.mark.parametrize("command", TOOL_COMMANDS)
def test_each_help_has_an_example(project, command):
    assert f"Example:\n  assize plugin {command} " in project.assize("plugin", command, "--help").out


def test_the_man_page_has_every_command_with_its_options(prefix):
    page = (prefix / "share/man/man1/assize.1").read_text()
    sections = dict(re.findall(r"^\.SS assize (.+)\n((?:(?!\.S).*\n)+)", page, re.MULTILINE))
    assert {"init", "run", "calibrate", "approve", "verdict", "plugin list"} <= set(sections)
    assert {f"plugin {command}" for command in TOOL_COMMANDS} <= set(sections)
    assert r"\-\-early\-stop" in sections["run"]
    assert r"\-\-signers" in sections["plugin install"]


# Each prints what its shell offers for the command line in $LINE.
COMPLETERS = {
    "bash": """source "$SHARE/bash-completion/completions/assize"
        read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _assize assize; echo "${COMPREPLY[@]}" """,
    "zsh": """fpath=($SHARE/zsh/site-functions); autoload _assize
        words=(${=LINE}); CURRENT=$#words
        compadd() { shift; print -r -- ${(M)@:#$words[-1]*} }; _assize""",
    "fish": """source $SHARE/fish/vendor_completions.d/assize.fish; complete -C $LINE""",
}


@pytest.mark.parametrize("name", COMPLETERS)
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("assize cal", "calibrate"),
        ("assize run --out folder --early", "--early-stop"),
        ("assize plugin pac", "pack"),
        ("assize plugin install check --sig", "--signers"),
    ],
)
def test_a_shell_completes_commands_and_options(project, prefix, name, line, offered):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": str(project.root), "SHARE": f"{prefix}/share"}
    options = ["--no-config"] if name == "fish" else []
    output = shell(name, *options, "-c", COMPLETERS[name], env=env | {"LINE": line}, cwd=project.root)
    assert output.split() == [offered]


@pytest.mark.skipif(not (SOURCE / "plugins/custom").exists(), reason="the starters were deleted")
def test_the_plugin_guide_ends_with_a_signed_plugin_judging_cases(project, prefix):
    guide = (SOURCE / "docs/plugins.md").read_text()
    script = "".join(re.findall(r"^```sh\n(.*?)^```", guide, re.MULTILINE | re.DOTALL))
    env = project.env | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    shell("bash", "-euo", "pipefail", "-c", script, cwd=project.root, env=env)
    run = project.run("--config", "trial/assize.toml")
    assert run.lane["plugin"]["path"] == str(project.root / "xdg/assize/plugins/assize-acme.so")
    assert [row["value"] for row in run.rows] == [1, 0.5]
