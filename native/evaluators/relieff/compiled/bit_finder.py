"""In tables whose columns are all or mostly two-valued, neighbours are found by counting differing bits."""

import numpy as np

from fsparity.native.evaluators.relieff.compiled.distances import (
    LANES,
    Panel,
    add_distances,
    aligned_zeros,
    make_panel,
    padded,
    query_pieces,
)
from fsparity.native.evaluators.relieff.compiled.slots import NO_RECHECK, Recheck, fill_slots
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.instructions import popcount
from fsparity.native.runtime.jit import at_run_time, kernel
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Floats, Indices

_QUERIES = 4


@kernel
def _pack_bits(scaled: Floats, words: Array) -> None:
    """Pack columns of 0 and 1 into `words`, which is words by rows."""
    for row in range(len(scaled)):
        for word in range(len(words)):
            bits = np.uint64(0)
            for bit in range(min(64, scaled.shape[1] - 64 * word)):
                bits |= np.uint64(scaled[row, np.uint64(64 * word + bit)] > 0) << np.uint64(bit)
            words[word, row] = bits


@kernel
def _count_differing_bits(words: Array, queries: Indices, strip: Array) -> None:
    """Fill in `strip`, four queries by all rows, from `words`, words by rows. With fewer queries, the last repeats.

    Four queries at a time spare loads, and two words at a time spare stores.
    """
    last = len(queries) - 1
    q0, q1, q2, q3 = queries[0], queries[min(1, last)], queries[min(2, last)], queries[last]
    d0, d1, d2, d3 = strip[0], strip[1], strip[2], strip[3]
    for word in range(0, len(words), 2):
        low, high = words[word], words[word + 1]
        l0, l1, l2, l3, h0, h1, h2, h3 = low[q0], low[q1], low[q2], low[q3], high[q0], high[q1], high[q2], high[q3]
        for row in range(len(low)):
            a, b = low[row], high[row]
            d0[row] = (d0[row] if word else 0) + popcount(a ^ l0) + popcount(b ^ h0)
            d1[row] = (d1[row] if word else 0) + popcount(a ^ l1) + popcount(b ^ h1)
            d2[row] = (d2[row] if word else 0) + popcount(a ^ l2) + popcount(b ^ h2)
            d3[row] = (d3[row] if word else 0) + popcount(a ^ l3) + popcount(b ^ h3)


@kernel
def _find(
    words: Array,
    others: Panel | None,
    recheck: Recheck,
    queries: Indices,
    layout: Layout,
    strip: Array,
    neighbours: Array,
) -> None:
    """Fill in `neighbours`, queries by slots. `others` has the columns that are not in `words`."""
    for first in range(0, len(queries), _QUERIES):
        group = queries[first : first + _QUERIES]
        _count_differing_bits(words, group, strip)
        if others is not None:
            add_distances(others, group, strip, at_run_time(0), words.shape[1])
        for at in range(len(group)):
            fill_slots(strip[at], group[at], layout, recheck, neighbours[first + at])


class BitFinder:
    """This finder takes two-valued columns 64 at a time, and adds any other columns afterwards."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._layout, rows = layout, layout.rows
        is_bit = scaling.two_valued[scaling.varying]
        bits, others = scaling.varying[is_bit], scaling.varying[~is_bit]
        self._words = aligned_zeros(2 * -(-len(bits) // 128), padded(len(rows))).view(np.uint64)
        for start, stop in spans(len(bits), 64):
            _pack_bits(scaling.scaled(rows, bits[start:stop]), self._words[start // 64 : start // 64 + 1])
        self._n_others, self._recheck = len(others), NO_RECHECK
        in_16_bits = not len(others) and len(bits) <= np.iinfo(np.uint16).max
        self._others = None if in_16_bits else make_panel(scaling, rows, others)
        if len(others):
            costs = np.empty(0) if scaling.plain[others].all() else scaling.missing_cost[scaling.varying]
            self._recheck = Recheck(scaling.scaled(rows, scaling.varying), costs)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        n_words, n_rows = self._words.shape

        def work(span: tuple[int, int]) -> None:
            part, width = slice(*span), n_rows + LANES  # rows a power of two apart would fight over the cache
            strip = (
                aligned_zeros(_QUERIES, width // 4).view(np.uint16)
                if self._others is None
                else aligned_zeros(_QUERIES, width)
            )
            _find(self._words, self._others, self._recheck, queries[part], self._layout, strip, neighbours[part])
            progress.advance("Finding neighbours", done + span[1], total)

        workers.map(work, query_pieces(len(queries), 4 * n_rows * (n_words + self._n_others), workers))
