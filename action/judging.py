"""Runs Assize, and starts a new baseline where a person has asked for one."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from gates import LABEL
from job import Job, SetupError

RED_VERDICTS = (1, 3)
INTERRUPTED = 130
GREEN = ("pass", "informational")

RENEWED = "This run starts a new baseline, so `--max-drop` compared it with itself."
LACKS_BASELINE = (
    "A gate has no baseline that fits. To start one, get every other gate green, add the label "
    f"`{LABEL}` to the change and run the job again. Or run the default branch by hand with `new_baseline`."
)


class Result(NamedTuple):
    status: int
    verdict: str = ""
    note: str = ""  # Markdown, with no text of the user's


def assize(job: Job, command: str, *arguments: str | Path) -> int:
    # A judge that is written in Python can then import the package, whichever interpreter runs it.
    modules = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(job.package)]))
    words = [job.package / "bin/assize", command, "--config", job.config, *arguments]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, env=os.environ | {"PYTHONPATH": modules}) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # GitHub signals only this process when a job is cancelled
            process.terminate()
            process.wait()
            return INTERRUPTED


def is_sealed(folder: Path) -> bool:
    return (folder / "run.json").exists()


def verdict_in(folder: Path) -> Any:
    return json.loads((folder / "verdict.json").read_bytes())


def is_green(folder: Path) -> bool:
    """A job can be green with a red verdict, if its status is ignored."""
    return is_sealed(folder) and verdict_in(folder)["verdict"] in GREEN


def gather(job: Job) -> int:
    """Writes the run folder, from the shards or from the judges."""
    baseline = ["--baseline", str(job.baseline)] if job.baseline.exists() else []
    options = [*job.deciding_options, *baseline, "--out", str(job.run)]
    if job.merge:
        # download-artifact gives each shard a folder only when there are several.
        shards = sorted(seal.parent for seal in job.shards.rglob("run.json"))
        if not shards:
            raise SetupError("No job has kept a shard under this `name`. See the logs of the shards' jobs.")
        return assize(job, "verdict", *shards, *options)
    job.store_folder.mkdir(parents=True, exist_ok=True)
    shard = ["--shard", job.shard] if job.shard else []
    return assize(job, "run", *job.judging_options, *shard, "--store", job.store, *options)


def lacks_baseline(metric: Any) -> bool:
    """There is none, it cannot be compared, or it has cases that are gone and could hide a drop."""
    if not {"baseline_missing", "baseline_not_comparable"}.isdisjoint(metric["reasons"]):
        return True
    compared = (metric["gate"] or {}).get("baseline")
    if not compared or metric["verdict"] != "blocked" or "regression" in metric["reasons"]:
        return False
    return bool(compared["removed"] and compared["lower"] < -metric["gate"]["max_drop"])


def compare_with_itself(job: Job) -> int:
    first = shutil.move(job.run, job.work / "first")
    return assize(job, "verdict", first, *job.deciding_options, "--baseline", first, "--out", job.run)


def decide(job: Job, accepted: bool) -> tuple[int, str]:
    """The exit status, and a note."""
    status = gather(job)
    if status not in RED_VERDICTS or not is_sealed(job.run):
        return status, ""
    metrics = verdict_in(job.run)["metrics"].values()
    if job.shard:  # Assize takes 1/1 for a whole run, and decides
        return 0 if any(metric["scored"] for metric in metrics) else status, ""
    if not any(map(lacks_baseline, metrics)):
        return status, ""
    # A new baseline is new for every gate, so a label must not lift another gate's regression with it.
    others_are_green = all(metric["verdict"] in GREEN or lacks_baseline(metric) for metric in metrics)
    if job.new_baseline or (accepted and others_are_green):
        return compare_with_itself(job), RENEWED
    return status, LACKS_BASELINE


def judge(job: Job, accepted: bool) -> Result:
    """`accepted` says that the change has the label."""
    status, note = decide(job, accepted)
    if not is_sealed(job.run):
        if status == 0:
            raise SetupError("Assize exited with 0 and wrote no run folder. Check the arguments, and the wheel.")
        return Result(status)
    if job.store.exists():
        assize(job, "prune", "--keep-days", "14", "--store", job.store)
    return Result(status, "" if job.shard else verdict_in(job.run)["verdict"], note)
