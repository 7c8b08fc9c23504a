"""Results on standard output; progress and notes on standard error. Users' text is never read as markup."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn
from rich.table import Table

from fsparity.core.progress import listening

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 10.0
_UNLIMITED_WIDTH = 10_000


def printable(text: object) -> str:
    """The text with control characters spelled out, so that a name cannot break a line or drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if out.is_terminal else _UNLIMITED_WIDTH
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


class _ProgressDisplay:
    """A bar on a terminal and an occasional line elsewhere. Work that ends within a second shows nothing."""

    def __init__(self) -> None:
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[state]}"),
            console=err,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._task: TaskID | None = None
        self._next_display = time.monotonic() + _QUIET_SECONDS
        self._stage: tuple[str, float | None] | None = None
        self._stage_start = (0.0, 0.0)
        self._notes: set[str] = set()

    def note(self, message: str) -> None:
        if message not in self._notes:
            self._notes.add(message)
            err.print(message)

    def advance(self, stage: str, done: float, total: float | None) -> None:
        now = time.monotonic()
        if self._stage != (stage, total) or done < self._stage_start[1]:
            self._stage, self._stage_start = (stage, total), (now, done)
        if now < self._next_display or (done == total and self._task is None):
            return
        state = self._describe(now, done, total)
        if err.is_terminal:
            if self._task is None:
                self._bar.start()
                self._task = self._bar.add_task(stage, total=None, state=state)
            self._bar.tasks[0].total = total
            self._bar.update(self._task, description=printable(stage), completed=done, state=state, refresh=True)
        else:
            err.print(f"{printable(stage)}: {state}")
        self._next_display = now + (0.2 if err.is_terminal else _SECONDS_BETWEEN_LINES)

    def _describe(self, now: float, done: float, total: float | None) -> str:
        since, done_before = self._stage_start
        if not total:
            return f"{_duration(now - since)} so far"
        if done <= done_before:
            return f"{done / total:.0%}"
        return f"{done / total:.0%}, about {_duration((now - since) * (total - done) / (done - done_before))} left"

    def close(self) -> None:
        if self._task is not None:
            self._bar.stop()


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _ProgressDisplay()
    try:
        with listening(display):
            yield
    finally:
        display.close()
