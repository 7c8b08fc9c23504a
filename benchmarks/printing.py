"""This module prints Markdown tables and the figures in them."""

import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from fsparity.study.workers.machine import this_machine


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    if not (rows := list(rows)):
        return
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def print_machine(*packages: str) -> None:
    machine = this_machine()
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", *packages))
    print(f"{machine.processor}, {machine.cores} cores; Python {platform.python_version()}, {versions}.\n")


def figure(value: float) -> str:
    """Write the value with two significant digits or more, and no exponent."""
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:#.2g}"


def megabytes(size: int | None) -> str:
    return "" if size is None else f"{size / 1e6:,.0f}"
