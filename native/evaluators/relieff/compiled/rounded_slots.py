"""These kernels fill the slots from rounded distances, and measure exactly where two are too close to call."""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.relieff.compiled.slots import closer_than, first_farthest
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.runtime.instructions import lowest_bit
from fsparity.native.runtime.jit import kernel, routine
from fsparity.plumbing.arrays import Array, Floats, Indices

_UNMEASURED = -1.0


class Source(NamedTuple):
    """A `Source` holds what is needed to measure a distance exactly."""

    values: Array
    """These are the table's unscaled values."""
    rows: Indices
    """The rows are in the layout's order."""
    columns: Indices
    """Only the columns that vary are listed."""
    low: Floats
    """This and `span` have a place for every column of the table."""
    span: Floats


class _Held(NamedTuple):
    """Each array has a place for each slot that one query has for one class."""

    rows: Array
    rounded: Floats
    """These distances come from rounded values."""
    exact: Floats
    """Each entry is the exact distance, or `_UNMEASURED`."""


@routine
def _exact_distance(source: Source, a: int, b: int) -> float:
    values, rows, columns, low, span = source
    distance, own, other = 0.0, np.uint64(rows[a]), np.uint64(rows[b])
    for column in columns:
        at = np.uint64(column)
        distance += abs((values[own, at] - low[at]) / span[at] - (values[other, at] - low[at]) / span[at])
    return distance


@routine
def _slot_to_evict(source: Source, query: int, slots: _Held, cutoff: float) -> int:
    """Return the first slot at the greatest exact distance.

    Only a slot whose rounded distance is at least `cutoff` can qualify, so only those are measured, each once.
    """
    rows, held, exact = slots
    first, farthest = 0, -np.inf
    for slot in range(len(rows)):
        if held[slot] >= cutoff:
            if exact[slot] == _UNMEASURED:
                exact[slot] = _exact_distance(source, query, rows[slot])
            if exact[slot] > farthest:
                first, farthest = slot, exact[slot]
    return first


@routine
def _fill_class(distances: Floats, doubt: float, source: Source, query: int, row: int, stop: int, slots: _Held) -> None:
    """Offer the query the rows from `row` to before `stop`, which make up one class."""
    rows, held, exact = slots
    n_slots, filled = len(rows), 0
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
                slot = _slot_to_evict(source, query, slots, farthest - doubt)
                if distance >= farthest - doubt:
                    measured = _exact_distance(source, query, row)
                    if measured >= exact[slot]:
                        continue
            at = np.uint64(slot)
            held[at], exact[at], rows[at] = distance, measured, row
            slot, farthest = first_farthest(held, n_slots)


@kernel
def fill_strip(
    strip: Floats, doubt: float, source: Source, queries: Indices, layout: Layout, neighbours: Array
) -> None:
    """Fill in `neighbours`, queries by slots, as `fill_slots` would. `strip` has rounded distances, queries by rows.

    Two of those that are `doubt` or more apart must be in their true, strict order.
    """
    class_starts, slot_starts = layout.class_starts, layout.slot_starts
    rounded, exact = np.empty(slot_starts[-1]), np.empty(slot_starts[-1])
    for place in range(len(queries)):
        for label in range(len(class_starts) - 1):
            rows = neighbours[place, slot_starts[label] : slot_starts[label + 1]]
            first, stop = class_starts[label], class_starts[label + 1]
            _fill_class(strip[place], doubt, source, queries[place], first, stop, _Held(rows, rounded, exact))
