"""actionlint, with shellcheck, accepts the recipes and the action."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from actions_runner import ACTION
from workspace import SOURCE

# The last release that Debian 12's Go can build. Go checks the module against its checksum database.
VERSION = "v1.7.7"
RECIPES = SOURCE / "docs/recipes"


@pytest.fixture(scope="module")
def actionlint():
    folder = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / f"assize/actionlint-{VERSION}"
    if not (folder / "actionlint").exists():
        module = f"github.com/rhysd/actionlint/cmd/actionlint@{VERSION}"
        subprocess.run(["go", "install", module], env=os.environ | {"GOBIN": str(folder)}, cwd="/", check=True)
    return folder / "actionlint"


@pytest.fixture
def lint(actionlint, project):
    """The kinds of fault in a workflow of a repository that holds the action, where its inputs can be checked."""
    (project.root / ".git").mkdir()
    shutil.copy(SOURCE / "action.yml", project.root)

    def faults(workflow):
        project.write(".github/workflows/assize.yml", workflow.replace("OWNER/assize@COMMIT", "./"))
        command = [actionlint, "-format", "{{range .}}{{.Kind}} {{.Message}}\\n{{end}}"]
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
        print(done.stdout)
        assert done.returncode in (0, 1), done.stderr
        return [line.split()[0] for line in done.stdout.splitlines()]

    return faults


def as_workflow(*more_steps):
    """actionlint does not read an action's steps, so they become those of a reusable workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: about["value"] for name, about in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-24.04", "outputs": outputs, "steps": [*ACTION["runs"]["steps"], *more_steps]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}, width=999)


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("github-*.yml")), ids=lambda path: path.name)
def test_a_recipe_uses_the_action_rightly(lint, recipe):
    assert lint(recipe.read_text()) == []
    assert lint(recipe.read_text().replace("new-baseline:", "new-basline:")) == ["action"]


def test_the_actions_steps_are_sound(lint):
    assert lint(as_workflow()) == []
    assert lint(as_workflow({"run": "ls $HOME", "if": "inputs.unknown"})) == ["expression", "shellcheck"]


def test_no_script_of_the_action_has_an_expression():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts and "${{" not in "".join(scripts)


def test_the_recipes_scripts_are_sound(tmp_path):
    job = list(yaml.safe_load_all((RECIPES / "gitlab-ci.yml").read_text()))[1][".assize"]
    script = "\n".join(["#!/bin/sh", *job["script"]])
    (tmp_path / "gitlab.sh").write_text(script.replace("$[[ inputs.new_baseline ]]", "$INPUT"))
    assert subprocess.run(["shellcheck", tmp_path / "gitlab.sh", *RECIPES.glob("*.sh")]).returncode == 0
