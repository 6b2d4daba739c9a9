"""A JSON API that takes a bearer token and numbers its pages, as GitHub's and GitLab's do."""

import itertools
import json
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from zipfile import BadZipFile, ZipFile

PAGE_SIZE = 100
SECONDS_BEFORE_RETRIES = (1, 5)


class ApiError(Exception):
    pass


class NotFoundError(ApiError):
    pass


@dataclass(frozen=True)
class Api:
    root: str
    token: str = field(repr=False)

    def send(self, method: str, path: str, body: object, read: Callable[[HTTPResponse], Any]) -> Any:
        sent = None if body is None else json.dumps(body).encode()
        request = Request(self.root + path, sent, {"Content-Type": "application/json"}, method=method)
        if self.token.strip():
            # A download is redirected to another host, which must not get the token.
            request.add_unredirected_header("Authorization", f"Bearer {self.token.strip()}")
        pauses = [] if method == "POST" else list(SECONDS_BEFORE_RETRIES)  # a second POST could add a second comment
        while True:
            try:
                with urlopen(request, timeout=60) as response:
                    return read(response)
            except (OSError, HTTPException, json.JSONDecodeError, BadZipFile) as error:
                status = error.code if isinstance(error, HTTPError) else HTTPStatus.BAD_GATEWAY
                if not pauses or status < HTTPStatus.INTERNAL_SERVER_ERROR:
                    kind = NotFoundError if status == HTTPStatus.NOT_FOUND else ApiError
                    raise kind(f"{method} {request.full_url}: {error}") from error
            time.sleep(pauses.pop(0))

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self.send(method, path, body, lambda response: json.loads(response.read() or "null"))

    def listed(self, path: str, member: str | None = None, /, **query: str) -> Iterator[Any]:
        """The items of every page. `member` names the list, where the reply is an object."""
        for page in itertools.count(1):
            reply = self.call("GET", f"{path}?{urlencode(query | {'per_page': PAGE_SIZE, 'page': page})}")
            items = reply[member] if member else reply
            yield from items
            if len(items) < PAGE_SIZE:
                return

    def unzip(self, path: str, folder: Path) -> None:
        def read(response: HTTPResponse) -> None:
            with TemporaryFile() as file:
                shutil.copyfileobj(response, file)
                ZipFile(file).extractall(folder)

        self.send("GET", path, None, read)
