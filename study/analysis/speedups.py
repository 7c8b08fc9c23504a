"""This module compares native times with those of the tools, on the cells that both finished."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsparity.study.analysis.experiments import grouped
from fsparity.study.analysis.series import SeriesResult


@dataclass(frozen=True)
class Speedup:
    tool: SeriesResult
    largest_cell: tuple[int, int]
    """These are the m and n of the largest cell that both sides finished."""
    native_seconds: float
    tool_seconds: float
    overall: float
    """This is the tool's time divided by the native time, each summed over all cells that both finished."""

    @property
    def in_largest_cell(self) -> float:
        return self.tool_seconds / self.native_seconds


def speedups(results: Sequence[SeriesResult]) -> list[Speedup]:
    found = []
    for group in grouped(results, lambda result: (result.series.experiment, result.setting, result.dataset)).values():
        sides = grouped(group, lambda result: result.series.backend == "native")
        found += [_speedup(native, tool) for native in sides.get(True, []) for tool in sides.get(False, [])]
    return [speedup for speedup in found if speedup is not None]


def _speedup(native: SeriesResult, tool: SeriesResult) -> Speedup | None:
    n_features, n_samples = (sorted(set(native.grid[axis]) & set(tool.grid[axis])) for axis in range(2))
    ours, theirs = (side.on_grid("time", n_features, n_samples) for side in (native, tool))
    shared = (ours > 0) & (theirs > 0)
    if not shared.any():
        return None
    row, column = np.unravel_index(np.argmax(np.outer(n_features, n_samples) * shared), shared.shape)
    overall = float(theirs[shared].sum() / ours[shared].sum())
    cell = (n_features[row], n_samples[column])
    return Speedup(tool, cell, float(ours[row, column]), float(theirs[row, column]), overall)
