"""Pads the cells of a table of text so that its columns line up."""

from collections.abc import Iterable, Sequence


def aligned(lines: Iterable[Sequence[str]]) -> list[str]:
    # Importing rich or pandas for this would take longer than a small selection. Rich draws the tables that must wrap.
    lines = list(lines)
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)) for line in lines]
