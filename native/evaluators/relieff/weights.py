"""ReliefF (Kononenko 1994): a feature gains where near rows of other classes differ, and loses where its own do.

For each row in turn, the query, find the k nearest rows of every class by the sum of the features' differences.
Subtract from each weight the feature's mean difference to those of the query's class, and add its mean difference to
those of each other class, times that class's share of the other rows. Divide by the number of queries.

Weka keeps the neighbours in slots (`slots.py`), which settles ties and the order of summing.
"""

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.evaluators.relieff.neighbours import choose_finder
from fsparity.native.evaluators.relieff.scaling import Scaling, difference, survey
from fsparity.native.evaluators.relieff.slots import Layout
from fsparity.native.numerics.java_random import draw_rows, seeded
from fsparity.native.runtime.blocks import rows_by_class
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans

_SLOTS_PER_BATCH = 1 << 20
_CELLS_PER_CHUNK = 1 << 16
_FEWEST_COLUMNS_PER_CHUNK = 64
_ANY, _PLAIN, _TWO_VALUED = range(3)


def relieff(table: Table, params: Params, workers: Workers) -> Floats:
    rows, class_starts = rows_by_class(table)
    slot_starts = np.concatenate(([0], np.minimum(np.diff(class_starts), params["n_neighbors"]).cumsum()))
    layout, scaling = Layout(rows, class_starts, slot_starts), survey(table, workers)
    places = np.empty_like(rows)
    places[rows] = np.arange(len(rows))
    queries = places[_sampled_rows(table.n_samples, params)]
    finder, weights = choose_finder(scaling, layout, len(queries)), np.zeros(table.n_features)
    for start, stop in spans(len(queries), _SLOTS_PER_BATCH // int(slot_starts[-1])):
        neighbours = np.empty((stop - start, slot_starts[-1]), np.uint32)
        finder.find(queries[start:stop], neighbours, workers, start, len(queries))
        _add_batch(scaling, layout, queries[start:stop], neighbours, weights, workers)
    return weights * (1 / len(queries))


def _sampled_rows(n_samples: int, params: Params) -> Indices:
    if params["sample_size"] is None or params["sample_size"] >= n_samples:
        return np.arange(n_samples)
    return draw_rows(seeded(params["seed"]), params["sample_size"], n_samples)


def _add_batch(
    scaling: Scaling, layout: Layout, queries: Indices, neighbours: Array, weights: Floats, workers: Workers
) -> None:
    labels = layout.class_starts.searchsorted(queries, side="right") - 1

    def work(span: tuple[int, int]) -> None:
        columns = scaling.varying[slice(*span)]
        scaled = scaling.scaled(layout.rows, columns)
        kind = _TWO_VALUED if scaling.two_valued[columns].all() else _PLAIN if scaling.plain[columns].all() else _ANY
        if kind == _TWO_VALUED:
            scaled = scaled.astype(np.uint8)  # neighbours are read at random, so it pays to fit the cache
        sums = weights[columns]
        _update(scaled, kind, scaling.missing_cost[columns], queries, labels, neighbours, layout, sums)
        weights[columns] = sums

    width = max(_FEWEST_COLUMNS_PER_CHUNK, _CELLS_PER_CHUNK // len(layout.rows) // 32 * 32)
    workers.map(work, spans(len(scaling.varying), width), "Weighing features" if len(weights) > 10_000 else None)


@step
def _add_neighbour(
    own: Floats, other: Floats, kind: int, missing_cost: Floats, n_filled: float, factor: float, weights: Floats
) -> None:
    if kind == _TWO_VALUED:
        change = factor * (1 / n_filled)
        for column in range(len(weights)):
            weights[column] += change * (own[column] != other[column])
    elif kind == _PLAIN:
        for column in range(len(weights)):
            weights[column] += factor * (abs(own[column] - other[column]) / n_filled)
    else:
        for column in range(len(weights)):
            weights[column] += factor * (difference(own[column], other[column], missing_cost[column]) / n_filled)


@step
def _add_five_two_valued(own: Array, scaled: Array, rows: Array, change: float, weights: Floats) -> None:
    """The same sums in the same order as one neighbour at a time, with a fifth of the stores."""
    a, b, c, d, e = scaled[rows[0]], scaled[rows[1]], scaled[rows[2]], scaled[rows[3]], scaled[rows[4]]
    for at in range(len(weights)):
        total = weights[at] + change * (own[at] != a[at]) + change * (own[at] != b[at]) + change * (own[at] != c[at])
        weights[at] = total + change * (own[at] != d[at]) + change * (own[at] != e[at])


@kernel
def _update(
    scaled: Floats,
    kind: int,
    missing_cost: Floats,
    queries: Indices,
    labels: Indices,
    neighbours: Array,
    layout: Layout,
    weights: Floats,
) -> None:
    """Add each query's neighbours to `weights`: its own class first, then the others in order, each in slot order.

    `scaled` is rows by the columns of `weights` and `missing_cost`. `labels` has the queries' classes, and `neighbours`
    is queries by slots.
    """
    class_starts, slot_starts = layout.class_starts, layout.slot_starts
    n_classes, n_samples = len(class_starts) - 1, class_starts[-1]
    for place in range(len(queries)):
        own, own_label = scaled[queries[place]], labels[place]
        own_prior = (class_starts[own_label + 1] - class_starts[own_label]) / n_samples
        for turn in range(n_classes):
            label = own_label if turn == 0 else turn - 1 if turn <= own_label else turn
            size = class_starts[label + 1] - class_starts[label]
            n_filled = min(slot_starts[label + 1] - slot_starts[label], size - int(turn == 0))
            if n_filled == 0:
                continue
            factor = -1.0 if turn == 0 else 1.0 if n_classes == 2 else (size / n_samples) / (1 - own_prior)
            first, stop = slot_starts[label], slot_starts[label] + n_filled
            while kind == _TWO_VALUED and first + 5 <= stop:
                _add_five_two_valued(own, scaled, neighbours[place, first:], factor * (1 / n_filled), weights)
                first += 5
            for slot in range(first, stop):
                _add_neighbour(own, scaled[neighbours[place, slot]], kind, missing_cost, n_filled, factor, weights)
