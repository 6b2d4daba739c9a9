"""Shows how far a command is, in a terminal, a notebook or a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class Progress(NamedTuple):
    """Counts of judgements."""

    done: int
    total: int
    reused: int
    unscored: int
    cost: float | None
    text: str  # with the rate and the time left, or what a judge waits for


ProgressChoice = bool | Callable[[Progress], object]


class _LogLines:
    """Often enough for a CI system that ends a silent job."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 10

    def show(self, progress: Progress) -> None:
        if time.monotonic() >= self.due:
            print("Judged", progress.text, file=sys.stderr, flush=True)
            self.due = time.monotonic() + 60

    def wipe(self) -> None:
        pass


class _TerminalLine:
    def show(self, progress: Progress) -> None:
        # With wrapping off, so that a long line stays one line.
        print(f"\r\x1b[?7lJudged {progress.text}\x1b[K\x1b[?7h", end="", file=sys.stderr, flush=True)

    def wipe(self) -> None:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self.handle: Any = None

    def show(self, progress: Progress) -> None:
        from html import escape

        bar = f'<progress value="{progress.done}" max="{progress.total}"></progress> {escape(progress.text)}'
        forms = {"text/html": bar, "text/plain": progress.text}
        if self.handle:
            self.handle.update(forms, raw=True)
        else:
            self.handle = sys.modules["IPython.display"].display(forms, raw=True, display_id=True)

    def wipe(self) -> None:
        self.handle.update({"text/plain": ""}, raw=True)


def _display_here() -> _LogLines | _TerminalLine | _NotebookBar:
    if "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        return _NotebookBar()
    return _TerminalLine() if sys.stderr and sys.stderr.isatty() else _LogLines()


@contextmanager
def showing(choice: ProgressChoice) -> Iterator[Callable[[Progress], object]]:
    if callable(choice):
        yield choice
        return
    display, shown = _display_here(), False

    def show(progress: Progress) -> None:
        nonlocal shown
        if choice and (shown or progress.done < progress.total):  # a quick run reports only its end
            display.show(progress)
            shown = True

    try:
        yield show
    finally:
        if shown:
            display.wipe()
