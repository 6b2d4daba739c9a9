"""Lets `grade` ask a function of this process, such as a notebook's, with the model that it has already loaded.

The fingerprint of such a judge says nothing of the function, so it is only for calls that store and gate nothing.
"""

import contextvars
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ._responder import Responder, answer


def _serve(responder: Responder, requests: BinaryIO, replies: BinaryIO) -> None:
    with suppress(BrokenPipeError), requests, replies:  # the command may have stopped waiting
        for line in requests:
            if line.endswith(b"\n"):
                replies.write(answer(line, responder.reply_to))
                replies.flush()


@contextmanager
def serving(function: Callable[..., Any], requests: Path, replies: Path) -> Iterator[dict[str, Any]]:
    """Gives the table of a command that only passes lines to and from a thread, through two named pipes."""
    responder = Responder(function)
    os.mkfifo(requests)
    os.mkfifo(replies)
    # While both ends of a pipe are held, opening it does not block. Closing these ends the thread.
    with open(requests, "r+b", buffering=0), open(replies, "r+b", buffering=0):
        arguments = (_serve, responder, requests.open("rb"), replies.open("wb"))
        threading.Thread(
            target=contextvars.copy_context().run, args=arguments, name="assize-grade", daemon=True
        ).start()
        relay = ["/bin/sh", "-c", 'cat "$2" & exec cat >"$1"', "sh", requests, replies]
        yield {"adapter": "command", "command": relay, "persistent": True, "concurrency": 1}
