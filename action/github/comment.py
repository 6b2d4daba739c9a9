"""Keeps one comment on a pull request for each use of the action, with the result of its latest run."""

import hashlib
import re
from contextlib import suppress
from typing import Any, NamedTuple

from web import Api, NotFoundError

from .api import own_login
from .runner import github

# GitHub takes 65,536 characters, and the marker needs some.
MOST_COMMENT_BYTES = 65_000


class Comment(NamedTuple):
    """Of two, the greater has the later result."""

    run: tuple[int, int]  # its number and its attempt
    id: int


def marker_start(name: str) -> str:
    """Two workflows may use one name, and each numbers its own runs."""
    workflow = github("workflow_ref").partition("@refs/")[0].removeprefix(github("repository"))
    return f"<!-- assize {hashlib.sha256(f'{workflow} {name}'.encode()).hexdigest()[:16]}"


def own_comments(api: Api, path: str, login: str, start: str) -> list[Comment]:
    """Anyone can copy the marker, so the author counts too."""
    found = []
    for comment in api.listed(path):
        marker = re.match(rf"{re.escape(start)} run (\d+)\.(\d+) -->", comment.get("body") or "")
        if marker and (comment["user"] or {}).get("login") == login:
            found.append(Comment((int(marker[1]), int(marker[2])), comment["id"]))
    return sorted(found)


def keep_comment(api: Api, pull_request: Any, name: str, text: str) -> None:
    # GitHub cannot make an edit depend on the comment's text. After this check, another commit's result could be
    # overwritten only if its whole run fitted between these few requests.
    if api.call("GET", f"/pulls/{pull_request['number']}")["head"]["sha"] != pull_request["head"]["sha"]:
        print("The pull request has a later commit, so the comment is left to its run.")
        return
    path, login, start = f"/issues/{pull_request['number']}/comments", own_login(), marker_start(name)
    run = (int(github("run_number")), int(github("run_attempt")))
    body = {"body": f"{start} run {run[0]}.{run[1]} -->\n{text}"}
    comments = own_comments(api, path, login, start)
    if not comments:
        api.call("POST", path, body)
        comments = own_comments(api, path, login, start)  # another run may have posted at the same time
    elif comments[-1].run <= run:
        api.call("PATCH", f"/issues/comments/{comments[-1].id}", body)
    else:
        print("The comment already shows a later run.")
    for extra in comments[:-1]:
        with suppress(NotFoundError):  # the other run has deleted it
            api.call("DELETE", f"/issues/comments/{extra.id}")
