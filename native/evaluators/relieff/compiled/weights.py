"""These kernels add the neighbours' differences to the weights, one query at a time."""

import numpy as np

from fsparity.native.evaluators.relieff import batches, regression
from fsparity.native.evaluators.relieff import weights as plain_weights
from fsparity.native.evaluators.relieff.batches import Batch
from fsparity.native.evaluators.relieff.compiled.scaling import difference
from fsparity.native.evaluators.relieff.neighbours import Layout
from fsparity.native.evaluators.relieff.scaling import NUMERIC, Scaling
from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.runtime.instructions import divide_by_whole
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices

_ANY, _PLAIN, _TWO_VALUED = range(3)


@plain_weights.updated.twin
def updated(
    weights: Floats, scaling: Scaling, columns: Indices, batch: Batch, layout: Layout, workers: Workers
) -> Floats:
    scaled, priors = scaling.scaled(layout.rows, columns), np.diff(layout.class_starts) / len(scaling.values)
    kind = _TWO_VALUED if scaling.two_valued[columns].all() else _PLAIN if scaling.plain[columns].all() else _ANY
    if kind == _TWO_VALUED and not len(batch.shares):
        scaled = scaled.astype(np.uint8)  # neighbours are read at random, so it pays to fit the cache
    _update(scaled, kind, scaling.missing_cost[columns], batch, layout, priors, weights)
    return weights


@step
def _filled_slots(layout: Layout, label: int, own_label: int) -> int:
    """Return how many of a class's slots are filled for a query of the class `own_label`."""
    size = layout.class_starts[label + 1] - layout.class_starts[label]
    return int(min(layout.slot_starts[label + 1] - layout.slot_starts[label], size - int(label == own_label)))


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
    """Add five neighbours at once, in the same order as one at a time but with a fifth of the stores."""
    a, b, c, d, e = scaled[rows[0]], scaled[rows[1]], scaled[rows[2]], scaled[rows[3]], scaled[rows[4]]
    for at in range(len(weights)):
        total = weights[at] + change * (own[at] != a[at]) + change * (own[at] != b[at]) + change * (own[at] != c[at])
        weights[at] = total + change * (own[at] != d[at]) + change * (own[at] != e[at])


@step
def _add_five_plain(own: Array, scaled: Array, rows: Array, count: float, factor: float, weights: Floats) -> None:
    a, b, c, d, e = scaled[rows[0]], scaled[rows[1]], scaled[rows[2]], scaled[rows[3]], scaled[rows[4]]
    for at in range(len(weights)):
        value, total = float(own[at]), weights[at]
        total += factor * divide_by_whole(abs(value - a[at]), count)
        total += factor * divide_by_whole(abs(value - b[at]), count)
        total += factor * divide_by_whole(abs(value - c[at]), count)
        total += factor * divide_by_whole(abs(value - d[at]), count)
        weights[at] = total + factor * divide_by_whole(abs(value - e[at]), count)


@step
def _has_tiny_values(scaled: Array) -> bool:
    found = False
    for row in range(len(scaled)):
        for column in range(scaled.shape[1]):
            found |= (scaled[row, column] != 0) & (abs(scaled[row, column]) < 1e-250)
    return found


@kernel
def _update(
    scaled: Floats, kind: int, missing_cost: Floats, batch: Batch, layout: Layout, priors: Floats, weights: Floats
) -> None:
    """Add each query's neighbours to `weights`: its own class first, then the others in order, each in slot order.

    `scaled` is rows by the columns of `weights` and `missing_cost`. `priors` has each class's share of the rows.
    """
    neighbours, n_classes = batch.neighbours, len(priors)
    divides_fast = kind == _PLAIN and not _has_tiny_values(scaled)
    for place in range(len(batch.queries)):
        own, own_label = scaled[batch.queries[place]], batch.labels[place]
        for turn in range(n_classes):
            label = own_label if turn == 0 else turn - 1 if turn <= own_label else turn
            n_filled = _filled_slots(layout, label, own_label)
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
            while divides_fast and first + 5 <= stop:
                _add_five_plain(own, scaled, neighbours[place, first:], float(n_filled), factor, weights)
                first += 5
            for slot in range(first, stop):
                _add_neighbour(own, scaled[neighbours[place, slot]], kind, missing_cost, n_filled, factor, weights)


@regression.update.twin
@kernel
def update_for_numbers(
    scaled: Floats,
    missing_cost: Floats,
    target: Floats,
    batch: Batch,
    n_filled: int,
    of_features: Floats,
    of_both: Floats,
) -> None:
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


@batches.add_distances.twin
@kernel
def add_distances(scaled: Floats, missing_cost: Floats, batch: Batch, distances: Floats) -> None:
    for place in range(len(batch.queries)):
        query = np.uint64(batch.queries[place])
        for column in range(len(missing_cost)):
            own, cost = scaled[query, column], missing_cost[column]
            for slot in range(distances.shape[1]):
                distances[place, slot] += difference(own, scaled[batch.neighbours[place, slot], column], cost)


@batches.sort_and_weigh.twin
@kernel
def sort_and_weigh(batch: Batch, layout: Layout, distances: Floats, heights: Floats) -> None:
    rows = np.empty(distances.shape[1], np.int64)
    for place in range(len(batch.queries)):
        for label in range(len(layout.class_starts) - 1):
            first, n_filled, total = layout.slot_starts[label], _filled_slots(layout, label, batch.labels[place]), 0.0
            for rank in range(n_filled):
                rows[rank] = batch.neighbours[place, first + rank]
                total += heights[rank]
            sort_together(distances[place, first : first + n_filled], rows[:n_filled])
            for rank in range(n_filled):
                batch.neighbours[place, first + rank] = rows[rank]
                batch.shares[place, first + rank] = heights[rank] / total
