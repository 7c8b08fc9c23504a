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
from fsparity.native.evaluators.relieff.batches import (
    Batch,
    column_chunks,
    filled_slots,
    layout_of,
    neighbour_batches,
    sampled_rows,
)
from fsparity.native.evaluators.relieff.scaling import Scaling, difference, survey
from fsparity.native.evaluators.relieff.slots import Layout
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.blocks import rows_by_class
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers

_ANY, _PLAIN, _TWO_VALUED = range(3)


def relieff(table: Table, params: Params, workers: Workers) -> Floats:
    """Unlabelled rows are no query and no neighbour, but count in the ranges, the classes' shares and the divisor."""
    rows, class_starts = rows_by_class(table)
    layout, scaling = layout_of(rows, class_starts, params), survey(with_constant_dates(table), workers)
    turns, weights = sampled_rows(table.n_samples, params), np.zeros(table.n_features)
    for batch in neighbour_batches(scaling, layout, turns[table.is_labelled[turns]], params, workers):
        _add_batch(scaling, layout, batch, weights, workers)
    return weights * (1 / len(turns))


def _add_batch(scaling: Scaling, layout: Layout, batch: Batch, weights: Floats, workers: Workers) -> None:
    priors = np.diff(layout.class_starts) / len(scaling.values)

    def work(columns: Indices) -> None:
        scaled = scaling.scaled(layout.rows, columns)
        kind = _TWO_VALUED if scaling.two_valued[columns].all() else _PLAIN if scaling.plain[columns].all() else _ANY
        if kind == _TWO_VALUED and not len(batch.shares):
            scaled = scaled.astype(np.uint8)  # neighbours are read at random, so it pays to fit the cache
        sums = weights[columns]
        _update(scaled, kind, scaling.missing_cost[columns], batch, layout, priors, sums)
        weights[columns] = sums

    workers.map(work, column_chunks(scaling, layout), "Weighing features" if len(weights) > 10_000 else None)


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
    scaled: Floats, kind: int, missing_cost: Floats, batch: Batch, layout: Layout, priors: Floats, weights: Floats
) -> None:
    """Add each query's neighbours to `weights`: its own class first, then the others in order, each in slot order.

    `scaled` is rows by the columns of `weights` and `missing_cost`. `priors` has each class's share of the rows.
    """
    neighbours, n_classes = batch.neighbours, len(priors)
    for place in range(len(batch.queries)):
        own, own_label = scaled[batch.queries[place]], batch.labels[place]
        for turn in range(n_classes):
            label = own_label if turn == 0 else turn - 1 if turn <= own_label else turn
            n_filled = filled_slots(layout, label, own_label)
            if n_filled == 0:
                continue
            factor = -1.0 if turn == 0 else 1.0 if n_classes == 2 else priors[label] / (1 - priors[own_label])
            first, stop = layout.slot_starts[label], layout.slot_starts[label] + n_filled
            if len(batch.shares):
                for slot in range(first, stop):
                    other, share = scaled[neighbours[place, slot]], batch.shares[place, slot]
                    for column in range(len(weights)):
                        gap = difference(float(own[column]), float(other[column]), missing_cost[column])
                        weights[column] += factor * (gap * share)
                continue
            while kind == _TWO_VALUED and first + 5 <= stop:
                _add_five_two_valued(own, scaled, neighbours[place, first:], factor * (1 / n_filled), weights)
                first += 5
            for slot in range(first, stop):
                _add_neighbour(own, scaled[neighbours[place, slot]], kind, missing_cost, n_filled, factor, weights)
