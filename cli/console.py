"""Prints results on standard output, and progress and notes on standard error. Users' text is never read as markup."""

import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from fsparity.plumbing.alignment import aligned
from fsparity.plumbing.messages import printable
from fsparity.plumbing.progress import listening

if TYPE_CHECKING:  # importing rich takes longer than a small selection, so it waits until it is needed
    from rich.console import Console
    from rich.progress import Progress

    from fsparity.selections.listing import Fields


class _Stream:
    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def file(self) -> TextIO:
        file: TextIO = getattr(sys, self._name)
        return file

    @property
    def is_terminal(self) -> bool:
        return self.file.isatty()

    def print(self, text: object = "") -> None:
        print(text, file=self.file, flush=True)

    def rich(self) -> "Console":
        from rich.console import Console

        width = None if self.is_terminal else _UNLIMITED_WIDTH
        return Console(stderr=self._name == "stderr", markup=False, highlight=False, emoji=False, width=width)


out, err = _Stream("stdout"), _Stream("stderr")

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 10.0
_LONGEST_SILENCE = 15.0
_UNLIMITED_WIDTH = 10_000


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(headers), *([*map(printable, row)] for row in rows)]
    texts = aligned(lines)
    fits = not out.is_terminal or len(texts[0]) <= shutil.get_terminal_size().columns
    if fits and all(map(str.isascii, texts)):
        rule = "\u2500" if (out.file.encoding or "").lower().startswith("utf") else "-"
        out.print("\n".join([texts[0], rule * len(texts[0]), *texts[1:]]))
        return

    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for line in lines[1:]:
        table.add_row(*line)
    out.rich().print(table)


def print_fields(fields: "Fields", most: int | None, n_rows: int = 0, digits: int = 6) -> None:
    """Print the first `most` rows, and say how many more there are. Give `n_rows` if `fields` are already cut."""
    from fsparity.selections.listing import cells_of

    n_rows = max(n_rows, *map(len, fields.values()))
    if rows := cells_of({name: values[:most] for name, values in fields.items()}, digits):
        print_table(list(fields), rows)
    if n_rows > len(rows):
        out.print(f"... and {n_rows - len(rows):,} more. --all prints them all.")


def print_json(value: Any) -> None:
    import json

    print(json.dumps(value, allow_nan=False))


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _started_bar() -> "Progress":
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TextColumn("{task.fields[state]}")
    bar = Progress(*columns, console=err.rich(), transient=True, auto_refresh=False, redirect_stdout=False)
    bar.start()
    bar.add_task("", total=None, state="")
    return bar


class _ProgressDisplay:
    """This display shows rich's bar on a terminal. Work that ends within a second shows nothing.

    Rich prints nothing to a log until the work ends, so a log gets a line whenever the percentage has changed.
    """

    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._next_display = time.monotonic() + _QUIET_SECONDS
        self._stage: tuple[str, float | None] | None = None
        self._stage_start = (0.0, 0.0)
        self._notes: set[str] = set()
        self._last_logged: tuple[str, str] | None = None
        self._started = self._last_line = time.monotonic()
        self._is_closed = threading.Event()
        threading.Thread(target=self._break_silences, daemon=True).start()

    def _break_silences(self) -> None:
        """Show that the work goes on while one long step, such as training a model, reports nothing."""
        while not self._is_closed.wait(_LONGEST_SILENCE / 3):
            if (now := time.monotonic()) - self._last_line >= _LONGEST_SILENCE:
                self._last_line, stage = now, printable(self._stage[0]) if self._stage else "Working"
                err.print(f"{stage}: {_duration(now - self._started)} so far")

    def note(self, message: str) -> None:
        if message not in self._notes:
            self._notes.add(message)
            err.print(message)

    def advance(self, stage: str, done: float, total: float | None) -> None:
        now = time.monotonic()
        if self._stage != (stage, total) or done < self._stage_start[1]:
            self._stage, self._stage_start = (stage, total), (now, done)
        if now < self._next_display or (done == total and self._bar is None):
            return
        state = self._describe(now, done, total)
        if err.is_terminal:
            self._bar = self._bar or _started_bar()
            self._bar.tasks[0].total = total
            self._bar.update(
                self._bar.task_ids[0], description=printable(stage), completed=done, state=state, refresh=True
            )
        elif (news := (stage, state.partition(",")[0])) != self._last_logged:
            self._last_logged = news
            err.print(f"{printable(stage)}: {state}")
        else:
            return
        self._last_line = now
        self._next_display = now + (0.2 if err.is_terminal else _SECONDS_BETWEEN_LINES)

    def _describe(self, now: float, done: float, total: float | None) -> str:
        since, done_before = self._stage_start
        if not total:
            return f"{_duration(now - since)} so far"
        if done <= done_before:
            return f"{done / total:.0%}"
        return f"{done / total:.0%}, about {_duration((now - since) * (total - done) / (done - done_before))} left"

    def close(self) -> None:
        self._is_closed.set()
        if self._bar is not None:
            self._bar.stop()


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _ProgressDisplay()
    try:
        with listening(display):
            yield
    finally:
        display.close()
