"""Fetches the run folder of this workflow's latest green run on the default branch."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile

import api
from runner import BRANCH_EVENTS, annotate, github
from settings import Settings

# Each run that is searched costs a request, and a workflow's token has 1,000 an hour.
MOST_RUNS_SEARCHED = 50


def artifact_name(name: str, attempt: int) -> str:
    return name if attempt == 1 else f"{name}.attempt-{attempt}"


def green_runs(repository: Any) -> Iterator[Any]:
    """Newest first. The API's `branch` also matches a pull request from a fork's branch of that name."""
    workflow = api.call("GET", f"/actions/runs/{github('run_id')}")["workflow_id"]
    path = f"/actions/workflows/{workflow}/runs"
    for run in api.listed(path, "workflow_runs", branch=repository["default_branch"], status="success"):
        if run["event"] in BRANCH_EVENTS and (run["head_repository"] or {}).get("id") == repository["id"]:
            yield run


def last_artifact(run: Any, name: str) -> Any:
    """That of the last attempt that made one, or None."""
    kept = {one["name"]: one for one in api.listed(f"/actions/runs/{run['id']}/artifacts", "artifacts")}
    names = (artifact_name(name, attempt) for attempt in range(run["run_attempt"], 0, -1))
    return next((kept[one] for one in names if one in kept), None)


def is_on_branch(commit: str, branch: str) -> bool:
    """The run of a tag that has the branch's name looks like one of the branch."""
    tip = api.call("GET", f"/branches/{quote(branch)}")["commit"]["sha"]
    return api.call("GET", f"/compare/{commit}...{tip}?per_page=1")["status"] in ("identical", "ahead")


def unpack_if_green(artifact: Any, settings: Settings) -> bool:
    """With continue-on-error, a green workflow can hold a red verdict."""
    file = settings.work / "baseline.zip"
    api.download(f"/actions/artifacts/{artifact['id']}/zip", file)
    with ZipFile(file) as archive:
        if "verdict.json" not in archive.namelist():
            return False
        if json.loads(archive.read("verdict.json"))["verdict"] not in ("pass", "informational"):
            return False
        archive.extractall(settings.work / "unpacked")
    (settings.work / "unpacked").rename(settings.baseline)
    return True


def search(settings: Settings) -> str:
    """Says what was found."""
    repository = api.call("GET", "")
    branch = repository["default_branch"]
    for run in islice(green_runs(repository), MOST_RUNS_SEARCHED):
        artifact = last_artifact(run, settings.name)
        if artifact is None or not is_on_branch(run["head_sha"], branch):
            continue
        if artifact["expired"]:
            return f"There is no baseline: the artifact of {run['html_url']} has expired."
        if unpack_if_green(artifact, settings):
            return f"The baseline is {run['html_url']}"
    return f"There is no baseline: no recent green run of this workflow on {branch} has kept {settings.name}."


def fetch_baseline(settings: Settings) -> None:
    """Goes on without one: Assize then blocks exactly the gates that need it."""
    try:
        print(search(settings))
    except (api.ApiError, BadZipFile) as error:
        annotate("warning", f"No baseline was fetched. The token needs `actions: read` and `contents: read`. {error}")
