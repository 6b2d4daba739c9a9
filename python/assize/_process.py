"""One run of the executable: its events, its end, and its document."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

from ._errors import Error, Refused, SetupError
from ._program import program
from ._progress import Progress
from ._steps import Steps

Json = dict[str, Any]


class Reply(NamedTuple):
    document: Json
    succeeded: bool  # its exit status is 0
    events: dict[str, Json]  # the last of each kind


def nameless_file() -> IO[bytes]:
    from tempfile import TemporaryFile

    return TemporaryFile(buffering=1 << 18)


def _log(event: Json) -> None:
    import logging

    logger = logging.getLogger("assize")
    getattr(logger, event["level"])("%s", event["message"])


class _Listener:
    def __init__(self, pipe: IO[bytes], on_progress: Callable[[Progress], object]) -> None:
        self.descriptor = pipe.fileno()
        self.on_progress = on_progress
        self.latest: dict[str, Json] = {}
        self.error: Json | None = None

    def listen(self) -> Steps[None]:
        unfinished = b""
        while True:
            yield self.descriptor
            piece = os.read(self.descriptor, 1 << 16)
            if not piece:
                return
            *lines, unfinished = (unfinished + piece).split(b"\n")
            for line in lines:
                self._take(line)

    def _take(self, line: bytes) -> None:
        if not line.startswith(b'{"event"'):  # from the system's loader, say
            return self._take_message({"level": "error", "message": line.decode(errors="replace")})
        event = json.loads(line)
        kind = event.pop("event")
        self.latest[kind] = event
        if kind == "log":
            self._take_message(event)
        elif kind == "progress":
            self.on_progress(Progress(*(event[name] for name in Progress._fields)))

    def _take_message(self, event: Json) -> None:
        # The last error is raised if the command fails, so it is logged only once it proves not to be that.
        self.log_error()
        if event["level"] == "error":
            self.error = event
        else:
            _log(event)

    def log_error(self) -> None:
        if self.error:
            _log(self.error)
        self.error = None


def _stop(child: "subprocess.Popen[bytes]", events: int) -> Steps[None]:
    """Lets the command save its evidence. Only a second Ctrl-C cuts that short, not a repeated cancellation."""
    child.terminate()
    while True:
        try:
            yield events
        except (KeyboardInterrupt, GeneratorExit):
            child.kill()
            raise
        except BaseException:
            continue
        if not os.read(events, 1 << 16):
            return


def _reply(status: int, output: bytes, listener: _Listener) -> Reply:
    if status in (0, 1, 3) and output:
        document = json.loads(output)
        if "refused" in document:
            raise Refused(document["refused"])
        listener.log_error()
        return Reply(document, status == 0, listener.latest)
    message = listener.error["message"] if listener.error else ""
    if status == 2:
        raise SetupError(message)
    ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    raise Error(f"assize {ending} and gave no result. {message}".rstrip())


def execute(
    arguments: Sequence[str], stdin: IO[bytes] | None, private: bool, on_progress: Callable[[Progress], object]
) -> Steps[Reply]:
    """`private` keeps all that the command writes to this user."""
    with (
        nameless_file() as output,
        subprocess.Popen(
            [program(), "--events", "--json", *arguments],
            stdin=stdin or subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env={"ASSIZE_PYTHON": sys.executable, **os.environ},  # for judges that are Python functions
            umask=0o077 if private else -1,
            # Or Ctrl-C would reach it twice, from the terminal and from here, and the second ends it at once.
            start_new_session=True,
        ) as child,
    ):
        assert child.stderr
        listener = _Listener(child.stderr, on_progress)
        try:
            yield from listener.listen()
        except GeneratorExit:  # the command stops when its pipe is closed
            raise
        except BaseException:
            yield from _stop(child, listener.descriptor)
            child.wait()
            raise
        status = child.wait()
        output.seek(0)
        return _reply(status, output.read(), listener)
