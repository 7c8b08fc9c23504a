"""CFS's merit of a subset, and of all its neighbours at once.

Correlations are float32 values, so their sums in float64 are exact until they grow large. While they are exact a child
follows from its parent in one step; beyond that it is summed afresh in Weka's order.
"""

from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices, Mask
from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.jit import accelerated_by
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import flipped

EXACT_RANGE = 2.0**29  # a float64 has 29 more bits than a float32
EXACT_RELEVANCE = 1024.0  # the same for class correlations, which are 0 or at least 1e-6


class Correlations(NamedTuple):
    """That of columns a and b is `rows[row_of[a], variable_of[b]]`, where a must be a member."""

    rows: Array
    """Float32, by variables, with one more place at the end for every constant column."""
    row_of: Indices
    """For each column; -1 if it has no row."""
    variable_of: Indices
    """For each column; -1 if it is constant."""
    relevance: Floats
    """Each column's correlation with the class."""


@accelerated_by("evaluators.cfs.compiled_merit:merit_among")
def merit_among(correlations: Array, relevance: Floats) -> float:
    """The merit, summed in Weka's order. Of the members' `correlations`, those below the diagonal count."""
    terms = np.column_stack((np.ones(len(relevance)), 2 * correlations))[
        np.tri(len(relevance), len(relevance) + 1, dtype=bool)
    ]
    return float(_merits(ordered_sums(relevance), ordered_sums(terms)))


@accelerated_by("evaluators.cfs.compiled_merit:merits_with")
def merits_with(known: Correlations, members: Indices, columns: Indices, workers: Workers) -> Floats:
    among, variables = _among(known, members), known.variable_of[columns]
    with_members = known.rows[known.row_of[members]]
    relevance = known.relevance[members].sum() + known.relevance[columns]
    redundancy = among.sum() + 1 + 2 * with_members.sum(axis=0, dtype=np.float64)[variables]
    least = np.minimum(among.min(initial=1), with_members.min(axis=0, initial=1))[variables]
    merits, inexact = _merits(relevance, redundancy), np.flatnonzero(~_are_exact(relevance, redundancy, least))
    # Constant columns differ only in where they fall among the members.
    kinds = np.where(variables[inexact] < 0, -1 - members.searchsorted(columns[inexact]), inexact)
    _, firsts, kind_of = np.unique(kinds, return_index=True, return_inverse=True)
    afresh = workers.map(
        lambda column: _ordered_merit(known, flipped(members, column)), columns[inexact[firsts]].tolist()
    )
    merits[inexact] = np.array(afresh)[kind_of]
    return merits


@accelerated_by("evaluators.cfs.compiled_merit:merits_without")
def merits_without(known: Correlations, members: Indices, workers: Workers) -> Floats:
    among, relevance = _among(known, members), known.relevance[members]
    if _are_exact(relevance.sum(), among.sum(), among.min()):
        return _merits(relevance.sum() - relevance, among.sum() + 1 - 2 * among.sum(axis=1))
    return np.array(workers.map(lambda column: _ordered_merit(known, flipped(members, column)), members.tolist()))


@accelerated_by("evaluators.cfs.compiled_merit:merits_of_masks")
def merits_of_masks(known: Correlations, subsets: Mask, workers: Workers) -> Floats:
    """`subsets` is subsets by columns, and every column in any of them has a row."""
    used = np.flatnonzero(subsets.any(axis=0) & (known.variable_of >= 0))
    among, held = _among(known, used), subsets[:, used].astype(np.float64)
    relevance, n_constant = held @ known.relevance[used], subsets.sum(axis=1) - held.sum(axis=1)
    redundancy = ((held @ among) * held).sum(axis=1) + n_constant * (n_constant + 2 * held.sum(axis=1))
    merits, inexact = _merits(relevance, redundancy), ~_are_exact(relevance, redundancy, among.min(initial=1))
    merits[inexact] = workers.map(lambda subset: _ordered_merit(known, np.flatnonzero(subset)), list(subsets[inexact]))
    return merits


def _among(known: Correlations, members: Indices) -> Floats:
    """Members by members, with 1 on the diagonal. One of them may lack a row."""
    rows = known.row_of[members]
    among = known.rows[rows[:, None], known.variable_of[members]].astype(np.float64)
    among[rows < 0] = among[:, rows < 0].T
    np.fill_diagonal(among, 1)
    return among


def _ordered_merit(known: Correlations, members: Indices) -> float:
    return merit_among(_among(known, members), known.relevance[members])


def _merits(relevance: Floats, redundancy: Floats) -> Floats:
    return np.where(redundancy != 0, relevance / np.sqrt(redundancy), 0.0)


def _are_exact(relevance: Array, redundancy: Array, least_correlation: Array) -> Mask:
    return np.asarray((relevance < EXACT_RELEVANCE) & (redundancy < least_correlation * EXACT_RANGE))
