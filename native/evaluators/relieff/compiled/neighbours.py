"""This module finds each query row's neighbours, by whichever way of measuring distance suits the table.

No way holds more than a bounded strip of the distance matrix.
"""

from fsparity.native.evaluators.relieff import neighbours as plain_neighbours
from fsparity.native.evaluators.relieff.compiled.bit_finder import BitFinder
from fsparity.native.evaluators.relieff.compiled.distances import (
    CELLS_PER_CHUNK,
    add_distances,
    aligned_zeros,
    make_panel,
    padded,
    query_pieces,
)
from fsparity.native.evaluators.relieff.compiled.mirror import MirrorFinder
from fsparity.native.evaluators.relieff.compiled.rounded_finder import RoundedFinder, distances_seldom_tie
from fsparity.native.evaluators.relieff.compiled.strips import nothing_held, offer_rows
from fsparity.native.evaluators.relieff.neighbours import Finder, Layout
from fsparity.native.evaluators.relieff.scaling import Scaling
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array, Indices

_QUERIES_PER_STRIP = 16
_CELLS_PER_STRIP = 1 << 15
_MOST_ROWS_OF_WIDE = 1024
_FEWEST_ROWS_TO_RECHECK = 2048
_MOST_SLOTS_TO_MIRROR = 1 << 22
_FEWEST_ROWS_TO_ROUND, _FEWEST_STEPS_TO_ROUND = 128, 1 << 22
_COLUMNS_TO_ROUND = range(16, 1 << 16)


@plain_neighbours.finder_for.twin
def choose_finder(scaling: Scaling, layout: Layout, n_queries: int, workers: Workers) -> Finder:
    n_samples, n_varying = len(layout.rows), len(scaling.varying)
    n_bits = int(scaling.two_valued[scaling.varying].sum())
    n_slots = max(layout.slot_starts[-1], len(layout.class_starts))
    # Measuring again pays only where the rows ruled out far outnumber those that come close.
    mostly_bits = n_bits >= 3 * (n_varying - n_bits) and n_samples >= _FEWEST_ROWS_TO_RECHECK
    if n_bits and (n_bits == n_varying or mostly_bits):
        return BitFinder(scaling, layout)
    if _rounding_pays(scaling, layout, n_queries):
        return RoundedFinder(scaling, layout, workers)
    if n_samples <= _MOST_ROWS_OF_WIDE and n_samples * n_varying > CELLS_PER_CHUNK:
        return _WideFinder(scaling, layout)
    if n_queries == n_samples > _MOST_ROWS_OF_WIDE and n_samples * n_slots <= _MOST_SLOTS_TO_MIRROR:
        return MirrorFinder(scaling, layout)
    return _PanelFinder(scaling, layout)


def _rounding_pays(scaling: Scaling, layout: Layout, n_queries: int) -> bool:
    n_samples, n_varying = len(layout.rows), len(scaling.varying)
    return bool(
        scaling.bounded
        and n_samples >= _FEWEST_ROWS_TO_ROUND
        and n_varying in _COLUMNS_TO_ROUND
        and n_queries * n_samples * n_varying >= _FEWEST_STEPS_TO_ROUND
        and scaling.plain[scaling.varying].all()
        and distances_seldom_tie(scaling, layout.rows)
    )


class _PanelFinder:
    """This finder keeps all the scaled columns, and takes a few queries at a time."""

    def __init__(self, scaling: Scaling, layout: Layout) -> None:
        self._layout, self._panel = layout, make_panel(scaling, layout.rows, scaling.varying)

    def find(self, queries: Indices, neighbours: Array, workers: Workers, done: int, total: int) -> None:
        n_columns, n_rows = self._panel.values.shape

        def work(span: tuple[int, int]) -> None:
            strip = aligned_zeros(min(span[1] - span[0], max(_QUERIES_PER_STRIP, _CELLS_PER_STRIP // n_rows)), n_rows)
            held = nothing_held(neighbours[slice(*span)], self._layout)
            for start in range(*span, len(strip)):
                part = slice(start, min(start + len(strip), span[1]))
                strip.fill(0)
                add_distances(self._panel, queries[part], strip, 0, n_rows)
                offer_rows(strip, queries[part], 0, self._layout.class_starts, held, start - span[0], None)
            progress.advance("Finding neighbours", done + span[1], total)

        workers.map(work, query_pieces(len(queries), n_rows * (n_columns + 1), workers))


class _WideFinder:
    """This finder, for few rows, scales a chunk of columns at a time, as all could take twice the table's memory."""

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
            held = nothing_held(neighbours[part], self._layout)
            offer_rows(strip, queries[part], 0, self._layout.class_starts, held, 0, None)

        workers.map(work, spans(len(queries), min(_MOST_ROWS_OF_WIDE, -(-len(queries) // workers.n_jobs))))
