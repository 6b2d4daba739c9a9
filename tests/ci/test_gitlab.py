"""The GitLab recipe's jobs, run as GitLab would run them."""

import json
import shutil
import subprocess

import pytest
import yaml
from actions_runner import write_files
from forges import TOKEN, Server, zipped
from gating import gate, release
from workspace import SOURCE

RECIPE = (SOURCE / "docs/recipes/gitlab-ci.yml").read_text()


class GitLab(Server):
    """A maintainer starts every pipeline, so all of them share the protected cache. None may set a variable."""

    def __init__(self, project, source):
        super().__init__(self.answer)
        self.project, self.source = project, source
        self.caches, self.green = {}, None
        for command in ("init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm Start", "tag v1"):
            subprocess.run(["git", *command.split()], cwd=source, check=True)

    def answer(self, method, path, query, headers, body):
        asked = (path, query, headers["Authorization"])
        if self.green and asked == ("/projects/1/jobs/artifacts/main/download", {"job": "assize"}, f"Bearer {TOKEN}"):
            return 200, zipped(self.green)
        return 404, {"message": "404 Not found"}

    def kept(self, patterns):
        root = self.project.root
        found = [path for pattern in patterns for path in root.glob(pattern)]
        files = [file for path in found for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()]
        return {str(file.relative_to(root)): file.read_bytes() for file in files}

    def pipeline(self, merge_request="", new_baseline=None):
        """Returns the job's exit status and the number of its calls."""
        header = next(yaml.safe_load_all(RECIPE))["spec"]["inputs"]["new_baseline"]
        text = RECIPE.replace("$[[ inputs.new_baseline ]]", json.dumps(new_baseline or header["default"]))
        jobs = list(yaml.safe_load_all(text))[1]
        rule = (
            '$CI_PIPELINE_SOURCE == "merge_request_event"'
            if merge_request
            else "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"
        )
        [job] = [jobs[one["extends"]] | one for one in jobs.values() if one.get("rules") == [{"if": rule}]]

        root = self.project.root
        for folder in (".assize", "assize-run", "assize-kept", "installed"):
            shutil.rmtree(root / folder, ignore_errors=True)
        key = job["cache"] and job["cache"]["key"].replace("$CI_MERGE_REQUEST_IID", merge_request)
        write_files(root, self.caches.get(key, {}) if key else {})
        env = {"CI_API_V4_URL": self.url, "CI_PROJECT_ID": "1", "CI_DEFAULT_BRANCH": "main", "BASELINE_TOKEN": TOKEN}
        env |= {"CI_MERGE_REQUEST_IID": merge_request, "ASSIZE_REPOSITORY": str(self.source), "ASSIZE_COMMIT": "v1"}
        env |= {"PIP_TARGET": str(root / "installed"), "PATH": "/usr/bin:/bin", "TMPDIR": str(self.source.parent)}
        synthetic = 'assize() { installed/bin/assize "$@" $([ "$1" = prune ] || echo --allow-synthetic); }'
        script = "\n".join([synthetic, *job["before_script"], *job["script"]])
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=root, env=self.project.env | env)
        if key:
            self.caches[key] = self.kept(job["cache"]["paths"])
        artifacts = self.kept(job["artifacts"]["paths"])
        if done.returncode == 0 and not merge_request:
            self.green = artifacts
        return done.returncode, json.loads(artifacts["assize-run/verdict.json"])["lanes"]["main"]["calls"]


@pytest.fixture
def gitlab(project, source):
    server = GitLab(project, source)
    yield server
    server.close()


def test_a_baseline_is_started_on_purpose_without_a_variable_and_then_holds(project, gitlab, source):
    project.configure(cases=release(55, 60))
    gate(project, "--max-drop", "0.05")
    assert gitlab.pipeline() == (3, 60)
    assert gitlab.pipeline(new_baseline=True) == (0, 60)
    assert gitlab.pipeline() == (0, 0)
    project.write("cases.jsonl", release(20, 60))
    assert gitlab.pipeline("5", new_baseline=True) == (1, 35)
    assert len((source.parent / "builds").read_text()) == 2


def test_a_new_baseline_that_fails_still_leaves_its_report(project, gitlab):
    project.configure(cases=release(10, 60))
    gate(project, "--threshold", "0.8")
    assert gitlab.pipeline(new_baseline=True) == (1, 60)


def test_a_merge_requests_scores_reach_only_itself(project, gitlab):
    project.configure(cases=release(60, 60))
    assert gitlab.pipeline() == (0, 60)
    project.write("cases.jsonl", release(60, 70))
    assert [gitlab.pipeline(number) for number in ("5", "5", "6")] == [(0, 10), (0, 0), (0, 10)]

    class EveryKey(dict):
        """A merge request can edit the recipe, and so choose its cache's key and paths."""

        def get(self, key, default):
            return {path: store for path in (".assize/evidence.db", "assize-kept/evidence.db")}

    store = gitlab.caches["assize-store-5"][".assize/evidence.db"]
    gitlab.caches = EveryKey()
    assert gitlab.pipeline() == (0, 10)
