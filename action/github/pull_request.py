"""The pull request behind a run: whether it alters a gate, and whether it has the label."""

import re
from typing import Any
from urllib.parse import quote

from gates import LABEL, alters_a_gate
from job import Job
from web import Api, NotFoundError

from .runner import event, github


def pull_request_alters_a_gate(api: Api, job: Job) -> bool:
    def listing(commit: str, folder: str) -> dict[str, str]:
        try:
            entries = api.call("GET", f"/contents/{quote(folder)}?ref={commit}")
        except NotFoundError:
            return {}
        return {entry["name"]: entry["sha"] for entry in entries} if isinstance(entries, list) else {}

    if github("event_name") != "pull_request":
        return False
    # The run's commit merges the pull request into its base, which is the first parent.
    base = api.call("GET", f"/git/commits/{github('sha')}")["parents"][0]["sha"]
    return alters_a_gate(job, listing, base, github("sha"))


def pull_requests(api: Api) -> list[Any]:
    """As they are now. A repeated run gets the first attempt's event, with the labels of that time."""
    match github("event_name"):
        case "pull_request":
            return [api.call("GET", f"/pulls/{event()['pull_request']['number']}")]
        case "merge_group":
            return [api.call("GET", f"/pulls/{number}") for number in re.findall(r"/pr-(\d+)-\w+$", github("ref"))]
        case "push":
            return [one for one in api.listed(f"/commits/{github('sha')}/pulls") if one["merged_at"]]
    return []


def is_accepted(api: Api) -> bool:
    """The label follows a pull request through the merge queue, to the push that merges it."""
    return any(label["name"] == LABEL for one in pull_requests(api) for label in one["labels"])
