"""The manual's commands work, its links lead somewhere, and it is complete and short."""

import re
import subprocess

import pytest
from workspace import BUILD, SOURCE

MANUAL = sorted((SOURCE / "docs").rglob("*.md"))
PAGES = [SOURCE / "README.md", *MANUAL]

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


@pytest.mark.parametrize("page", [*PAGES, SOURCE / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_manual_is_within_its_caps():
    assert len(MANUAL) <= 21
    assert sum(len(page.read_text().split()) for page in MANUAL) <= 24_000


def test_the_readme_leads_to_every_page():
    assert set(re.findall(r"\]\(docs/(\w+\.md)", (SOURCE / "README.md").read_text())) == set(map(name_of, MANUAL))


def test_every_reason_has_its_cure():
    declared = re.search(r"names_of\(Reason\) \{(.*?)\}", (SOURCE / "host/core/verdict.hpp").read_text(), re.S)[1]
    explained = re.findall(r"(?m)^### `(\w+)`$", (SOURCE / "docs/blocked.md").read_text())
    assert sorted(explained) == sorted(re.findall(r'"(\w+)"', declared))


def test_the_reference_lists_every_command(project):
    commands = re.findall(r"(?m)^  ([a-z]+)  ", project.assize("--help").out)
    assert "run" in commands
    assert set(commands) <= set(re.findall(r"`(\w+)`", (SOURCE / "docs/reference.md").read_text()))


# It is like no real name, so a message that refuses it lists all that would be accepted in its place.
UNKNOWN = "qqqqqqqqqqqq"
JUDGE = '[judges.main]\nadapter = "fake"\n'
METRIC = '[metrics.m]\njudge = "main"\n'
CRITERION = '[[criteria]]\nname = "A"\n'


def accepted(project, config, rubric=""):
    project.write("assize.toml", config)
    project.write("r.toml", rubric)
    message = project.assize("check", "--data", project.write("c.jsonl", '{"output": "x"}'), code=2).err
    return set(re.search(r": (\w+(?:, \w+)+)\.", message)[1].split(", "))


def undocumented(names):
    code = re.findall(r"(?s)```.*?```|`[^`]+`", "\n".join(page.read_text() for page in MANUAL))
    return names - set(re.findall(r"\w+", " ".join(code)))


@pytest.mark.parametrize("table", ["dataset", "dataset.columns", "judging", "judges.main.prices"])
def test_every_key_of_a_table_is_in_the_manual(project, table):
    assert not undocumented(accepted(project, f"{METRIC}{JUDGE}[{table}]\n{UNKNOWN} = 'x'"))


def test_every_key_of_a_metric_is_in_the_manual(project):
    assert not undocumented(accepted(project, f"{JUDGE}{METRIC}{UNKNOWN} = 1"))


def test_every_check_and_its_keys_are_in_the_manual(project):
    checks = accepted(project, f"[metrics.m]\ncheck = '{UNKNOWN}'")
    assert not undocumented(checks)
    for check in checks:
        assert not undocumented(accepted(project, f"[metrics.m]\ncheck = '{check}'\n{UNKNOWN} = 1"))


@pytest.mark.parametrize("adapter", ["fake", "command", "openai", "anthropic"])
def test_every_key_of_a_judge_is_in_the_manual(project, adapter):
    if not (BUILD / f"lib/assize/plugins/assize-{adapter}.so").exists():
        pytest.skip(f"the {adapter} plugin is not in this build")
    assert not undocumented(accepted(project, f"{METRIC}[judges.main]\nadapter = '{adapter}'\n{UNKNOWN} = 1"))


@pytest.mark.parametrize("above", ["", CRITERION, f"{CRITERION}[[examples]]\n"], ids=["top", "criterion", "example"])
def test_every_key_of_a_rubric_is_in_the_manual(project, above):
    assert not undocumented(accepted(project, f"{JUDGE}{METRIC}rubric = 'r.toml'", f"{above}{UNKNOWN} = 1"))
