"""`assize init`, and the ready-made rubrics that it starts from."""

import os
import re
import subprocess

import pytest
from workspace import SOURCE

RUBRICS = sorted(path.stem for path in (SOURCE / "rubrics").glob("*.toml"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("rubric", RUBRICS)
def test_each_rubric_starts_a_project_that_runs(project, rubric):
    files = project.assize("init", "--rubric", rubric, "--json").json["files"]
    assert files == ["assize.toml", f"rubrics/{rubric}.toml", "cases.jsonl", ".gitignore"]
    assert (project.root / files[1]).read_bytes() == (SOURCE / files[1]).read_bytes()

    run = project.run()
    assert (run.json["verdict"], run.json["synthetic"]) == ("informational", True)
    metric = run.json["metrics"][rubric]
    assert metric["scored"] == metric["cases"] == 3
    assert 0 < metric["judge_pass_rate"] < 1
    assert all(("winner" in row) == rubric.startswith("pairwise") for row in run.rows)
    assert not any("possible_prompt_injection" in row["warnings"] for row in run.rows)


@pytest.mark.parametrize("template", ["rag", "agent", "chat"])
def test_each_template_is_a_suite_that_runs_and_whose_check_gates(project, template):
    project.assize("init", "--template", template)
    run = project.run()
    metrics = run.json["metrics"].values()
    assert all(metric["scored"] == metric["cases"] > 0 and metric["slices"] for metric in metrics)
    assert {bool(row["judge"]) for row in run.rows} == {True, False}
    assert any("parts" in row for row in run.rows)
    assert not any(row["warnings"] for row in run.rows)

    # The first command that its comments suggest. One of the example cases fails that check.
    command = re.search(r"#   assize (approve .*)", (project.root / "assize.toml").read_text())[1]
    project.assize(*command.split())
    project.run(code=1)


@pytest.mark.parametrize("options", [["rga"], ["rag", "--rubric", "tone"], ["rag", "--data", "cases.jsonl"]])
def test_a_template_that_cannot_be_written_leaves_nothing(project, options):
    project.assize("init", "--template", *options, code=2)
    assert not contents(project.root)


def test_the_manual_lists_every_rubric():
    section = (SOURCE / "docs/metrics.md").read_text().split("### Ready-made rubrics")[1].split("\n#")[0]
    assert sorted(re.findall(r"^\| `(\w+)` \|", section, re.M)) == RUBRICS


def test_the_executable_and_the_fake_judge_are_enough(project):
    for plugin in project.private_installation().iterdir():
        if plugin.name != "assize-fake.so":
            plugin.unlink()
    project.assize("init")
    assert project.run().json["metrics"]["faithfulness"]["scored"] == 3


@pytest.mark.parametrize("arguments", [[], ["new/it's $HERE"], ["--", "-odd"], ["evals", "--config", "bot.toml"]])
def test_the_next_command_works_as_printed(project, arguments):
    command = project.assize("init", *arguments).out.partition("Next: ")[2]
    env = project.env | {"PATH": f"{project.program.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-c", command], cwd=project.root, env=env, capture_output=True, text=True, check=True)
    assert "faithfulness" in done.stdout


@pytest.mark.parametrize("name", ["assize.toml", "cases.jsonl", "rubrics/faithfulness.toml"])
def test_nothing_is_overwritten_or_half_written(project, name):
    mine = project.write(name, "mine")
    assert name in project.assize("init", code=2).err
    assert contents(project.root) == {mine: b"mine"}

    mine.unlink()
    mine.symlink_to(project.root / "elsewhere")
    project.assize("init", code=2)
    assert mine.is_symlink()
    assert contents(project.root) == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b".assize/\n"),
        (b"*.log", b"*.log\n.assize/\n"),
        (b"caf\xe9\r\n", b"caf\xe9\r\n.assize/\r\n"),
        (b"# .assize/\n", b"# .assize/\n.assize/\n"),
        (b"/.assize\r\n*.log", b"/.assize\r\n*.log"),
    ],
)
def test_gitignore_keeps_what_it_had(project, before, after):
    shared = project.write("shared-ignore", before)
    (project.root / ".gitignore").symlink_to(shared)
    project.assize("init")
    assert shared.read_bytes() == after


def test_mistakes_are_named_and_leave_nothing(project):
    assert "Did you mean faithfulness?" in project.assize("init", "--rubric", "faithfullness", code=2).err
    blocker = project.write("evals", "a file")
    assert "evals" in project.assize("init", "evals", code=2).err
    assert list(contents(project.root)) == [blocker]
