"""Fetches the run folder of this workflow's latest green run on the default branch."""

from itertools import islice
from typing import Any
from urllib.parse import quote

from job import Job
from judging import is_green
from web import Api, NotFoundError

from .runner import BRANCH_EVENTS, github

# Each run that is searched costs a request, and a workflow's token has 1,000 an hour.
MOST_RUNS_SEARCHED = 50


def artifact_name(name: str, attempt: int) -> str:
    return name if attempt == 1 else f"{name}.attempt-{attempt}"


def green_runs(api: Api, repository: Any) -> list[Any]:
    """Newest first. GitHub lists them roughly so, and promises no order."""
    workflow = api.call("GET", f"/actions/runs/{github('run_id')}")["workflow_id"]
    path, branch = f"/actions/workflows/{workflow}/runs", repository["default_branch"]
    # `branch` also matches a pull request from a fork's branch of that name.
    own = (
        run
        for run in api.listed(path, "workflow_runs", branch=branch, status="success")
        if run["event"] in BRANCH_EVENTS and (run["head_repository"] or {}).get("id") == repository["id"]
    )
    return sorted(islice(own, MOST_RUNS_SEARCHED), key=lambda run: -run["run_number"])


def last_artifact(api: Api, run: Any, name: str) -> Any:
    """That of the last attempt that made one, or None."""
    kept = {one["name"]: one for one in api.listed(f"/actions/runs/{run['id']}/artifacts", "artifacts")}
    names = (artifact_name(name, attempt) for attempt in range(run["run_attempt"], 0, -1))
    return next((kept[one] for one in names if one in kept), None)


def is_on_branch(api: Api, commit: str, branch: str) -> bool:
    """The run of a tag that has the branch's name looks like one of the branch."""
    tip = api.call("GET", f"/branches/{quote(branch)}")["commit"]["sha"]
    try:
        return api.call("GET", f"/compare/{commit}...{tip}?per_page=1")["status"] in ("identical", "ahead")
    except NotFoundError:  # the two share no history
        return False


def fetch_baseline(api: Api, job: Job, name: str) -> str:
    """Says what was found. Without a baseline, Assize blocks the gates that need one."""
    repository = api.call("GET", "")
    branch = repository["default_branch"]
    for run in green_runs(api, repository):
        artifact = last_artifact(api, run, name)
        if artifact is None or not is_on_branch(api, run["head_sha"], branch):
            continue
        if artifact["expired"]:
            return f"There is no baseline: the artifact of {run['html_url']} has expired."
        folder = job.work / f"artifact-{artifact['id']}"
        api.unzip(f"/actions/artifacts/{artifact['id']}/zip", folder)
        if is_green(folder):
            folder.rename(job.baseline)
            return f"The baseline is {run['html_url']}"
    return f"There is no baseline: no recent green run of this workflow on {branch} has kept {name}."
