"""Runs action.yml as GitHub's runner does: its `run` steps for real, and GitHub's own actions by stand-ins."""

import fnmatch
import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from forges import TOKEN, files_in
from workspace import SOURCE

ACTION = yaml.safe_load((SOURCE / "action.yml").read_text())


def evaluate(expression, context):
    """The expressions that the action uses, of which none has an operator inside a string."""
    python = re.sub(r"!(?!=)", " not ", expression).replace("&&", " and ").replace("||", " or ").strip()
    python = re.sub(r"\b[a-z]+(\.[\w-]+)+", lambda name: repr(context.get(name[0], "")), python)
    return eval(python, {"always": lambda: True, "cancelled": lambda: context.get("cancelled", False)})


def as_text(value):
    return json.dumps(value) if isinstance(value, bool) else str(value)


def expand(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: as_text(evaluate(found[1], context)), as_text(text))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@dataclass
class Use:
    """What one use of the action came to."""

    failed: list = field(default_factory=list)  # the ids or names of the steps
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)

    @property
    def result(self):
        """The verdict and the exit status, which must agree with the step's colour."""
        assert self.failed == ([] if self.outputs["exit-status"] == "0" else ["judge"]), self.log
        return self.outputs["verdict"], int(self.outputs["exit-status"])

    @property
    def verdict(self):
        return json.loads(Path(self.outputs["folder"], "verdict.json").read_text())


class Job:
    """One job of a workflow's run, on a new machine. `installed` is a package folder that saves running pip."""

    def __init__(self, github, project, run, source=SOURCE, installed=None, **defaults):
        self.installed = installed
        self.github, self.project, self.run, self.defaults = github, project, run, defaults
        self.temp = project.root.parent / f"{project.root.name}-runner"
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        repository = {"default_branch": "trunk", "private": github.private}
        event = {} if run["event"] == "schedule" else {"repository": repository}
        if run["event"].startswith("pull_request"):
            event["pull_request"] = {"number": 7, "head": {"sha": run["head_sha"]}}
        (self.temp / "event.json").write_text(json.dumps(event))
        refs = {"pull_request": "refs/pull/7/merge", "merge_group": "refs/heads/gh-readonly-queue/trunk/pr-7-c0ffee"}
        self.ref = refs.get(run["event"], f"refs/heads/{run['head_branch']}")
        variables = {name: run[name] for name in ("run_number", "run_attempt")}
        variables |= {"run_id": run["id"], "sha": "f" * 40, "ref": self.ref, "repository": "acme/app"}
        variables |= {"event_name": run["event"], "event_path": self.temp / "event.json", "action_path": source}
        variables |= {"api_url": github.url, "graphql_url": f"{github.url}/graphql", "server_url": github.url}
        variables["workflow_ref"] = f"acme/app/.github/workflows/{run['workflow_id']}.yml@{self.ref}"
        self.env = {f"GITHUB_{name.upper()}": str(value) for name, value in variables.items()}
        self.env = project.env | self.env | {"RUNNER_TEMP": str(self.temp), "PATH": "/usr/bin:/bin"}

    def use(self, **inputs):
        given = {name.replace("_", "-"): value for name, value in (self.defaults | inputs).items()}
        assert set(given) <= set(ACTION["inputs"])
        context = {}
        for name, about in ACTION["inputs"].items():
            context[f"inputs.{name}"] = as_text(given.get(name, expand(about["default"], {"github.token": TOKEN})))
        use = Use()
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "True").removeprefix("${{").removesuffix("}}")
            if (use.failed and "()" not in condition) or not evaluate(condition, context):
                continue
            values = {name: expand(value, context) for name, value in step.get("env", step.get("with")).items()}
            if step.get("id") == "install" and self.installed and "wheel" not in inputs:
                [work] = [one for one in self.temp.glob("assize/*") if not (one / "package").exists()]
                (work / "package").symlink_to(self.installed)
                continue
            if "run" in step:
                passed, outputs = self.run_script(step["run"], values, use)
            else:
                stand_in = getattr(self, re.sub(r"\W", "_", step["uses"].removeprefix("actions/").split("@")[0]))
                passed, outputs = stand_in(values) or (True, {})
            context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
            context["cancelled"] = context.get("steps.judge.outputs.exit-status") == "130"
            if not passed and not step.get("continue-on-error"):
                use.failed.append(step.get("id", step["name"]))
        assert "Traceback" not in use.log, use.log
        use.outputs = {name: expand(about["value"], context) for name, about in ACTION["outputs"].items()}
        self.run["conclusion"] = "failure" if use.failed else "success"
        return use

    def run_script(self, script, env, use):
        with tempfile.NamedTemporaryFile("r") as output, tempfile.NamedTemporaryFile("r") as summary:
            env = self.env | env | {"GITHUB_OUTPUT": output.name, "GITHUB_STEP_SUMMARY": summary.name}
            command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
            # A suite that was started in the background has SIGINT ignored, and a runner's steps do not.
            command = ["env", "--default-signal=INT", *command]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            self.step = subprocess.Popen(command, cwd=self.project.root, env=env, **pipes)
            use.log += self.step.communicate()[0]
            use.summary += summary.read()
            found = re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", output.read())
        return self.step.returncode == 0, {name: value for name, _, value in found}

    def cache_save(self, inputs):
        self.github.caches.append((self.ref, inputs["key"], inputs["path"], files_in(Path(inputs["path"]))))

    def cache_restore(self, inputs):
        """The run's own ref comes before the default branch. The path is part of a cache's version."""
        for wanted in (self.ref, "refs/heads/trunk"):
            for ref, key, path, files in reversed(self.github.caches):
                if (ref, path) == (wanted, inputs["path"]) and key.startswith(
                    inputs.get("restore-keys", inputs["key"])
                ):
                    return write_files(Path(path), files)

    def own_artifacts(self, pattern):
        mine = [one for one in self.github.artifacts if one["run"] == self.run["id"]]
        return [one for one in mine if fnmatch.fnmatchcase(one["name"], pattern)]

    def upload_artifact(self, inputs):
        for earlier in self.own_artifacts(inputs["name"]):
            if inputs["overwrite"] != "true":
                return False, {}
            self.github.artifacts.remove(earlier)
        artifact = self.github.add_artifact(self.run, inputs["name"], files_in(Path(inputs["path"])))
        return True, {"artifact-url": f"{self.github.url}/artifacts/{artifact['id']}"}

    def download_artifact(self, inputs):
        """A lone artifact gets no folder of its own."""
        found = self.own_artifacts(inputs["pattern"])
        for artifact in found:
            write_files(Path(inputs["path"], artifact["name"] if len(found) > 1 else ""), artifact["zip"])
