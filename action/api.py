"""GitHub's API, with the token that the action was given."""

import itertools
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from runner import github

PAGE_SIZE = 100


class ApiError(Exception):
    pass


@contextmanager
def response(method: str, address: str, body: object = None) -> Iterator[HTTPResponse]:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    request = Request(address, None if body is None else json.dumps(body).encode(), headers, method=method)
    # A download is redirected to another host, which must not get the token.
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN'].strip()}")
    try:
        with urlopen(request, timeout=60) as opened:
            yield opened
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        raise ApiError(f"{method} {address}: {error}") from error


def in_repository(path: str) -> str:
    return f"{github('api_url')}/repos/{github('repository')}{path}"


def call(method: str, path: str, body: object = None) -> Any:
    with response(method, in_repository(path), body) as opened:
        return json.loads(opened.read() or "null")


def listed(path: str, member: str | None = None, **query: str) -> Iterator[Any]:
    """The items of every page. `member` names the list, where the reply is an object."""
    for page in itertools.count(1):
        reply = call("GET", f"{path}?{urlencode(query | {'per_page': PAGE_SIZE, 'page': page})}")
        items = reply[member] if member else reply
        yield from items
        if len(items) < PAGE_SIZE:
            return


def download(path: str, file: Path) -> None:
    with response("GET", in_repository(path)) as opened, file.open("wb") as out:
        shutil.copyfileobj(opened, out)


def own_login() -> str:
    """From GraphQL, because REST's /user refuses a workflow's token."""
    with response("POST", github("graphql_url"), {"query": "{ viewer { login } }"}) as opened:
        reply = json.load(opened)
    if not reply.get("data"):
        raise ApiError(f"GitHub did not say whose token this is: {reply.get('errors')}")
    return str(reply["data"]["viewer"]["login"])
