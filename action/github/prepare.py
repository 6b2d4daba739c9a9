"""Checks the inputs, and names the caches and artifacts for the later steps."""

import os
import re
import shlex
from pathlib import Path

from install import source_key
from job import PUBLIC, SetupError, split_options

from .baseline import artifact_name
from .runner import BRANCH_EVENTS, event, github, set_outputs
from .settings import Settings

# A pull request and a merge queue have caches of their own, which the default branch cannot read.
SAVING_EVENTS = (*BRANCH_EVENTS, "pull_request", "merge_group")


def text(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def matching(name: str, pattern: str, expected: str) -> str:
    if not re.fullmatch(pattern, text(name)):
        raise SetupError(f"The input `{name}` must be {expected}, not {text(name)!r}.")
    return text(name)


def flag(name: str) -> bool:
    return matching(name, "(?i)true|false|", "true or false").lower() == "true"


def words(name: str) -> list[str]:
    try:
        return shlex.split(text(name))
    except ValueError as error:
        raise SetupError(f"The input `{name}` cannot be read: {error}.") from error


def read_inputs() -> Settings:
    judging, deciding = split_options(words("arguments"))
    name = matching("name", "[A-Za-z0-9_-]{1,100}", "up to 100 letters, digits, - and _")
    shard = matching("shard", "([0-9]+/[0-9]+)?", "K/N, such as 2/4")
    # A name has no dot, so no folder's name is the start of another use's.
    part = f"shard-{shard.replace('/', '-of-')}" if shard else "whole"
    work = Path(os.environ["RUNNER_TEMP"], "assize", f"{name}.{part}")
    return Settings(
        name=name,
        work=work,
        store_folder=work / "store",
        run=work / "run",
        config=text("config"),
        judging_options=judging,
        deciding_options=deciding,
        new_baseline=flag("new-baseline"),
        shard=shard,
        merge=flag("merge"),
        comment=flag("comment"),
        wheel=text("wheel"),
        wheel_key="" if text("wheel") else source_key(),
    )


def refuse_misuse(settings: Settings) -> None:
    if github("event_name") == "pull_request_target":
        raise SetupError(
            "Use pull_request instead of pull_request_target. That event either judges the base branch in place of the "
            "change, or runs the commands in a fork's assize.toml with your secrets."
        )
    if not flag("public") and event().get("repository", {}).get("private") is False:
        raise SetupError(f"{PUBLIC} If they may be published, set the input `public: true`.")
    if settings.shard and settings.merge:
        raise SetupError("Give `shard` to the jobs that judge, and `merge` to the one job that decides.")
    if settings.merge and settings.judging_options:
        raise SetupError(f"`merge` judges nothing. Give {shlex.join(settings.judging_options)} to the shards.")
    if settings.new_baseline and not (
        github("event_name") == "workflow_dispatch"
        and github("ref") == f"refs/heads/{event()['repository']['default_branch']}"
    ):
        raise SetupError("`new-baseline` skips the comparison, so start that run by hand on the default branch.")
    if settings.work.exists():
        raise SetupError(f"This job has already used the name {settings.name}. Give each use its own `name`.")


def prepare() -> None:
    settings = read_inputs()
    refuse_misuse(settings)
    settings.work.mkdir(parents=True)
    attempt = int(github("run_attempt"))
    set_outputs(
        settings=settings.as_json(),
        artifact=settings.work.name if settings.shard else artifact_name(settings.name, attempt),
        decides=not settings.shard,
        may_save=github("event_name") in SAVING_EVENTS,
        wheel_key=settings.wheel_key,
        wheel_folder=settings.wheel_folder,
    )
    if settings.merge:
        set_outputs(shards_pattern=f"{settings.name}.shard-*", shards_folder=settings.shards)
    else:
        # A cache cannot be changed, so each run saves a new one and restores the latest.
        prefix = f"assize-store.{settings.work.name}."
        key = f"{prefix}{github('run_id')}.{attempt}"
        set_outputs(store_prefix=prefix, store_key=key, store_folder=settings.store_folder)
