"""Weka keeps neighbours in slots. With ties they are not simply the k nearest, and their order affects the weights.

A query has k slots for each class. The class's rows are offered in order: the first fill the slots, and then one that
is strictly closer than the farthest held takes the first slot at that distance.
"""

from typing import NamedTuple, Protocol

import numpy as np

from fsparity.native.evaluators.relieff.scaling import Scaling, differences
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices

_DISTANCES_AT_ONCE = 1 << 16


class Layout(NamedTuple):
    rows: Indices
    """The table's rows are grouped by class here. Neighbours and queries are places in this order."""
    class_starts: Indices
    """Each class starts at its entry here in `rows`, and the last entry marks the end."""
    slot_starts: Indices
    """Each class starts at its entry here among a query's slots, and the last entry marks the end."""


class Finder(Protocol):
    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        """Fill `neighbours`, queries by slots. `done` of `total` queries came before, for the progress display."""


@with_twin
def finder_for(scaling: Scaling, layout: Layout, n_queries: int, workers: Workers) -> Finder:
    return _SideBySide(scaling, layout)


class _SideBySide:
    """This finder offers each row to all queries at once."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._scaling, self._layout = scaling, layout
        self._columns = np.ascontiguousarray(scaling.scaled(layout.rows, scaling.varying).T)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        (_, class_starts, slot_starts), of_queries = self._layout, self._columns.take(queries, axis=1)
        for label in range(len(class_starts) - 1):
            slots = neighbours[:, slot_starts[label] : slot_starts[label + 1]]
            held = np.full(slots.shape, np.inf)  # so empty slots fill first, and in order
            farthest, farthest_slot = np.full(len(queries), np.inf), np.zeros(len(queries), np.int64)
            for span in spans(class_starts[label + 1] - class_starts[label], _DISTANCES_AT_ONCE // len(queries)):
                rows = class_starts[label] + np.arange(*span)
                distances = self._distances(rows, of_queries, workers)
                distances[rows[:, None] == queries] = np.inf
                for row, offered in zip(rows.tolist(), distances, strict=True):
                    (takers,) = (offered < farthest).nonzero()
                    slot = farthest_slot[takers]
                    held[takers, slot], slots[takers, slot] = offered[takers], row
                    farthest_slot[takers] = slot = held.take(takers, axis=0).argmax(axis=1)
                    farthest[takers] = held[takers, slot]
                progress.advance("Finding neighbours", done + len(queries) * rows[-1] / class_starts[-1], total)

    def _distances(self, rows: Indices, of_queries: Floats, workers: Workers) -> Floats:
        """Return the distances as rows by queries, each summed in the order of the columns."""
        distances, gaps = np.zeros((2, len(rows), of_queries.shape[1]))
        for column, of_rows, own in zip(self._scaling.varying, self._columns[:, rows], of_queries, strict=True):
            if self._scaling.plain[column]:
                np.abs(np.subtract(of_rows[:, None], own, out=gaps), out=gaps)
            else:
                distinct, places = np.unique(of_rows, return_inverse=True)
                differences(distinct[:, None], own, self._scaling.missing_cost[column]).take(places, 0, gaps, "clip")
            distances += gaps
            workers.checkpoint()
        return np.asarray(distances)
