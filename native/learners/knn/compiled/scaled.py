"""This module computes Weka's Euclidean distance for any subset, over columns scaled to their ranges."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.knn.compiled.votes import padded
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Floats, Indices, Mask


class Space(NamedTuple):
    low: Floats
    high: Floats
    """`low` and `high` hold each member's range."""
    is_stale: Mask
    """A member is stale if it has not been laid out since its range moved."""
    scaled: Floats
    """The shape is members by neighbours, so that distances to all neighbours are vector operations."""


def empty_space(n_members: int, n_samples: int) -> Space:
    return Space(
        np.empty(n_members), np.empty(n_members), np.ones(n_members, bool), np.zeros((n_members, padded(n_samples)))
    )


@step
def widen(values: Floats, entries: Indices, space: Space) -> bool:
    """Stretch the ranges over one pattern, and say whether they moved."""
    moved = False
    for place in range(len(entries)):
        value = values[entries[place]]
        if value < space.low[place]:
            space.low[place], space.is_stale[place], moved = value, True, True
        if value > space.high[place]:
            space.high[place], space.is_stale[place], moved = value, True, True
    return moved


@step
def is_complete(values: Floats, entries: Indices) -> bool:
    complete = True
    for entry in entries:
        complete &= not math.isnan(values[entry])
    return complete


@step
def find_ranges(values: Floats, entries: Indices, neighbours: Indices, space: Space) -> None:
    for place in range(entries.shape[1]):
        low, high = math.inf, -math.inf
        for pattern in neighbours:
            value = values[np.uint64(entries[np.uint64(pattern), place])]
            low, high = value if value < low else low, value if value > high else high
        space.low[place], space.high[place], space.is_stale[place] = low, high, True


@step
def _scale(value: float, low: float, high: float) -> float:
    return value - value if high <= low else (value - low) / (high - low)  # either way, NaN stays NaN


@step
def lay_out(columns: Columns, members: Indices, entries: Indices, neighbours: Indices, space: Space) -> None:
    """Fill in `space.scaled` for the patterns in `neighbours`, where it is stale."""
    for place in range(len(members)):
        if not space.is_stale[place]:
            continue
        space.is_stale[place] = False
        scaled, low, high = space.scaled[place], space.low[place], space.high[place]
        for neighbour in range(len(neighbours)):
            scaled[neighbour] = columns.values[np.uint64(entries[np.uint64(neighbours[neighbour]), place])]
        if not columns.nominal[members[place]]:
            for neighbour in range(len(neighbours)):
                scaled[neighbour] = _scale(scaled[neighbour], low, high)


@step
def _farthest(scaled: float) -> float:
    """Return the difference between a missing value and `scaled`, which may be missing too."""
    return 1.0 if math.isnan(scaled) else 1 - scaled if scaled < 0.5 else scaled


@step
def _is_simple(columns: Columns, column: int) -> bool:
    return bool(columns.nominal[column] or not columns.incomplete[column])


@step
def _own_and_cap(columns: Columns, members: Indices, entries: Indices, space: Space, place: int) -> tuple[float, float]:
    """Return a pattern's scaled value in a simple column, and the most that a squared gap counts there."""
    value = columns.values[entries[place]]
    if columns.nominal[members[place]]:
        return value, 1.0
    return _scale(value, space.low[place], space.high[place]), math.inf


@step
def _square(gap: float, cap: float) -> float:
    return gap * gap if gap * gap < cap else cap  # so a missing level, which is NaN, counts as different


@step
def measure(columns: Columns, members: Indices, entries: Indices, space: Space, distances: Floats) -> None:
    """Fill in the squared distances from one pattern to the neighbours, each summed in column order."""
    distances[:] = 0.0
    place = 0
    while place < len(members):
        if not _is_simple(columns, members[place]):
            value = _scale(columns.values[entries[place]], space.low[place], space.high[place])
            _add_with_gaps(value, space.scaled[place], distances)
            place += 1
            continue
        (a, cap_a), of_a = _own_and_cap(columns, members, entries, space, place), space.scaled[place]
        if (
            place + 2 < len(members)
            and _is_simple(columns, members[place + 1])
            and _is_simple(columns, members[place + 2])
        ):
            (b, cap_b), of_b = _own_and_cap(columns, members, entries, space, place + 1), space.scaled[place + 1]
            (c, cap_c), of_c = _own_and_cap(columns, members, entries, space, place + 2), space.scaled[place + 2]
            for at in range(len(distances)):  # three columns at a time spare loads and stores
                total = distances[at] + _square(a - of_a[at], cap_a) + _square(b - of_b[at], cap_b)
                distances[at] = total + _square(c - of_c[at], cap_c)
            place += 3
        else:
            for at in range(len(distances)):
                distances[at] += _square(a - of_a[at], cap_a)
            place += 1


@step
def _add_with_gaps(value: float, scaled: Floats, distances: Floats) -> None:
    if math.isnan(value):
        for neighbour in range(len(distances)):
            gap = _farthest(scaled[neighbour])
            distances[neighbour] += gap * gap
    else:
        from_missing = _farthest(value)
        for neighbour in range(len(distances)):
            gap = from_missing if math.isnan(scaled[neighbour]) else value - scaled[neighbour]
            distances[neighbour] += gap * gap
