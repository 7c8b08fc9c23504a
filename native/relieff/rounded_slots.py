"""Fills the slots from distances of rounded values, and measures exactly where two lie too close to call."""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.relieff.slots import closer_than, first_farthest
from fsparity.native.runtime.bits import lowest_bit
from fsparity.native.runtime.jit import kernel

Source = tuple[Array, Indices, Indices, Floats, Floats]
"""The table's values, its rows in the order of the layout, its varying columns, and every column's low and span."""

_UNMEASURED = -1.0


@kernel
def _exact_distance(source: Source, a: int, b: int) -> float:
    values, rows, columns, low, span = source
    distance, own, other = 0.0, np.uint64(rows[a]), np.uint64(rows[b])
    for column in columns:
        at = np.uint64(column)
        distance += abs((values[own, at] - low[at]) / span[at] - (values[other, at] - low[at]) / span[at])
    return distance


@kernel
def _first_farthest_exactly(source: Source, query: int, rows: Array, held: Floats, least: float, exact: Floats) -> int:
    """Among the slots that hold at least `least`; `exact` keeps what is measured."""
    first, farthest = 0, -np.inf
    for slot in range(len(rows)):
        if held[slot] >= least:
            if exact[slot] == _UNMEASURED:
                exact[slot] = _exact_distance(source, query, rows[slot])
            if exact[slot] > farthest:
                first, farthest = slot, exact[slot]
    return first


@kernel
def _fill_class(
    distances: Floats, doubt: float, source: Source, query: int, row: int, stop: int, rows: Array, scratch: Floats
) -> None:
    held, exact, n_slots, filled = scratch[0], scratch[1], len(rows), 0
    while row < stop and filled < n_slots:
        if row != query:
            held[filled], exact[filled], rows[filled] = distances[row], _UNMEASURED, row
            filled += 1
        row += 1
    if row == stop:
        return
    slot, farthest = first_farthest(held, n_slots)
    for start in range(row, stop, 64):
        closer = closer_than(farthest + doubt, distances, start, stop)
        while closer:
            row = start + lowest_bit(closer)
            closer &= closer - np.uint64(1)
            distance, measured, rivals = distances[np.uint64(row)], _UNMEASURED, 0
            if distance >= farthest + doubt or row == query:
                continue
            for other in range(n_slots):
                rivals += held[other] >= farthest - doubt
            if rivals > 1 or distance >= farthest - doubt:
                slot = _first_farthest_exactly(source, query, rows, held, farthest - doubt, exact)
                if distance >= farthest - doubt:
                    measured = _exact_distance(source, query, row)
                    if measured >= exact[slot]:
                        continue
            at = np.uint64(slot)
            held[at], exact[at], rows[at] = distance, measured, row
            slot, farthest = first_farthest(held, n_slots)


@kernel
def fill_strip(
    strip: Floats, doubt: float, source: Source, queries: Indices, starts: tuple[Indices, Indices], neighbours: Array
) -> None:
    """The rule of `fill_slots`. Two distances that are `doubt` or more apart must be in their true, strict order."""
    class_starts, slot_starts = starts
    scratch = np.empty((2, slot_starts[-1]))
    for place in range(len(queries)):
        for label in range(len(class_starts) - 1):
            rows = neighbours[place, slot_starts[label] : slot_starts[label + 1]]
            first, stop = class_starts[label], class_starts[label + 1]
            _fill_class(strip[place], doubt, source, queries[place], first, stop, rows, scratch)
