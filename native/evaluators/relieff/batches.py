"""This module yields the queries of ReliefF and RReliefF with their neighbours, a batch at a time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.relieff.copies import AmongCopies, copies_in
from fsparity.native.evaluators.relieff.neighbours import Layout, finder_for
from fsparity.native.evaluators.relieff.scaling import Scaling, differences
from fsparity.native.numerics.java_random import draw_rows, seeded
from fsparity.native.numerics.quicksort import ascending_orders
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices

_SLOTS_PER_BATCH = 1 << 20
_CELLS_PER_CHUNK = 1 << 16
_FEWEST_COLUMNS_PER_CHUNK = 64


class Batch(NamedTuple):
    queries: Indices
    labels: Indices
    """Each query has its class here."""
    neighbours: Array
    """The shape is queries by slots."""
    shares: Floats
    """Each neighbour has its share of its class's weight here, as queries by slots. If empty, all weigh the same."""


def layout_of(rows: Indices, class_starts: Indices, params: Params) -> Layout:
    slot_starts = np.concatenate(([0], np.minimum(np.diff(class_starts), params["n_neighbors"]).cumsum()))
    return Layout(rows, class_starts, slot_starts)


def sampled_rows(n_samples: int, params: Params) -> Indices:
    if params["sample_size"] is None or params["sample_size"] >= n_samples:
        return np.arange(n_samples)
    return draw_rows(seeded(params["seed"]), params["sample_size"], n_samples)


def column_chunks(scaling: Scaling, layout: Layout) -> list[Indices]:
    width = max(_FEWEST_COLUMNS_PER_CHUNK, _CELLS_PER_CHUNK // len(layout.rows) // 32 * 32)
    return [scaling.varying[start:stop] for start, stop in spans(len(scaling.varying), width)]


def neighbour_batches(
    scaling: Scaling, layout: Layout, rows: Indices, params: Params, workers: Workers
) -> Iterator[Batch]:
    """Yield batches of queries with their neighbours. `rows` are the table's rows that act as queries, in order."""
    places = np.empty(len(scaling.values), np.int64)
    places[layout.rows] = np.arange(len(layout.rows))
    queries, n_slots = places[rows], int(layout.slot_starts[-1])
    copies = copies_in(scaling, layout, len(queries), workers)
    finder = (
        finder_for(scaling, layout, len(queries), workers) if copies is None else AmongCopies(scaling, copies, queries)
    )
    for start, stop in spans(len(queries), _SLOTS_PER_BATCH // n_slots):
        own, neighbours = queries[start:stop], np.zeros((stop - start, n_slots), np.uint32)
        finder.find(own, neighbours, workers, start, len(queries))
        batch = Batch(own, layout.class_starts.searchsorted(own, side="right") - 1, neighbours, np.empty((0, 0)))
        yield _by_distance(batch, scaling, layout, params["sigma"]) if params["by_distance"] else batch


def filled_slots(layout: Layout, own_labels: Indices) -> Indices:
    """Return the number of filled slots, as queries by classes. A row is not its own neighbour."""
    is_own = own_labels[:, None] == np.arange(len(layout.class_starts) - 1)
    return np.asarray(np.minimum(np.diff(layout.slot_starts), np.diff(layout.class_starts) - is_own))


def _by_distance(batch: Batch, scaling: Scaling, layout: Layout, sigma: int) -> Batch:
    """Return the batch with each class's neighbours sorted by distance and weighted by rank."""
    distances = np.zeros(batch.neighbours.shape)
    for columns in column_chunks(scaling, layout):
        add_distances(scaling.scaled(layout.rows, columns), scaling.missing_cost[columns], batch, distances)
    heights = np.array([math.exp(-((rank / sigma) * (rank / sigma))) for rank in range(layout.slot_starts[-1])])
    batch = batch._replace(shares=np.zeros(distances.shape))
    sort_and_weigh(batch, layout, distances, heights)
    return batch


@with_twin
def add_distances(scaled: Floats, missing_cost: Floats, batch: Batch, distances: Floats) -> None:
    """Add the differences in the columns of `scaled` to `distances`, queries by slots."""
    for values, cost in zip(scaled.T, missing_cost, strict=True):
        distances += differences(values[batch.queries, None], values[batch.neighbours], cost)


@with_twin
def sort_and_weigh(batch: Batch, layout: Layout, distances: Floats, heights: Floats) -> None:
    """Sort the batch's neighbours, and fill in its shares from `heights`, which has a place for each rank."""
    for first, n_filled in zip(layout.slot_starts, filled_slots(layout, batch.labels).T, strict=False):
        for count in set(n_filled.tolist()) - {0}:
            own = np.flatnonzero(n_filled == count), slice(first, first + count)
            batch.neighbours[own] = np.take_along_axis(batch.neighbours[own], ascending_orders(distances[own]), axis=1)
            batch.shares[own] = heights[:count] / ordered_sums(heights[:count])
