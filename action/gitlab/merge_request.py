"""The merge request behind a pipeline: whether it alters a gate, and whether it has the label."""

import os

from gates import LABEL, alters_a_gate
from job import Job
from web import Api, NotFoundError


def merge_request_number() -> str:
    """Empty in a branch's pipeline."""
    return os.environ.get("CI_MERGE_REQUEST_IID", "")


def merge_request_alters_a_gate(api: Api, job: Job) -> bool:
    def listing(commit: str, folder: str) -> dict[str, str]:
        try:
            return {entry["name"]: entry["id"] for entry in api.listed("/repository/tree", path=folder, ref=commit)}
        except NotFoundError:
            return {}

    if not merge_request_number():
        return False
    # A pipeline for the merged result has the branch's own commit in the first variable.
    head = os.environ.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or os.environ["CI_COMMIT_SHA"]
    return alters_a_gate(job, listing, os.environ["CI_MERGE_REQUEST_DIFF_BASE_SHA"], head)


def is_accepted(api: Api) -> bool:
    """The label follows a merge request to the push that merges it."""
    if merge_request_number():
        return LABEL in api.call("GET", f"/merge_requests/{merge_request_number()}")["labels"]
    if os.environ["CI_PIPELINE_SOURCE"] != "push":
        return False
    found = api.listed(f"/repository/commits/{os.environ['CI_COMMIT_SHA']}/merge_requests")
    return any(one["state"] == "merged" and LABEL in one["labels"] for one in found)
