"""The manual's commands work, and its links lead somewhere."""

import re
import subprocess

import pytest
from workspace import BUILD, SOURCE

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]

# The plugin author's guide needs an installed SDK, so tests/sdk follows that one.
RUNNABLE = [page for page in PAGES if "```sh\n" in page.read_text() and page.name != "plugins.md"]


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
def test_a_pages_shell_blocks_run_in_order_in_an_empty_folder(project, page):
    script = "\n".join(re.findall(r"(?ms)^```sh\n(.*?)^```$", page.read_text()))
    for adapter in re.findall(r'adapter = "(\w+)"', script):
        if not (BUILD / f"lib/assize/plugins/assize-{adapter}.so").exists():
            pytest.skip(f"the {adapter} plugin is not in this build")
    env = project.env | {"PATH": f"{project.program.parent}:{project.env['PATH']}"}
    done = subprocess.run(["bash", "-euc", script], cwd=project.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-1500:]


def test_every_option_in_the_manual_exists(project):
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    used = {}
    for command, rest in re.findall(r"\bassize ((?:plugin )?[a-z]+)\b([^`\n|#&;]* --[^`\n|#&;]*)", text):
        used.setdefault(command, set()).update(re.findall(r" (--[a-z-]+)", rest))
    assert "--threshold" in used["approve"]
    for command, options in used.items():
        offered = re.findall(r"--[a-z-]+", project.assize(*command.split(), "--help").out)
        assert options <= set(offered), command


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
