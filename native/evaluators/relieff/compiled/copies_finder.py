"""Where most rows have several copies, each distance is measured once and serves all copies of both rows."""

import numpy as np

from fsparity.native.evaluators.relieff import copies as plain_copies
from fsparity.native.evaluators.relieff.compiled.distances import add_distances, aligned_zeros, make_panel, query_pieces
from fsparity.native.evaluators.relieff.compiled.neighbours import choose_finder
from fsparity.native.evaluators.relieff.compiled.slots import Recheck, fill_slots
from fsparity.native.evaluators.relieff.copies import Copies
from fsparity.native.evaluators.relieff.neighbours import Finder, Layout
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices

_PATTERNS_PER_STRIP = 16
_COLUMNS_A_COPY = 6  # handing a distance to a copy takes about as long as measuring this many columns
_LEAD_OF_OTHERS = 3  # the other finders measure about this many times as fast, by halves or in integers


@plain_copies.finder_among.twin
def finder_among(scaling: Scaling, copies: Copies, n_queries: int, workers: Workers) -> Finder:
    n_copies, n_columns = len(copies.patterns) / (copies.patterns.max() + 1), (~scaling.two_valued).sum()
    if n_columns + _COLUMNS_A_COPY * n_copies < n_copies**2 * n_columns / _LEAD_OF_OTHERS:
        return CopiesFinder(scaling, copies)
    return choose_finder(scaling, copies.layout, n_queries, workers)


@kernel
def _fill_copies(
    distances: Floats, turns: Indices, patterns: Indices, queries: Indices, layout: Layout, neighbours: Array
) -> None:
    """Fill in `neighbours`. `distances` is a few patterns by all patterns, and `turns` gives each query's line."""
    no_recheck, to_rows = Recheck(np.empty((0, 0)), np.empty(0)), np.empty(len(patterns))
    for place in range(len(queries)):
        if place == 0 or turns[place] != turns[place - 1]:
            to_patterns = distances[turns[place]]
            for row in range(len(patterns)):
                to_rows[row] = to_patterns[np.uint64(patterns[row])]
        fill_slots(to_rows, queries[place], layout, no_recheck, neighbours[place])


class CopiesFinder:
    """This finder wants its queries in the order of their patterns."""

    def __init__(self, scaling: Scaling, copies: Copies) -> None:
        self._layout, self._patterns = copies.layout, copies.patterns
        firsts = np.unique(copies.patterns, return_index=True)[1]
        self._panel = make_panel(scaling, copies.layout.rows[firsts], scaling.varying)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        own, turns = np.unique(self._patterns[queries], return_inverse=True)
        starts, n_padded = turns.searchsorted(np.arange(len(own) + 1)), self._panel.values.shape[1]

        def work(span: tuple[int, int]) -> None:
            strip = aligned_zeros(_PATTERNS_PER_STRIP, n_padded)
            for first, last in span[0] + np.array(spans(span[1] - span[0], len(strip))):
                part = slice(starts[first], starts[last])
                strip.fill(0)
                add_distances(self._panel, own[first:last], strip, 0, n_padded)
                _fill_copies(strip, turns[part] - first, self._patterns, queries[part], self._layout, neighbours[part])
            progress.advance("Finding neighbours", done + starts[span[1]], total)

        steps = self._panel.values.size + len(self._patterns) * len(queries) // len(own)
        workers.map(work, query_pieces(len(own), steps, workers))
