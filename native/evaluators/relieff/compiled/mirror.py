"""This module finds all neighbours from half the distances: each is measured once and offered to both its rows.

Strips of rows go in order, each measured against itself and the rows after it. So a row is offered the earlier strips
first and the rest in its own turn, which is Weka's order.
"""

from functools import partial

import numpy as np

from fsparity.native.evaluators.relieff.compiled.distances import LANES, Panel, add_distances, aligned_zeros, make_panel
from fsparity.native.evaluators.relieff.compiled.strips import Held, nothing_held, offer_rows, take
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.instructions import lowest_bit
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices

_STEPS_PER_PIECE = 1 << 29


@kernel
def _offer_strip_to(distances: Floats, strip: Indices, labels: Indices, state: Held, first: int, last: int) -> None:
    """Offer the rows of `strip` to the queries from `first` to before `last`. `distances` is the strip by all rows."""
    for place in range(len(strip)):
        row = strip[place]
        offered, farthest = distances[place], state.farthest[labels[row]]
        for start in range(first, last, 64):
            closer = np.uint64(0)
            for bit in range(min(64, last - start)):
                at = np.uint64(start + bit)
                closer |= np.uint64(offered[at] < farthest[at]) << np.uint64(bit)
            while closer:
                query = start + lowest_bit(closer)
                closer &= closer - np.uint64(1)
                take(state, query, labels[row], row, offered[query])


@kernel
def _measure(panel: Panel, strip: Indices, distances: Floats, first: int, last: int) -> None:
    for place in range(len(strip)):
        sums = distances[place, first:last]
        for row in range(len(sums)):
            sums[row] = 0
    add_distances(panel, strip, distances, first, last)


class MirrorFinder:
    """This finder finds the neighbours of all rows when it is first asked for any."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._layout, self._panel = layout, make_panel(scaling, layout.rows, scaling.varying)
        sizes = np.diff(layout.class_starts)
        self._labels = np.repeat(np.arange(len(sizes)), sizes)
        self._state = nothing_held(np.zeros((len(layout.rows), layout.slot_starts[-1]), np.uint32), layout)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        if done == 0:
            self._find_all(workers)
        neighbours[:] = self._state.neighbours[queries]

    def _find_all(self, workers: Workers) -> None:
        (n_columns, n_padded), n_samples = self._panel.values.shape, len(self._labels)
        distances = aligned_zeros(LANES if workers.n_jobs == 1 else 4 * LANES, n_padded)
        for first, last in spans(n_samples, len(distances)):
            strip = np.arange(first, last)
            share = min((n_padded - first) // workers.n_jobs, _STEPS_PER_PIECE // (len(strip) * (n_columns + 1)))
            ahead = spans(n_padded - first, (share // LANES + 1) * LANES)
            workers.map(partial(self._measure_and_offer, strip, distances), ahead)
            workers.map(partial(self._receive, strip, distances), spans(len(strip), len(distances) // workers.n_jobs))
            progress.advance("Finding neighbours", n_samples**2 - (n_samples - last) ** 2, n_samples**2)

    def _measure_and_offer(self, strip: Indices, distances: Floats, ahead: tuple[int, int]) -> None:
        first, last = (strip[0] + offset for offset in ahead)
        _measure(self._panel, strip, distances, first, last)
        later = max(first, strip[-1] + 1), min(last, len(self._labels))
        _offer_strip_to(distances, strip, self._labels, self._state, *later)

    def _receive(self, strip: Indices, distances: Floats, span: tuple[int, int]) -> None:
        part, starts = slice(*span), self._layout.class_starts
        offer_rows(distances[part], strip[part], strip[0], starts, self._state, strip[span[0]], None)
