"""Shows summary.md on the job's page and on the pull request. Nothing here changes the verdict."""

import os
from pathlib import Path

from judging import is_sealed
from web import ApiError

from .api import repository_api
from .comment import MOST_COMMENT_BYTES, keep_comment
from .runner import annotate, event, github
from .settings import Settings

MOST_SUMMARY_BYTES = 1024 * 1024
NO_VERDICT = "## Assize: ⛔ no verdict\n\nThe run stopped before it decided. Its log gives the cause.\n"
CUT = "\n\nThis summary is cut short. The report has the rest.\n"


def fitted(text: str, most_bytes: int) -> str:
    """Cuts between lines: in half a code span, a judge's words would become markup and mentions."""
    if len(text.encode()) <= most_bytes:
        return text
    close = "\n\n</details>"
    kept = text.encode()[: most_bytes - len(close + CUT)].rpartition(b"\n")[0].decode()
    is_open = kept.rfind("\n<details") > kept.rfind("\n</details>")
    return kept + (close if is_open else "") + CUT


def heading_of(settings: Settings, commit: str) -> str:
    """The commit comes first: if a later job fails before the action starts, this comment stays."""
    log = f"{github('server_url')}/{github('repository')}/actions/runs/{github('run_id')}"
    parts = [f"`{settings.name}` at {commit}", f"[Log]({log}/attempts/{github('run_attempt')})"]
    if address := os.environ["REPORT_URL"]:
        parts.append(f"[Report]({address})")
    notes = os.environ["ACTION_NOTES"].strip()
    return " · ".join(parts) + (f"\n\n> **Note:** {notes}" if notes else "")


def report(settings: Settings) -> None:
    summary = (settings.run / "summary.md").read_bytes().decode() if is_sealed(settings.run) else NO_VERDICT
    pull_request = event().get("pull_request")
    text = f"{heading_of(settings, pull_request['head']['sha'] if pull_request else github('sha'))}\n\n{summary}"
    Path(github("step_summary")).write_bytes(fitted(text, MOST_SUMMARY_BYTES).encode())
    if not (settings.comment and pull_request):
        return
    try:
        keep_comment(repository_api(), pull_request, settings.name, fitted(text, MOST_COMMENT_BYTES))
    except ApiError as error:
        need = "The token needs `pull-requests: write`, which a fork's run never has"
        annotate("warning", f"The comment was not updated: see the job's summary. {need}. {error}")
