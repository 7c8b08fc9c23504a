"""RReliefF (Robnik-Šikonja and Kononenko 1997) is ReliefF for a numeric target.

Over each query's nearest rows, add up the target's differences (Nc), each feature's differences (Na), and their
products (Nb). With M turns, a feature scores Nb / Nc - (Na - Nb) / (M - Nc). A constant target gives NaN.

In Weka an unlabelled row skips its turn, which still counts in M, and yet it can be a neighbour.
"""

from functools import partial

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.relieff.batches import Batch, column_chunks, layout_of, neighbour_batches, sampled_rows
from fsparity.native.evaluators.relieff.scaling import NUMERIC, differences, survey
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_TERMS_AT_ONCE = 1 << 16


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
        update(scaling.scaled(rows, columns), scaling.missing_cost[columns], target[:, 0], batch, n_filled, *sums)
        of_features[columns], of_both[columns] = sums

    for batch in neighbour_batches(scaling, layout, turns[table.is_labelled[turns]], params, workers):
        update(target, np.array([NUMERIC]), target[:, 0], batch, n_filled, of_target, np.zeros(1))
        workers.map(partial(add, batch), column_chunks(scaling, layout))
    return np.asarray(of_both / of_target - (of_features - of_both) / (len(turns) - of_target))


def _scaled_target(table: Table, workers: Workers) -> Floats:
    """Return the target as one column, scaled like a feature."""
    dates = frozenset([0] if table.arff is not None and table.arff.target_kind == "date" else [])
    alone = with_constant_dates(Table(table.labels[:, None], table.labels, (), dates=dates, arff=table.arff))
    return survey(alone, workers).scaled(np.arange(table.n_samples), np.array([0]))


@with_twin
def update(
    scaled: Floats,
    missing_cost: Floats,
    target: Floats,
    batch: Batch,
    n_filled: int,
    of_features: Floats,
    of_both: Floats,
) -> None:
    """Add each query's neighbours, in slot order, to `of_features` and `of_both`, which are by column of `scaled`."""
    queries, neighbours = batch.queries.repeat(n_filled), batch.neighbours[:, :n_filled].ravel()
    shares = batch.shares[:, :n_filled].ravel() if len(batch.shares) else np.ones(len(queries)) / n_filled
    in_target = differences(target[queries], target[neighbours], np.array(NUMERIC))
    for span in spans(len(queries), _TERMS_AT_ONCE // len(missing_cost)):
        some = slice(*span)
        gaps = differences(scaled[queries[some]], scaled[neighbours[some]], missing_cost)
        of_both[:] = ordered_sums(np.vstack((of_both, (in_target[some, None] * gaps) * shares[some, None])))
        of_features[:] = ordered_sums(np.vstack((of_features, gaps * shares[some, None])))
