"""These kernels fill the slots of one query at a time."""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.relieff.compiled.scaling import difference
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.runtime.instructions import bits_below, lowest_bit
from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Array, Floats

_ROUNDING = 2.0**-51


class Recheck(NamedTuple):
    """A `Recheck` holds what is needed to measure a distance again, in Weka's order of columns."""

    scaled: Floats
    """The shape is rows by varying columns. If there are no rows, nothing is measured again."""
    missing_cost: Floats
    """Each varying column has its cost here. The array is empty if all are plain."""


NO_RECHECK = Recheck(np.empty((0, 0)), np.empty(0))


@step
def _ordered_distance(scaled: Floats, missing_cost: Floats, a: int, b: int) -> float:
    distance, own, other = 0.0, np.uint64(a), np.uint64(b)
    if len(missing_cost) == 0:
        for column in range(scaled.shape[1]):
            distance += abs(scaled[own, column] - scaled[other, column])
    for column in range(len(missing_cost)):
        distance += difference(scaled[own, column], scaled[other, column], missing_cost[column])
    return distance


@step
def first_farthest(held: Floats, n_slots: int) -> tuple[int, float]:
    """Return the first slot that holds the greatest distance, and that distance."""
    slot, farthest = 0, held[0]
    for other in range(1, n_slots):
        slot = other if held[other] > farthest else slot
        farthest = held[other] if held[other] > farthest else farthest
    return slot, farthest


@step
def closer_than(limit: float, distances: Array, start: int, stop: int) -> np.uint64:
    """Return a word whose bit i is set if row `start` + i lies before `stop` and is closer than `limit`."""
    if stop - start >= 64:
        return bits_below(distances, start, limit)
    bits = np.uint64(0)
    for bit in range(stop - start):
        bits |= np.uint64(distances[np.uint64(start + bit)] < limit) << np.uint64(bit)
    return bits


@routine
def fill_slots(distances: Array, query: int, layout: Layout, again: Recheck, neighbours: Array) -> None:
    """Fill in `neighbours`, a row for each of the query's slots, from its `distances` to all rows.

    If `again` has rows, the distances were summed in another order than Weka's. They then only rule rows out, with a
    margin for rounding, and the remaining rows are measured again.
    """
    (scaled, missing_cost), class_starts, slot_starts = again, layout.class_starts, layout.slot_starts
    recheck = len(scaled) > 0
    margin = 1 + scaled.shape[1] * _ROUNDING if recheck else 1.0
    held = np.empty(slot_starts[-1])
    for label in range(len(class_starts) - 1):
        row, stop, first_slot = class_starts[label], class_starts[label + 1], slot_starts[label]
        n_slots, filled = slot_starts[label + 1] - first_slot, 0
        while row < stop and filled < n_slots:
            if row != query:
                held[filled] = _ordered_distance(scaled, missing_cost, query, row) if recheck else distances[row]
                neighbours[first_slot + filled] = row
                filled += 1
            row += 1
        if row == stop:
            continue
        slot, farthest = first_farthest(held, n_slots)
        for start in range(row, stop, 64):
            closer = closer_than(farthest * margin, distances, start, stop)
            while closer:
                row = start + lowest_bit(closer)
                closer &= closer - np.uint64(1)
                distance = distances[np.uint64(row)]
                if recheck and distance < farthest * margin:
                    distance = _ordered_distance(scaled, missing_cost, query, row)
                if distance < farthest and row != query:
                    held[np.uint64(slot)], neighbours[np.uint64(first_slot + slot)] = distance, row
                    slot, farthest = first_farthest(held, n_slots)
