"""Shows summary.md on the job's page and on the pull request. Nothing here changes the verdict."""

import os
from pathlib import Path

from api import ApiError
from comment import MOST_COMMENT_BYTES, keep_comment
from judging import is_sealed
from runner import annotate, event, github
from settings import Settings

MOST_SUMMARY_BYTES = 1024 * 1024
NO_VERDICT = "## Assize: ⛔ no verdict\n\nThe run stopped before it decided. Its log gives the cause.\n"
CUT = "\n\nThis summary is cut short. The report has the rest.\n"


def fitted(summary: str, footer: str, most_bytes: int) -> str:
    """Cuts between lines: in half a code span, a judge's words would become markup and mentions."""
    if len((summary + footer).encode()) <= most_bytes:
        return summary + footer
    close = "\n\n</details>"
    room = most_bytes - len((close + CUT + footer).encode())
    kept = summary.encode()[:room].rpartition(b"\n")[0].decode()
    is_open = kept.rfind("\n<details") > kept.rfind("\n</details>")
    return kept + (close if is_open else "") + CUT + footer


def footer_of(settings: Settings, commit: str) -> str:
    log = f"{github('server_url')}/{github('repository')}/actions/runs/{github('run_id')}"
    parts = [f"`{settings.name}` at {commit}", f"[Log]({log}/attempts/{github('run_attempt')})"]
    if address := os.environ["REPORT_URL"]:
        parts.append(f"[Report]({address})")
    return f"\n{' · '.join(parts)}\n"


def report(settings: Settings) -> None:
    summary = (settings.run / "summary.md").read_bytes().decode() if is_sealed(settings.run) else NO_VERDICT
    pull_request = event().get("pull_request")
    footer = footer_of(settings, pull_request["head"]["sha"] if pull_request else github("sha"))
    Path(github("step_summary")).write_bytes(fitted(summary, footer, MOST_SUMMARY_BYTES).encode())
    if not (settings.comment and pull_request):
        return
    try:
        keep_comment(pull_request["number"], settings.name, fitted(summary, footer, MOST_COMMENT_BYTES))
    except ApiError as error:
        need = "The token needs `pull-requests: write`, which a fork's run never has"
        annotate("warning", f"The comment was not updated: see the job's summary. {need}. {error}")
