"""What a step reads from GitHub's runner, and what it tells it."""

import json
import os
import secrets
from pathlib import Path
from typing import Any, Literal

# The events whose code is the branch's own. Others, such as issue_comment and workflow_run, count as runs of the
# default branch while they may have checked out a pull request.
BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch")


def github(name: str) -> str:
    return os.environ[f"GITHUB_{name.upper()}"]


def event() -> Any:
    return json.loads(Path(github("event_path")).read_bytes())


def annotate(level: Literal["notice", "warning", "error"], message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=Assize::{escaped}", flush=True)


def set_outputs(**values: str | int | Path) -> None:
    """False is written as an empty text, the only one that an `if:` takes for false."""
    end = secrets.token_hex(16)
    with open(github("output"), "a", encoding="utf-8") as file:
        for name, value in values.items():
            file.write(f"{name.replace('_', '-')}<<{end}\n{'' if value is False else value}\n{end}\n")
