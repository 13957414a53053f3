"""Tells a user how far a long call is."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

QUIET_SECONDS = 1.0


class Progress(NamedTuple):
    # For people, such as "enn (step 2 of 2)".
    stage: str
    # Of the current pass; a stage may make several. `total` is 0 while unknown.
    done: int
    total: int


Listener = Callable[[Progress], object]


class _StatusLine:
    """One line of standard error, rewritten in place. A quick call never shows it."""

    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._width = 0

    def show(self, progress: Progress) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.1
        share = f" {progress.done / progress.total:.0%}" if progress.total else ""
        self._write(f"isoclass: {progress.stage}{share}")

    def clear(self) -> None:
        if self._width:
            self._write("", end="\r")

    def _write(self, text: str, end: str = "") -> None:
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(text)


@contextmanager
def listening(progress: bool | Listener | None) -> Iterator[Listener]:
    """The listener for a `progress` option. None shows a line in terminals and notebooks."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda _: None
    else:
        line = _StatusLine()
        try:
            yield line.show
        finally:
            line.clear()
