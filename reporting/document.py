"""These blocks hold a report's content, apart from how HTML, LaTeX or CSV shows it. All text here is unescaped."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from matplotlib.figure import Figure

NO_VALUE = "\N{EN DASH}"

Tone = Literal["", "best", "good", "bad", "caution", "quiet"]

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """CSV gets this unrounded number, which is NaN where there is none. None marks a cell of words."""
    tone: Tone = ""


@dataclass(frozen=True)
class Text:
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Finding:
    topic: str
    headline: str
    details: Sequence[str]
    anchor: str
    tone: Tone = ""


@dataclass(frozen=True)
class Findings:
    items: Sequence[Finding]


@dataclass(frozen=True)
class Sheet:
    name: str | None
    """The sheet's files take this name. It is None if the sheet is only shown on the page."""
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    most_shown: int | None = None
    """The page shows at most this many rows. The files have every row."""
    most_printed: int | None = None
    """If this is set, LaTeX gets only so many rows, as a float that fits the width of a page or a column."""

    @property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Return whether each column holds numbers."""
        cells = self.cells
        return [any(row[column].value is not None for row in cells) for column in range(len(self.headers))]


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Tabs:
    """The page shows one of these panes at a time."""

    panes: dict[str, list["Block"]]


@dataclass(frozen=True)
class Disclosure:
    """A disclosure folds blocks away behind a summary line."""

    badge: Cell
    summary: str
    blocks: list["Block"]


Block = Text | Heading | Findings | Sheet | Picture | Tabs | Disclosure


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]


def leaves(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Tabs):
            for pane in block.panes.values():
                yield from leaves(pane)
        elif isinstance(block, Disclosure):
            yield from leaves(block.blocks)
        else:
            yield block


def file_name(*parts: str) -> str:
    """Return a name that is safe on every file system and in a link. Parts that differ give names that differ."""
    return "_".join(map(_safe_part, parts))


def _safe_part(part: str) -> str:
    safe = re.sub(r"[^a-z0-9.]+", "-", part.lower()).strip("-.")[:_LONGEST_NAME]
    return safe if safe == part else f"{safe or 'x'}-{hashlib.sha256(part.encode(errors='replace')).hexdigest()[:8]}"
