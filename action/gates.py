"""What the project's gates need, and whether a change to the repository alters them."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from job import Job

LABEL = "assize-accept"
ALTERED = (
    "This change edits or removes a record in `calibration/`, so it would be judged by its own terms. "
    f"When a reviewer agrees with that, add the label `{LABEL}` and run the job again."
)

# For a commit and a folder of the repository: the hash of each file in it, by name.
Listing = Callable[[str, str], dict[str, str]]


def records_folder(job: Job) -> Path:
    return Path(os.path.abspath(job.config)).parent / "calibration"


def needs_baseline(job: Job) -> bool:
    """Only saves a download: if this says no wrongly, Assize blocks the gate."""
    if job.new_baseline:
        return False
    for file in records_folder(job).glob("*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):  # no record, or one without an approval
            record = json.loads(file.read_bytes())
            if record["approval"]["terms"]["max_drop"] is not None and not record["retirement"]:
                return True
    return False


def alters_a_gate(job: Job, listing: Listing, before: str, after: str) -> bool:
    """An edit to a rubric, a judge or a metric blocks its gate until the record changes too. A new record only adds."""
    folder = records_folder(job)
    checkout = next((parent for parent in folder.parents if (parent / ".git").exists()), Path.cwd())
    if not folder.is_relative_to(checkout):
        return False
    old, new = (listing(commit, folder.relative_to(checkout).as_posix()) for commit in (before, after))
    return any(name.endswith(".json") and new.get(name) != blob for name, blob in old.items())
