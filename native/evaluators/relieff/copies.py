"""Where rows repeat, neighbours are found among the first k + 1 copies of each row, and only for those.

Once k copies have been offered to a query, either they fill the class's slots, or one was refused or replaced. Either
way no slot is farther than they are, so no later copy can enter. One more is kept, as a query is not offered itself.
And every copy after the first k is offered the same rows that matter, so all of those have the same neighbours.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import owners_of
from fsparity.native.evaluators.relieff.neighbours import Finder, Layout, finder_for
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Indices

_FEWEST_QUERIES = 2048
_MOST_DISTINCT = 0.9  # as a share of the rows
_MOST_SLOTS, _SLOTS_PER_BATCH = 1 << 26, 1 << 20
_FIRST_COLUMNS, _CELLS_AT_ONCE = 16, 1 << 22


class Copies(NamedTuple):
    layout: Layout
    """This has only the rows that are kept."""
    patterns: Indices
    """Kept rows have the same number here if they are equal in class and in every feature."""
    places: Indices
    """Each kept row has here its place in the whole layout."""
    stand_ins: Indices
    """Each row of the whole layout has here the kept row whose neighbours it has."""


def copies_in(scaling: Scaling, layout: Layout, n_queries: int, workers: Workers) -> Copies | None:
    """Return the rows to keep, or None if too few repeat for that to pay."""
    if n_queries < _FEWEST_QUERIES or (patterns := _patterns(scaling, layout, workers)) is None:
        return None
    order, counts, k = patterns.argsort(kind="stable"), np.bincount(patterns), np.diff(layout.slot_starts).max()
    last_kept, stand_ins = (counts.cumsum() - counts + k).repeat(counts), np.empty_like(order)
    stand_ins[order] = order[np.minimum(np.arange(len(order)), last_kept)]
    places = np.flatnonzero(stand_ins == np.arange(len(order)))
    if min(len(places), n_queries) * layout.slot_starts[-1] > _MOST_SLOTS:
        return None
    kept = Layout(layout.rows[places], places.searchsorted(layout.class_starts), layout.slot_starts)
    return Copies(kept, patterns[places], places, places.searchsorted(stand_ins))


def _patterns(scaling: Scaling, layout: Layout, workers: Workers) -> Indices | None:
    """Tell the rows apart by more and more columns, and give up as soon as most are distinct."""
    patterns, start, n_rows = owners_of(layout.class_starts), 0, len(layout.rows)
    while start < len(scaling.varying):
        columns = scaling.varying[start : start + min(_FIRST_COLUMNS + start, 1 + _CELLS_AT_ONCE // n_rows)]
        cells = np.column_stack((patterns, scaling.scaled(layout.rows, columns)))
        patterns = np.unique(cells.view(f"V{cells[0].nbytes}").ravel(), return_inverse=True)[1]
        if patterns.max() >= _MOST_DISTINCT * n_rows:
            return None
        start += len(columns)
        workers.checkpoint()
    return patterns


@with_twin
def finder_among(scaling: Scaling, copies: Copies, n_queries: int, workers: Workers) -> Finder:
    return finder_for(scaling, copies.layout, n_queries, workers)


class AmongCopies:
    """This finder finds the neighbours of all the queries' stand-ins when it is first asked for any."""

    def __init__(self, scaling: Scaling, copies: Copies, queries: Indices) -> None:
        self._scaling, self._copies = scaling, copies
        needed = np.flatnonzero(np.bincount(copies.stand_ins[queries]))
        self._needed = needed[copies.patterns[needed].argsort(kind="stable")]  # so that copies may share distances
        self._turn_of = np.empty(len(copies.places), np.int64)
        self._turn_of[self._needed] = np.arange(len(needed))
        self._found = np.zeros((len(needed), copies.layout.slot_starts[-1]), np.uint32)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        if done == 0:
            finder = finder_among(self._scaling, self._copies, len(self._needed), workers)
            for start, stop in spans(len(self._needed), _SLOTS_PER_BATCH // neighbours.shape[1]):
                finder.find(self._needed[start:stop], self._found[start:stop], workers, start, len(self._needed))
        neighbours[:] = self._copies.places[self._found[self._turn_of[self._copies.stand_ins[queries]]]]
