"""These kernels fill the slots of a strip of queries, which take turns so that none waits for its own last step.

Where the distances come from rounded values, two that are too close to call are measured exactly.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.evaluators.relieff.compiled.slots import first_farthest
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.runtime.instructions import bits_below, lowest_bit
from fsparity.native.runtime.jit import at_run_time, kernel, routine, step
from fsparity.plumbing.arrays import Array, Floats, Indices

_UNMEASURED = -1.0


class Rounding(NamedTuple):
    """A `Rounding` holds what is needed to measure a distance exactly."""

    doubt: float
    """Two rounded distances that are this far apart, or more, are in their true, strict order."""
    values: Array
    """These are the table's unscaled values."""
    rows: Indices
    """The rows are in the layout's order."""
    columns: Indices
    """Only the columns that vary are listed."""
    low: Floats
    """This and `span` have a place for every column of the table."""
    span: Floats


class Held(NamedTuple):
    """`Held` has a line for each query's neighbours so far. An empty slot is infinitely far, so slots fill in order."""

    neighbours: Array
    """This and the next two are lines by slots."""
    distances: Floats
    exact: Floats
    """Each rounded distance has its exact one here, or `_UNMEASURED`."""
    farthest: Floats
    """This is the greatest distance held, as classes by lines."""
    farthest_slot: Indices
    """This is the first of the class's slots that holds `farthest`, as classes by lines."""
    slot_starts: Indices


def nothing_held(neighbours: Array, layout: Layout, is_rounded: bool = False) -> Held:
    by_class = len(layout.class_starts) - 1, len(neighbours)
    distances, exact = np.full(neighbours.shape, np.inf), np.empty(neighbours.shape if is_rounded else (0, 0))
    return Held(
        neighbours, distances, exact, np.full(by_class, np.inf), np.zeros(by_class, np.int64), layout.slot_starts
    )


@step
def take(held: Held, line: int, label: int, row: int, distance: float) -> float:
    """Put the row in the farthest slot, and return the greatest distance that the class now holds."""
    at, own = np.uint64(line), np.uint64(label)
    first, stop = held.slot_starts[own], held.slot_starts[np.uint64(label + 1)]
    slot = np.uint64(first + held.farthest_slot[own, at])
    held.distances[at, slot], held.neighbours[at, slot] = distance, row
    held.farthest_slot[own, at], farthest = first_farthest(held.distances[at, first:], stop - first)
    held.farthest[own, at] = farthest
    return farthest


@routine
def _exact_distance(rounding: Rounding, a: int, b: int) -> float:
    _, values, rows, columns, low, span = rounding
    distance, own, other = 0.0, np.uint64(rows[a]), np.uint64(rows[b])
    for column in columns:
        at = np.uint64(column)
        distance += abs((values[own, at] - low[at]) / span[at] - (values[other, at] - low[at]) / span[at])
    return distance


@step
def _is_closer(rounding: Rounding, held: Held, line: int, query: int, label: int, row: int, distance: float) -> bool:
    """Return whether the row is truly closer than the farthest held, and if so point at the slot that truly is that.

    Only a slot whose rounded distance is near the greatest can qualify, so only those are measured, each once.
    """
    first, stop, rivals = held.slot_starts[label], held.slot_starts[label + 1], 0
    cutoff, farthest, measured = held.farthest[label, line] - rounding.doubt, -np.inf, _UNMEASURED
    for slot in range(np.uint64(first), np.uint64(stop)):
        rivals += held.distances[np.uint64(line), slot] >= cutoff
    if cutoff < np.inf and (rivals > 1 or distance >= cutoff):
        for rival in range(first, stop):
            if held.distances[line, rival] >= cutoff:
                if held.exact[line, rival] == _UNMEASURED:
                    held.exact[line, rival] = _exact_distance(rounding, query, held.neighbours[line, rival])
                if held.exact[line, rival] > farthest:
                    held.farthest_slot[label, line], farthest = rival - first, held.exact[line, rival]
        if distance >= cutoff:
            measured = _exact_distance(rounding, query, row)
            if measured >= farthest:
                return False
    held.exact[line, first + held.farthest_slot[label, line]] = measured
    return True


@kernel
def offer_rows(
    strip: Floats, queries: Indices, first_row: int, starts: Indices, held: Held, top: int, rounding: Rounding | None
) -> None:
    """Offer every row from `first_row` onwards to the queries, whose lines in `held` start at `top`.

    `strip` has the distances as queries by rows, and `starts` says where each class starts. The strip is read up to 63
    places past its end.
    """
    waiting, words = np.empty(len(queries), np.uint64), np.empty(len(queries), np.uint64)
    doubt = 0.0 if rounding is None else rounding.doubt
    for place in range(len(queries)):
        strip[place, queries[place]] = np.inf
    for label in range(len(starts) - 1):
        for start in range(max(first_row, starts[label]), starts[label + 1], 64):
            in_class, n_waiting = ~np.uint64(0) >> np.uint64(max(0, start + 64 - starts[label + 1])), 0
            for place in range(len(queries)):
                closer = bits_below(strip[place], start, held.farthest[label, top + place] + doubt) & in_class
                waiting[np.uint64(n_waiting)], words[np.uint64(n_waiting)] = place, closer
                n_waiting += int(closer != 0)
            while n_waiting:
                n_turns, n_waiting = n_waiting, 0
                for turn in range(n_turns):
                    own, closer = waiting[turn], words[turn]
                    row, line = start + lowest_bit(closer), top + at_run_time(own)
                    closer, distance = closer & (closer - np.uint64(1)), strip[own, np.uint64(row)]
                    if rounding is None or _is_closer(rounding, held, line, queries[own], label, row, distance):
                        closer &= bits_below(strip[own], start, take(held, line, label, row, distance) + doubt)
                    waiting[np.uint64(n_waiting)], words[np.uint64(n_waiting)] = own, closer
                    n_waiting += int(closer != 0)
