"""The GitLab recipe's jobs, run as GitLab would run them."""

import itertools
import json
import subprocess

import pytest
import yaml
from actions_runner import write_files
from forges import TOKEN, Server, listing, page_of, records_in, zipped
from gating import approve, gate, release
from workspace import SOURCE

RECIPE = (SOURCE / "docs/recipes/gitlab-ci.yml").read_text()


def git(folder, *commands):
    for command in commands:
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *command.split()], cwd=folder, check=True
        )


class GitLab(Server):
    """A maintainer starts every pipeline, so all of them share the protected cache. None may set a variable."""

    def __init__(self, project, source):
        super().__init__(self.answer)
        self.project, self.source = project, source
        self.caches, self.ids = {}, itertools.count(1)
        self.jobs = []  # newest first, each standing for its pipeline too
        self.merge_request = {"state": "opened", "labels": []}
        self.base_records = None  # those of the merge request's base, where they differ from the project's
        git(source, "init -q", "add .", "commit -qm Start", "tag v1")
        git(project.root, "init -q")

    def answer(self, method, path, query, headers, body):
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 404, {"message": "404 Project Not Found"}
        jobs = {str(job["id"]): job | {"files": None, "artifacts_file": bool(job["files"])} for job in self.jobs}
        match path.removeprefix("/projects/1/").split("/"):
            case ["pipelines"]:
                return 200, page_of(list(jobs.values()), query)
            case ["pipelines", number, "jobs"]:
                return 200, [jobs[number]]
            case ["jobs", number, "artifacts"]:
                return 200, zipped(next(job["files"] for job in self.jobs if job["id"] == int(number)))
            case ["repository", "tree"]:
                is_base = query["ref"] == "base" and self.base_records is not None
                return listing(self.base_records if is_base else records_in(self.project), query["path"], "id")
            case ["merge_requests", _]:
                return 200, self.merge_request
            case ["repository", "commits", "head", "merge_requests"]:
                return 200, [self.merge_request]
        return 404, {"message": "404 Not found"}

    def add_job(self, files, **about):
        job = {"name": "assize", "ref": "main", "source": "push", "tag": False, "status": "success", "web_url": ""}
        self.jobs.insert(0, job | about | {"id": next(self.ids), "files": files})

    def kept(self, patterns):
        root = self.project.root
        found = [path for pattern in patterns for path in root.glob(pattern)]
        files = [file for path in found for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()]
        return {str(file.relative_to(root)): file.read_bytes() for file in files}

    def pipeline(self, merge_request="", new_baseline=None, arguments="", **variables):
        """Returns the job's exit status and the number of its calls, if it made a run folder."""
        header = next(yaml.safe_load_all(RECIPE))["spec"]["inputs"]["new_baseline"]
        text = RECIPE.replace("$[[ inputs.new_baseline ]]", json.dumps(new_baseline or header["default"]))
        jobs = list(yaml.safe_load_all(text))[1]
        rule = (
            '$CI_PIPELINE_SOURCE == "merge_request_event"'
            if merge_request
            else "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"
        )
        [name] = [name for name, one in jobs.items() if one.get("rules") == [{"if": rule}]]
        job = jobs[jobs[name]["extends"]] | jobs[name]

        root = self.project.root
        subprocess.run(["git", "clean", "-qfdx", "assize-run", "assize-kept"], cwd=root, check=True)
        key = job["cache"] and job["cache"]["key"].replace("$CI_MERGE_REQUEST_IID", merge_request)
        write_files(root, self.caches.get(key, {}) if key else {})
        source = "merge_request_event" if merge_request else "push"
        env = {"API_V4_URL": self.url, "PROJECT_ID": "1", "PROJECT_VISIBILITY": "private", "DEFAULT_BRANCH": "main"}
        env |= {"JOB_NAME": name, "PIPELINE_SOURCE": source, "COMMIT_SHA": "head"}
        if merge_request:  # from a fork
            env |= {"MERGE_REQUEST_IID": merge_request, "MERGE_REQUEST_DIFF_BASE_SHA": "base"}
            env |= {"PROJECT_ID": "2", "MERGE_REQUEST_PROJECT_ID": "1"}
        env = {f"CI_{name}": value for name, value in env.items()}
        env |= {"BASELINE_TOKEN": TOKEN, "ASSIZE_REPOSITORY": str(self.source), "ASSIZE_COMMIT": "v1"}
        env |= {"PATH": "/usr/bin:/bin", "TMPDIR": str(self.source.parent)} | variables
        script = "\n".join(job["script"]) + f" --allow-synthetic {arguments}"
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=root, env=self.project.env | env)
        if key:
            self.caches[key] = self.kept(job["cache"]["paths"])
        artifacts = self.kept(job["artifacts"]["paths"])
        self.add_job(artifacts, name=name, source=source, status="failed" if done.returncode else "success")
        verdict = artifacts.get("assize-run/verdict.json")
        return done.returncode, verdict and json.loads(verdict)["lanes"]["main"]["calls"]


