"""ReliefF (Kononenko 1994) rewards a feature for differing between near rows only when their classes differ.

For each row in turn, the query, find the k nearest rows of every class by the sum of the features' differences.
Subtract from each weight the feature's mean difference to those of the query's class, and add its mean difference to
those of each other class, times that class's share of the other rows. Divide by the number of queries.

Weka keeps the neighbours in slots (`neighbours.py`), which settles ties and the order of summing.
"""

from functools import partial

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.stored import owners_of
from fsparity.native.evaluators.relieff.batches import (
    Batch,
    column_chunks,
    filled_slots,
    layout_of,
    neighbour_batches,
    sampled_rows,
)
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.evaluators.relieff.scaling import Scaling, differences, survey
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.blocks import rows_by_class
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_TERMS_AT_ONCE = 1 << 16


def relieff(table: Table, params: Params, workers: Workers) -> Floats:
    """Return the weights. Unlabelled rows are never queries or neighbours, but count in ranges, priors and divisor."""
    rows, class_starts = rows_by_class(table.labels, table.n_classes)
    layout, scaling = layout_of(rows, class_starts, params), survey(with_constant_dates(table), workers)
    turns, weights = sampled_rows(table.n_samples, params), np.zeros(table.n_features)

    def add(batch: Batch, columns: Indices) -> None:
        weights[columns] = updated(weights[columns], scaling, columns, batch, layout, workers)

    for batch in neighbour_batches(scaling, layout, turns[table.is_labelled[turns]], params, workers):
        stage = "Weighing features" if len(weights) > 10_000 else None
        workers.map(partial(add, batch), column_chunks(scaling, layout), stage)
    return weights * (1 / len(turns))


@with_twin
def updated(
    weights: Floats, scaling: Scaling, columns: Indices, batch: Batch, layout: Layout, workers: Workers
) -> Floats:
    """Return the columns' `weights` after adding each query's neighbours: its own class, then the others in order."""
    priors, label_of_slot = np.diff(layout.class_starts) / len(scaling.values), owners_of(layout.slot_starts)
    slots = np.argsort(label_of_slot != batch.labels[:, None], axis=1, kind="stable").ravel()
    places, labels = np.arange(len(batch.queries)).repeat(len(label_of_slot)), label_of_slot[slots]
    own_labels, n_filled = batch.labels[places], filled_slots(layout, batch.labels)[places, labels]
    of_others = 1.0 if len(priors) == 2 else priors[labels] / (1 - priors[own_labels])
    factors, filled = np.where(labels == own_labels, -1.0, of_others), slots - layout.slot_starts[labels] < n_filled
    scaled, turns = scaling.scaled(layout.rows, columns).T.copy(), np.flatnonzero(filled)
    for start, stop in spans(len(turns), _TERMS_AT_ONCE // len(columns)):
        some = turns[start:stop]
        pairs = places[some], slots[some]
        own, others = (scaled.take(rows, axis=1) for rows in (batch.queries[pairs[0]], batch.neighbours[pairs]))
        terms = differences(own, others, scaling.missing_cost[columns, None])
        terms = terms * batch.shares[pairs] if len(batch.shares) else terms / n_filled[some]
        terms *= factors[some]
        terms[:, 0] += weights
        weights = ordered_sums(terms, axis=1)
        workers.checkpoint()
    return weights
