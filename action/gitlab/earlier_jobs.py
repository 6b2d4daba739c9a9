"""What the default branch's earlier jobs kept. Only artifacts are read: a merge request can write any cache."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from job import Job
from judging import is_green
from web import Api

RUN_FOLDER = "assize-run"
KEPT_FOLDER = "assize-kept"  # the store and the wheel
MOST_PIPELINES_SEARCHED = 100
# The pipelines whose code is the branch's own.
BRANCH_SOURCES = ("push", "web", "schedule", "api", "trigger", "pipeline")


def finished_jobs(api: Api) -> Iterator[Any]:
    """Newest first. `ref` also matches a tag of that name, and a merge request from a branch of that name."""
    branch, name = os.environ["CI_DEFAULT_BRANCH"], os.environ["CI_JOB_NAME"].removesuffix("-merge-request")
    pipelines = api.listed("/pipelines", ref=branch, order_by="id", sort="desc")
    own = (one for one in pipelines if one["ref"] == branch and one["source"] in BRANCH_SOURCES)
    for pipeline in islice(own, MOST_PIPELINES_SEARCHED):
        jobs = api.listed(f"/pipelines/{pipeline['id']}/jobs", include_retried="true")
        for one in sorted(jobs, key=lambda one: -one["id"]):
            if one["name"] == name and not one["tag"] and one["status"] in ("success", "failed"):
                yield one


def fetch_earlier(api: Api, job: Job, wants_baseline: bool) -> Path | None:
    """Gives the last job's kept folder, even if that job was red. The baseline is the last green job's."""
    kept = None
    for earlier in finished_jobs(api):
        folder, succeeded = job.work / f"job-{earlier['id']}", earlier["status"] == "success"
        if earlier.get("artifacts_file") and (not kept or succeeded):
            api.unzip(f"/jobs/{earlier['id']}/artifacts", folder)
        if not kept and (folder / job.store_folder).is_dir():
            kept = folder / KEPT_FOLDER
        if wants_baseline and succeeded and is_green(folder / RUN_FOLDER):
            (folder / RUN_FOLDER).rename(job.baseline)
            print(f"The baseline is {earlier['web_url']}", flush=True)
            break
        has_expired = succeeded and not folder.exists()
        if has_expired or ((kept or succeeded) and not wants_baseline):
            break
    return kept
