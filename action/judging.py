"""Runs Assize, and ends the step with its exit status."""

import json
import os
import subprocess
import sys
from pathlib import Path

from runner import SetupError, annotate, set_outputs
from settings import Settings

INTERRUPTED = 130


def assize(settings: Settings, command: str, *arguments: str | Path) -> int:
    # A judge that is written in Python can then import the package, whichever interpreter runs it.
    modules = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(settings.package)]))
    words = [settings.package / "bin/assize", command, "--config", settings.config, *arguments]
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, env=os.environ | {"PYTHONPATH": modules}) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the runner signals only this process when a job is cancelled
            process.terminate()
            process.wait()
            return INTERRUPTED


def is_sealed(folder: Path) -> bool:
    return (folder / "run.json").exists()


def gather(settings: Settings, out: Path, *baseline: str | Path) -> int:
    """Writes a run folder, from the shards or from the judges."""
    options = [*settings.deciding_options, *baseline, "--out", out]
    if settings.merge:
        # download-artifact gives each shard a folder only when there are several.
        shards = sorted(seal.parent for seal in settings.shards.rglob("run.json"))
        if not shards:
            raise SetupError(f"No job has kept a shard named {settings.name}. See the logs of the shards' jobs.")
        return assize(settings, "verdict", *shards, *options)
    shard = ["--shard", settings.shard] if settings.shard else []
    return assize(settings, "run", *settings.judging_options, *shard, "--store", settings.store, *options)


def decide(settings: Settings) -> int:
    if settings.new_baseline and not settings.shard:
        first = settings.work / "first"
        status = gather(settings, first)
        if status == INTERRUPTED or not is_sealed(first):
            return status
        options = [*settings.deciding_options, "--baseline", str(first), "--out", str(settings.run)]
        return assize(settings, "verdict", first, *options)
    if settings.baseline.exists():
        return gather(settings, settings.run, "--baseline", settings.baseline)
    return gather(settings, settings.run)


def read_verdict(folder: Path) -> tuple[str, bool]:
    """The verdict, and whether a new baseline would lift a block."""
    verdict = json.loads((folder / "verdict.json").read_bytes())
    reasons = {reason for metric in verdict["metrics"].values() for reason in metric["reasons"]}
    return verdict["verdict"], not reasons.isdisjoint({"baseline_missing", "baseline_not_comparable"})


def judge(settings: Settings) -> None:
    settings.store.parent.mkdir(exist_ok=True)
    status = decide(settings)
    set_outputs(exit_status=status, stored=settings.store.exists(), folder=is_sealed(settings.run) and settings.run)
    if is_sealed(settings.run) and not settings.shard:
        verdict, lacks_baseline = read_verdict(settings.run)
        set_outputs(verdict=verdict)
        if lacks_baseline:
            annotate("error", "To start a baseline, run this workflow by hand on the default branch with new-baseline.")
    elif status == 0 and not is_sealed(settings.run):
        raise SetupError("Assize exited with 0 and wrote no run folder. Check the inputs `arguments` and `wheel`.")
    if is_sealed(settings.run) and settings.store.exists():
        assize(settings, "prune", "--keep-days", "14", "--store", settings.store)
    sys.exit(status)
