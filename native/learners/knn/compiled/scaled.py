"""This module computes Weka's Euclidean distance for any subset, over columns scaled to their ranges."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Floats, Indices


class Space(NamedTuple):
    low: Floats
    high: Floats
    """`low` and `high` hold each member's range."""
    scaled: Floats
    """The shape is members by neighbours, so that distances to all neighbours are vector operations."""


def empty_space(n_members: int, n_samples: int) -> Space:
    return Space(np.empty(n_members), np.empty(n_members), np.empty((n_members, n_samples)))


@step
def widen(values: Floats, entries: Indices, space: Space) -> bool:
    """Stretch the ranges over one pattern, and say whether they moved."""
    moved = False
    for place in range(len(entries)):
        value = values[entries[place]]
        if value < space.low[place]:
            space.low[place], moved = value, True
        if value > space.high[place]:
            space.high[place], moved = value, True
    return moved


@step
def is_complete(values: Floats, entries: Indices) -> bool:
    complete = True
    for entry in entries:
        complete &= not math.isnan(values[entry])
    return complete


@step
def find_ranges(values: Floats, entries: Indices, neighbours: Indices, space: Space) -> None:
    space.low[:], space.high[:] = math.inf, -math.inf
    for pattern in neighbours:
        widen(values, entries[pattern], space)


@step
def _scale(value: float, low: float, high: float) -> float:
    return value - value if high <= low else (value - low) / (high - low)  # either way, NaN stays NaN


@step
def lay_out(columns: Columns, members: Indices, entries: Indices, neighbours: Indices, space: Space) -> None:
    """Fill in `space.scaled` for the patterns in `neighbours`, using the current ranges."""
    for place in range(len(members)):
        scaled, low, high = space.scaled[place], space.low[place], space.high[place]
        for neighbour in range(len(neighbours)):
            scaled[neighbour] = columns.values[entries[neighbours[neighbour], place]]
        if not columns.nominal[members[place]]:
            for neighbour in range(len(neighbours)):
                scaled[neighbour] = _scale(scaled[neighbour], low, high)


@step
def _farthest(scaled: float) -> float:
    """Return the difference between a missing value and `scaled`, which may be missing too."""
    return 1.0 if math.isnan(scaled) else 1 - scaled if scaled < 0.5 else scaled


@step
def measure(columns: Columns, members: Indices, entries: Indices, space: Space, distances: Floats) -> None:
    """Fill in the squared distances from one pattern to the neighbours, each summed in column order."""
    distances[:] = 0.0
    for place in range(len(members)):
        value, scaled = columns.values[entries[place]], space.scaled[place]
        if columns.nominal[members[place]]:
            for neighbour in range(len(distances)):
                distances[neighbour] += 0.0 if scaled[neighbour] == value else 1.0
        elif math.isnan(value):
            for neighbour in range(len(distances)):
                gap = _farthest(scaled[neighbour])
                distances[neighbour] += gap * gap
        else:
            value = _scale(value, space.low[place], space.high[place])
            from_missing = _farthest(value)
            for neighbour in range(len(distances)):
                gap = from_missing if math.isnan(scaled[neighbour]) else value - scaled[neighbour]
                distances[neighbour] += gap * gap
