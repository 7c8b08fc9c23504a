"""The queries of ReliefF and RReliefF with their neighbours, a batch at a time."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.native.evaluators.relieff.neighbours import choose_finder
from fsparity.native.evaluators.relieff.scaling import Scaling, difference
from fsparity.native.evaluators.relieff.slots import Layout
from fsparity.native.numerics.java_random import draw_rows, seeded
from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans

_SLOTS_PER_BATCH = 1 << 20
_CELLS_PER_CHUNK = 1 << 16
_FEWEST_COLUMNS_PER_CHUNK = 64


class Batch(NamedTuple):
    queries: Indices
    labels: Indices
    """Each query's class."""
    neighbours: Array
    """Queries by slots."""
    shares: Floats
    """Queries by slots: each neighbour's share of its class's weight. Without rows, all weigh the same."""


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
    """`rows` are the table's rows that take a turn, in order."""
    places = np.empty(len(scaling.values), np.int64)
    places[layout.rows] = np.arange(len(layout.rows))
    queries, n_slots = places[rows], int(layout.slot_starts[-1])
    finder = choose_finder(scaling, layout, len(queries))
    for start, stop in spans(len(queries), _SLOTS_PER_BATCH // n_slots):
        own, neighbours = queries[start:stop], np.zeros((stop - start, n_slots), np.uint32)
        finder.find(own, neighbours, workers, start, len(queries))
        batch = Batch(own, layout.class_starts.searchsorted(own, side="right") - 1, neighbours, np.empty((0, 0)))
        yield _by_distance(batch, scaling, layout, params["sigma"]) if params["by_distance"] else batch


@step
def filled_slots(layout: Layout, label: int, own_label: int) -> int:
    """How many of a class's slots are filled, for a query of the class `own_label`."""
    size = layout.class_starts[label + 1] - layout.class_starts[label]
    return int(min(layout.slot_starts[label + 1] - layout.slot_starts[label], size - int(label == own_label)))


def _by_distance(batch: Batch, scaling: Scaling, layout: Layout, sigma: int) -> Batch:
    """With each class's neighbours sorted by distance, and weighed by their rank."""
    distances = np.zeros(batch.neighbours.shape)
    for columns in column_chunks(scaling, layout):
        _add_distances(scaling.scaled(layout.rows, columns), scaling.missing_cost[columns], batch, distances)
    heights = np.array([math.exp(-((rank / sigma) * (rank / sigma))) for rank in range(layout.slot_starts[-1])])
    batch = batch._replace(shares=np.zeros(distances.shape))
    _sort_and_weigh(batch, layout, distances, heights)
    return batch


@kernel
def _add_distances(scaled: Floats, missing_cost: Floats, batch: Batch, distances: Floats) -> None:
    """Add the differences in the columns of `scaled` to `distances`, queries by slots."""
    for place in range(len(batch.queries)):
        query = np.uint64(batch.queries[place])
        for column in range(len(missing_cost)):
            own, cost = scaled[query, column], missing_cost[column]
            for slot in range(distances.shape[1]):
                distances[place, slot] += difference(own, scaled[batch.neighbours[place, slot], column], cost)


@kernel
def _sort_and_weigh(batch: Batch, layout: Layout, distances: Floats, heights: Floats) -> None:
    """Sort the batch's neighbours, and fill in its shares from `heights`, which has a place for each rank."""
    rows = np.empty(distances.shape[1], np.int64)
    for place in range(len(batch.queries)):
        for label in range(len(layout.class_starts) - 1):
            first, n_filled, total = layout.slot_starts[label], filled_slots(layout, label, batch.labels[place]), 0.0
            for rank in range(n_filled):
                rows[rank] = batch.neighbours[place, first + rank]
                total += heights[rank]
            sort_together(distances[place, first : first + n_filled], rows[:n_filled])
            for rank in range(n_filled):
                batch.neighbours[place, first + rank] = rows[rank]
                batch.shares[place, first + rank] = heights[rank] / total