@pytest.fixture
def gitlab(project, source):
    server = GitLab(project, source)
    yield server
    server.close()


def test_a_baseline_is_started_on_purpose_without_a_variable_and_then_holds(project, gitlab, source):
    project.configure(cases=release(55, 60))
    gate(project, "--max-drop", "0.05")
    assert gitlab.pipeline() == (3, 60)
    assert gitlab.pipeline(new_baseline=True) == (0, 0)  # the red job's replies
    project.write("cases.jsonl", release(20, 60))
    assert gitlab.pipeline("5", new_baseline=True) == (1, 35)
    assert len((source.parent / "builds").read_text()) == 1


def test_no_other_job_can_lower_the_baseline(project, gitlab):
    project.configure(cases=release(20, 60))
    gate(project, "--max-drop", "0.05")
    gitlab.pipeline()
    gitlab.pipeline(new_baseline=True)
    low, red = (job["files"] for job in gitlab.jobs)
    project.write("cases.jsonl", release(55, 60))
    assert gitlab.pipeline() == (0, 35)
    for about in ({"tag": True}, {"ref": "topic"}, {"source": "webide"}, {"name": "other"}, {"status": "failed"}):
        gitlab.add_job(low, **about)
    gitlab.add_job(red)  # its status was ignored
    project.write("cases.jsonl", release(20, 60))
    assert gitlab.pipeline("5")[0] == 1
    gitlab.add_job({})  # expired
    assert gitlab.pipeline("5")[0] == 3


def test_a_label_accepts_a_changed_gate_and_follows_it_to_the_default_branch(project, gitlab):
    project.configure(cases=release(55, 60))
    gate(project, "--threshold", "0.9")
    gitlab.base_records = records_in(project)
    approve(project, "--max-drop", "0.05")
    assert gitlab.pipeline("5") == (2, None)
    gitlab.merge_request["labels"] = ["assize-accept"]
    assert gitlab.pipeline("5") == (0, 60)
    assert gitlab.pipeline() == (3, 60)
    gitlab.merge_request["state"] = "merged"
    assert gitlab.pipeline() == (0, 0)


def test_a_job_needs_its_token_and_a_public_projects_consent_and_its_judge_gets_no_token(project, gitlab):
    project.write("judge.sh", """cat >/dev/null; env >seen; echo '{"rationale": "Sound", "score": 1}'\n""")
    project.configure({"adapter": "command", "command": ["sh", "judge.sh"]}, cases=release(1, 1))
    assert gitlab.pipeline(BASELINE_TOKEN="") == gitlab.pipeline(CI_PROJECT_VISIBILITY="public") == (2, None)
    assert gitlab.pipeline(arguments="--public", CI_PROJECT_VISIBILITY="public") == (0, 1)
    seen = (project.root / "seen").read_text()
    assert "CI_JOB_NAME" in seen and TOKEN not in seen


def test_a_merge_requests_scores_reach_only_itself(project, gitlab):
    project.configure(cases=release(60, 60))
    assert gitlab.pipeline() == (0, 60)
    project.write("cases.jsonl", release(60, 70))
    assert [gitlab.pipeline(number) for number in ("5", "5", "6")] == [(0, 10), (0, 0), (0, 10)]

    store = gitlab.caches["$CI_JOB_NAME_SLUG-5"]

    class EveryKey(dict):
        """A merge request can edit the recipe, and so choose its cache's key."""

        def get(self, key, default):
            return store

    gitlab.caches = EveryKey()
    assert gitlab.pipeline() == (0, 10)


def test_a_store_that_a_merge_request_commits_is_not_read(project, gitlab):
    project.configure(cases=release(60, 60))
    project.run("--store", project.write("assize-kept/store/evidence.db", ""))
    git(project.root, "add assize-kept")
    assert gitlab.pipeline("5") == (0, 60)
