"""Finds each query row's neighbours, by whichever way of measuring distance suits the table.

No way holds more than a bounded strip of the distance matrix.
"""

from typing import Protocol

import numpy as np

from fsparity.core import progress
from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.relieff.distances import (
    CELLS_PER_CHUNK,
    Panel,
    add_distances,
    aligned_zeros,
    count_differing_bits,
    make_panel,
    pack_bits,
    padded,
)
from fsparity.native.relieff.mirror import MirrorFinder
from fsparity.native.relieff.scaling import Scaling
from fsparity.native.relieff.slots import Layout, fill_slots
from fsparity.native.runtime.jit import kernel, variable
from fsparity.native.runtime.workers import Workers, spans

_STEPS_PER_PIECE = 1 << 28
_FEWEST_STEPS_PER_THREAD = 1 << 22
_QUERIES_PER_STRIP = 16
_CELLS_PER_STRIP = 1 << 15
_MOST_ROWS_OF_WIDE = 1024
_FEWEST_ROWS_TO_RECHECK = 2048
_MOST_SLOTS_TO_MIRROR = 1 << 22
_NO_RECHECK = (np.empty((0, 0)), np.empty(0))


class Finder(Protocol):
    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        """Fill `neighbours`, queries by slots. `done` of `total` queries came before, for the progress display."""


def choose_finder(scaling: Scaling, layout: Layout, n_queries: int) -> Finder:
    n_samples, n_varying = len(layout.rows), len(scaling.varying)
    n_bits = int(scaling.two_valued[scaling.varying].sum())
    n_slots = max(layout.slot_starts[-1], len(layout.class_starts))
    # Measuring again pays only where the rows ruled out far outnumber those that come close.
    mostly_bits = n_bits >= 3 * (n_varying - n_bits) and n_samples >= _FEWEST_ROWS_TO_RECHECK
    if n_bits and (n_bits == n_varying or mostly_bits):
        return _BitFinder(scaling, layout)
    if n_samples <= _MOST_ROWS_OF_WIDE and n_samples * n_varying > CELLS_PER_CHUNK:
        return _WideFinder(scaling, layout)
    if n_queries == n_samples > _MOST_ROWS_OF_WIDE and n_samples * n_slots <= _MOST_SLOTS_TO_MIRROR:
        return MirrorFinder(scaling, layout)
    return _PanelFinder(scaling, layout)


def _query_pieces(n_queries: int, steps_per_query: int, workers: Workers) -> list[tuple[int, int]]:
    share = max(-(-n_queries // workers.n_jobs), _FEWEST_STEPS_PER_THREAD // steps_per_query)
    return spans(n_queries, min(share, max(_QUERIES_PER_STRIP, _STEPS_PER_PIECE // steps_per_query)))


@kernel
def _fill_strip(distances: Floats, queries: Indices, starts: tuple[Indices, Indices], neighbours: Array) -> None:
    no_rows, no_costs = np.empty((0, 0)), np.empty(0)
    for place in range(len(queries)):
        fill_slots(distances[place], queries[place], starts[0], starts[1], no_rows, no_costs, neighbours[place])


class _PanelFinder:
    """Keeps all scaled columns, and takes a few queries at a time."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._layout, self._panel = layout, make_panel(scaling, layout.rows, scaling.varying)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        n_columns, n_rows = self._panel[0].shape
        starts = self._layout.class_starts, self._layout.slot_starts

        def work(span: tuple[int, int]) -> None:
            strip = aligned_zeros(min(span[1] - span[0], max(_QUERIES_PER_STRIP, _CELLS_PER_STRIP // n_rows)), n_rows)
            for start in range(*span, len(strip)):
                part = slice(start, min(start + len(strip), span[1]))
                strip.fill(0)
                add_distances(self._panel, queries[part], strip, 0, n_rows)
                _fill_strip(strip, queries[part], starts, neighbours[part])
            progress.advance("Finding neighbours", done + span[1], total)

        workers.map(work, _query_pieces(len(queries), n_rows * (n_columns + 1), workers))


class _WideFinder:
    """For few rows: scales a chunk of columns at a time, as all of them could take twice the table's memory."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._scaling, self._layout = scaling, layout

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        rows, columns = self._layout.rows, self._scaling.varying

        def work(span: tuple[int, int]) -> None:
            part = slice(*span)
            strip = aligned_zeros(span[1] - span[0], padded(len(rows)))
            for start, stop in spans(len(columns), CELLS_PER_CHUNK // len(rows)):
                add_distances(
                    make_panel(self._scaling, rows, columns[start:stop]), queries[part], strip, 0, strip.shape[1]
                )
                workers.checkpoint()
                if span[0] == 0:
                    progress.advance("Finding neighbours", done + len(queries) * stop / len(columns), total)
            _fill_strip(strip, queries[part], (self._layout.class_starts, self._layout.slot_starts), neighbours[part])

        workers.map(work, spans(len(queries), min(_MOST_ROWS_OF_WIDE, -(-len(queries) // workers.n_jobs))))


@kernel
def _find_by_bits(
    words: Array,
    others: Panel,
    recheck: tuple[Floats, Floats],
    queries: Indices,
    starts: tuple[Indices, Indices],
    strip: Floats,
    neighbours: Array,
) -> None:
    for place in range(len(queries)):
        count_differing_bits(words, queries[place], strip[0])
        add_distances(others, queries[place : place + 1], strip, variable(0), strip.shape[1])
        fill_slots(strip[0], queries[place], starts[0], starts[1], recheck[0], recheck[1], neighbours[place])


class _BitFinder:
    """Counts differing bits for two-valued columns, 64 at a time, and adds any other columns afterwards."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._layout, rows = layout, layout.rows
        is_bit = scaling.two_valued[scaling.varying]
        bits, others = scaling.varying[is_bit], scaling.varying[~is_bit]
        self._words = aligned_zeros(2 * -(-len(bits) // 128), padded(len(rows))).view(np.uint64)
        for start, stop in spans(len(bits), 64):
            pack_bits(scaling.scaled(rows, bits[start:stop]), self._words[start // 64 : start // 64 + 1])
        self._others, self._recheck = make_panel(scaling, rows, others), _NO_RECHECK
        if len(others):
            costs = np.empty(0) if scaling.plain[others].all() else scaling.missing_cost[scaling.varying]
            self._recheck = scaling.scaled(rows, scaling.varying), costs

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        n_words, n_rows = self._words.shape
        starts = self._layout.class_starts, self._layout.slot_starts

        def work(span: tuple[int, int]) -> None:
            part, strip = slice(*span), aligned_zeros(1, n_rows)
            _find_by_bits(self._words, self._others, self._recheck, queries[part], starts, strip, neighbours[part])
            progress.advance("Finding neighbours", done + span[1], total)

        workers.map(work, _query_pieces(len(queries), 4 * n_rows * (n_words + len(self._others[0])), workers))
