"""These kernels do MIToolbox's arithmetic one table at a time, where a table has not many more cells than entries."""

import math

import numpy as np

from fsparity.native.evaluators.pairs import toolbox
from fsparity.native.evaluators.pairs.toolbox import Tables
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats, Indices

_CELLS_AN_ENTRY = 32


def _shape(tables: Tables, first: Indices, second: Indices) -> tuple[int, int] | None:
    """Return the numbers of states, or None if the tables would be mostly empty."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    return shape if math.prod(shape) * (int(tables.owners[-1]) + 1) <= _CELLS_AN_ENTRY * len(first) else None


@toolbox.paired.twin
def paired(tables: Tables, first: Indices, second: Indices) -> Indices:
    if (shape := _shape(tables, first, second)) is None:
        return toolbox.paired.plain(tables, first, second)
    return _paired(tables.owners, first, second, *shape)


@kernel
def _paired(owners: Indices, first: Indices, second: Indices, n_first: int, n_second: int) -> Indices:
    states, n_seen = np.empty(len(owners), np.int64), 0
    state_of, seen_in = np.empty(n_first * n_second, np.int64), np.full(n_first * n_second, -1)
    for at in range(len(owners)):
        cell = np.uint64(second[at] * n_first + first[at])
        n_seen = n_seen if at and owners[at] == owners[at - 1] else 0
        if seen_in[cell] != owners[at]:
            seen_in[cell], state_of[cell], n_seen = owners[at], n_seen, n_seen + 1
        states[at] = state_of[cell]
    return states


@toolbox.cell_sums.twin
def cell_sums(tables: Tables, first: Indices, second: Indices, n_divisions: int) -> Floats:
    if (shape := _shape(tables, first, second)) is None:
        return toolbox.cell_sums.plain(tables, first, second, n_divisions)
    counts = np.ones(len(first), np.int64) if tables.counts is None else np.asarray(tables.counts, np.int64)
    weights = np.empty(0) if tables.weights is None else tables.weights
    return _cell_sums(tables.owners, counts, weights, tables.n_samples, first, second, *shape, n_divisions)


@kernel
def _cell_sums(
    owners: Indices,
    counts: Indices,
    weights: Floats,
    n_samples: int,
    first: Indices,
    second: Indices,
    n_first: int,
    n_second: int,
    n_divisions: int,
) -> Floats:
    sums, at = np.empty(owners[-1] + 1), 0
    joint, weighed = np.zeros(n_first * n_second, np.int64), np.zeros(n_first * n_second)
    of_first, of_second = np.zeros(n_first, np.int64), np.zeros(n_second, np.int64)
    for table in range(len(sums)):
        while at < len(owners) and owners[at] == table:
            cell = np.uint64(second[at] * n_first + first[at])
            joint[cell] += counts[at]
            of_first[np.uint64(first[at])] += counts[at]
            of_second[np.uint64(second[at])] += counts[at]
            if len(weights):
                weighed[cell] += weights[at]
            at += 1
        summed = 0.0
        for outer in range(n_second):
            for inner in range(n_first if of_second[outer] else 0):
                cell = np.uint64(outer * n_first + inner)
                if joint[cell]:
                    ratio = share = joint[cell] / n_samples
                    ratio = ratio / (of_first[inner] / n_samples) if n_divisions == 2 else ratio
                    ratio = ratio / (of_second[outer] / n_samples) if n_divisions else ratio
                    summed += (weighed[cell] / joint[cell] * share if len(weights) else share) * math.log(ratio)
                    joint[cell], weighed[cell] = 0, 0.0
            of_second[outer] = 0
        for inner in range(n_first):
            of_first[inner] = 0
        sums[table] = summed / LN2
    return sums
