"""The commands in the manual of version 0.1.0 still work as they were written."""

import json
import re

import pytest
from sdk import shell
from workspace import BUILD, SOURCE

PAGES = ["README", "commands", "judges", "reports", "rubrics", "running", "sharding"]


def follow(project, page, programs=BUILD / "bin"):
    script = "\n".join(re.findall(r"(?ms)^```sh\n(.*?)^```$", page.read_text()))
    assert "assize run" in script
    shell("bash", "-euc", script, cwd=project.root, env=project.env | {"PATH": f"{programs}:{project.env['PATH']}"})


def test_the_guide_ends_with_a_pass_a_fail_and_a_block(project, written):
    follow(project, written / "manual/guide.md")
    verdicts = {
        path.parent.name: json.loads(path.read_text())["verdict"] for path in project.root.glob("runs/*/verdict.json")
    }
    assert verdicts == {"first": "informational", "good": "pass", "bad": "fail", "close": "blocked"}


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_shell_blocks_run(project, written, page):
    if page == "judges" and not (BUILD / "lib/assize/plugins/assize-command.so").exists():
        pytest.skip("the command plugin is not in this build")
    follow(project, written / f"manual/{page}.md")


@pytest.mark.skipif(not (SOURCE / "plugins/custom").exists(), reason="the starters were deleted")
def test_the_plugin_guide_ends_with_a_signed_plugin_judging_cases(project, written):
    shell("cmake", "--install", BUILD, "--prefix", project.root / "prefix")
    follow(project, written / "manual/plugins.md", project.root / "prefix/bin")
    assert [row["value"] for row in project.run("--config", "trial/assize.toml").rows] == [1, 0.5]
