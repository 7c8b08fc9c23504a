"""This module computes CFS's merit of a subset, and of all its neighbours at once.

Correlations are float32 values, so their sums in float64 are exact until they grow large. While they are exact a child
follows from its parent in one step; beyond that it is summed afresh in Weka's order.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import flipped
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

EXACT_RANGE = 2.0**29  # a float64 has 29 more bits than a float32
EXACT_RELEVANCE = 1024.0  # sums of class correlations, which are 0 or at least 1e-6, are exact below this


class Correlations(NamedTuple):
    """Member a and column b have the correlation `rows[row_of[a], variable_of[b]]`, which is 1 if b is a."""

    rows: Array
    """Each float32 row has a place for every variable, and a last one that all constant columns share."""
    row_of: Indices
    """Each column has its row's index here, or -1 if it has no row."""
    variable_of: Indices
    """Each column has its variable's index here, or -1 if it is constant."""
    relevance: Floats
    """A column's relevance is its correlation with the class."""


class Links:
    """`Links` sums each variable's correlations with the latest subset, since the next subset usually extends it."""

    def __init__(self) -> None:
        self._members: set[int] = set()
        self.sums, self.least = np.zeros(1), np.ones(())

    def move_to(self, known: Correlations, members: Indices) -> None:
        wanted = set(members.tolist())
        if not (self._members and self._members <= wanted):
            self._members, self.sums, self.least = set(), np.zeros(known.rows.shape[1]), np.ones(())
        added = known.rows[known.row_of[list(wanted - self._members)]]
        self._members, self.least = wanted, np.minimum(self.least, added.min(initial=1))
        self.sums += added.sum(axis=0, dtype=np.float64)


@with_twin
def merit_among(correlations: Array, relevance: Floats) -> float:
    """Return the merit, summed in Weka's order. Only the `correlations` below the diagonal are read."""
    return float(_merits(ordered_sums(relevance), ordered_sums(_terms(correlations))))


def _terms(correlations: Array) -> Floats:
    """Return the denominator's terms: for each member, 1 and then twice its correlation with each earlier member."""
    size = len(correlations)
    return np.asarray(np.column_stack((np.ones(size), 2 * correlations))[np.tri(size, size + 1, dtype=bool)])


@with_twin
def estimates_with(known: Correlations, members: Indices, columns: Indices, links: Links) -> tuple[Floats, bool]:
    """Return the merit with each column added, summed in any order, and whether all the sums were exact."""
    links.move_to(known, members)
    relevance = known.relevance[members].sum() + known.relevance[columns]
    redundancy = (links.sums[known.variable_of[members]].sum() + 1) + 2 * links.sums[known.variable_of[columns]]
    is_exact = _are_exact(relevance.max(initial=0), redundancy.max(initial=0), links.least)
    return _merits(relevance, redundancy), bool(is_exact)


@with_twin
def merits_with(known: Correlations, members: Indices, columns: Indices, workers: Workers) -> Floats:
    """Return the merit with each column added, summed in Weka's order."""
    terms, size = _terms(_among(known, members)), len(members)
    starts, rows = np.arange(size + 1) * np.arange(1, size + 2) // 2, known.row_of[members]

    def merit(column: int) -> float:
        place, twice = members.searchsorted(column), 2.0 * known.rows[rows, known.variable_of[column]]
        places = np.append(np.full(place + 1, starts[place]), starts[place:-1] + place + 1)
        relevance = np.insert(known.relevance[members], place, known.relevance[column])
        return float(_merits(ordered_sums(relevance), ordered_sums(np.insert(terms, places, np.append(1.0, twice)))))

    return np.array(workers.map(merit, columns.tolist()))


@with_twin
def merits_without(known: Correlations, members: Indices, workers: Workers) -> Floats:
    among, relevance = _among(known, members), known.relevance[members]
    if _are_exact(relevance.sum(), among.sum(), among.min()):
        return _merits(relevance.sum() - relevance, among.sum() + 1 - 2 * among.sum(axis=1))
    return np.array(workers.map(lambda column: _ordered_merit(known, flipped(members, column)), members.tolist()))


@with_twin
def merits_of_masks(known: Correlations, subsets: Mask, workers: Workers) -> Floats:
    """Return each subset's merit. `subsets` is subsets by columns, and every column in use must have a row."""
    used = np.flatnonzero(subsets.any(axis=0) & (known.variable_of >= 0))
    among, held = _among(known, used), subsets[:, used].astype(np.float64)
    relevance, n_constant = held @ known.relevance[used], subsets.sum(axis=1) - held.sum(axis=1)
    redundancy = ((held @ among) * held).sum(axis=1) + n_constant * (n_constant + 2 * held.sum(axis=1))
    merits, inexact = _merits(relevance, redundancy), ~_are_exact(relevance, redundancy, among.min(initial=1))
    merits[inexact] = workers.map(lambda subset: _ordered_merit(known, np.flatnonzero(subset)), list(subsets[inexact]))
    return merits


def _among(known: Correlations, members: Indices) -> Floats:
    return np.asarray(known.rows[known.row_of[members, None], known.variable_of[members]], np.float64)


def _ordered_merit(known: Correlations, members: Indices) -> float:
    return merit_among(_among(known, members), known.relevance[members])


def _merits(relevance: Floats, redundancy: Floats) -> Floats:
    return np.where(redundancy != 0, relevance / np.sqrt(redundancy), 0.0)


def _are_exact(relevance: Array, redundancy: Array, least_correlation: Array) -> Mask:
    return np.asarray((relevance < EXACT_RELEVANCE) & (redundancy < least_correlation * EXACT_RANGE))
