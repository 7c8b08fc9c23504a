"""RReliefF (Robnik-Šikonja and Kononenko 1997): ReliefF for a numeric target.

Over each query's nearest rows, add up the target's differences (Nc), each feature's differences (Na), and their
products (Nb). With M turns, a feature scores Nb / Nc - (Na - Nb) / (M - Nc). A constant target gives NaN.

In Weka an unlabelled row skips its turn, which still counts in M, and yet it can be a neighbour.
"""

from functools import partial

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.evaluators.relieff.batches import Batch, column_chunks, layout_of, neighbour_batches, sampled_rows
from fsparity.native.evaluators.relieff.scaling import NUMERIC, difference, survey
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers


def rrelieff(table: Table, params: Params, workers: Workers) -> Floats:
    rows = np.arange(table.n_samples)
    layout, scaling = (
        layout_of(rows, np.array([0, table.n_samples]), params),
        survey(with_constant_dates(table), workers),
    )
    target, turns = _scaled_target(table, workers), sampled_rows(table.n_samples, params)
    n_filled = min(params["n_neighbors"], table.n_samples - 1)
    of_target, (of_features, of_both) = np.zeros(1), np.zeros((2, table.n_features))

    def add(batch: Batch, columns: Indices) -> None:
        sums = of_features[columns], of_both[columns]
        _update(scaling.scaled(rows, columns), scaling.missing_cost[columns], target[:, 0], batch, n_filled, *sums)
        of_features[columns], of_both[columns] = sums

    for batch in neighbour_batches(scaling, layout, turns[table.is_labelled[turns]], params, workers):
        _update(target, np.array([NUMERIC]), target[:, 0], batch, n_filled, of_target, np.zeros(1))
        workers.map(partial(add, batch), column_chunks(scaling, layout))
    with np.errstate(all="ignore"):
        return np.asarray(of_both / of_target - (of_features - of_both) / (len(turns) - of_target))


def _scaled_target(table: Table, workers: Workers) -> Floats:
    """As one column, scaled like a feature."""
    dates = frozenset([0] if table.arff is not None and table.arff.target_kind == "date" else [])
    alone = with_constant_dates(Table(table.labels[:, None], table.labels, (), dates=dates, arff=table.arff))
    return survey(alone, workers).scaled(np.arange(table.n_samples), np.array([0]))


@kernel
def _update(
    scaled: Floats,
    missing_cost: Floats,
    target: Floats,
    batch: Batch,
    n_filled: int,
    of_features: Floats,
    of_both: Floats,
) -> None:
    """Add each query's neighbours, in slot order. The last two have a place for each column of `scaled`."""
    for place in range(len(batch.queries)):
        query = batch.queries[place]
        for slot in range(n_filled):
            neighbour = batch.neighbours[place, slot]
            share = batch.shares[place, slot] if len(batch.shares) else 1 / n_filled
            own, other, in_target = (
                scaled[query],
                scaled[neighbour],
                difference(target[query], target[neighbour], NUMERIC),
            )
            for column in range(len(missing_cost)):
                gap = difference(own[column], other[column], missing_cost[column])
                of_both[column] += (in_target * gap) * share
                of_features[column] += gap * share
