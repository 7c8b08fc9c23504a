"""This module chooses the tests of a level's nodes by gain ratio.

A candidate is one column at one node, and a bin holds a candidate's rows of one value. Weka compares gains with a
tolerance that is far above their rounding, so their sums may run in any order.
"""

from typing import NamedTuple

import numpy as np

from fsparity.native.counting.stored import opens_run
from fsparity.native.learners.c45.tree import EPSILON, Items
from fsparity.native.learners.columns import Columns
from fsparity.native.numerics.logarithm import LN2, xlogx_table
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

LEAST_GAP = 1e-5
"""No cut is made between values that are closer than this."""
UNUSABLE = -np.inf
_MOST_SLOTS_A_CELL = 64


class Tests(NamedTuple):
    """`Tests` holds the best test of each candidate."""

    gains: Floats
    """The gain is `UNUSABLE` if the candidate allows no test."""
    ratios: Floats
    cuts: Floats


class _Bins(NamedTuple):
    weights: Indices
    """The shape is classes by bins. The bins of a candidate follow each other by ascending value."""
    values: Floats
    """The last bin of a candidate may have the value NaN, and then has no weight."""
    candidates: Indices
    firsts: Indices
    """Each candidate has its first bin here."""
    n_known: Indices
    """This many of each candidate's rows have a value."""


class _Candidates(NamedTuple):
    totals: Floats
    """This is the weight of each candidate's rows."""
    known: Indices
    """This is the weight of the rows that have a value, in units."""
    before: Floats
    """This is the entropy of those rows, in bits times their weight."""
    gains: Floats
    """This and the next two are filled in for each candidate's best test."""
    of_branches: Floats
    """This is the sum of x ln x over the weights of the branches."""
    cuts: Floats


class Splitter:
    """A splitter counts weight in whole units, so that running sums through many nodes do not round."""

    def __init__(self, columns: Columns, least_leaf: int, has_fractions: bool) -> None:
        self._columns, self._least_leaf, self._has_fractions = columns, least_leaf, has_fractions
        self._unit = 2.0 ** (int(columns.weights.sum()).bit_length() - 62) if has_fractions else 1.0
        self._xlogx_of_counts = xlogx_table(len(columns.labels))

    def best_tests(self, members: Indices, items: Items, totals: Floats) -> Tests:
        """Score each node's columns. `members` and the results are places by nodes."""
        bins, totals = self._bins(members, items), np.tile(totals, len(members))
        classes = np.add.reduceat(bins.weights, bins.firsts, axis=1)
        known = classes.sum(axis=0)
        before = (self._xlogx(known) - self._xlogx(classes).sum(axis=0)) / LN2
        is_nominal = self._columns.nominal[members.ravel()]
        gains, of_branches, cuts = (np.full(members.size, blank) for blank in (UNUSABLE, 0.0, np.nan))
        scored = _Candidates(totals, known, before, gains, of_branches, cuts)
        if is_nominal.any():
            self._score_levels(bins, is_nominal, scored)
        if not is_nominal.all():
            self._score_cuts(bins, classes, ~is_nominal, scored)
        spread = (_xlogx(totals) - of_branches - _xlogx(totals - known * self._unit)) / LN2
        ratios = np.where(np.abs(spread) < EPSILON, 0.0, gains / (spread / totals))
        return Tests(*(each.reshape(members.shape) for each in (gains, ratios, cuts)))

    def _bins(self, members: Indices, items: Items) -> _Bins:
        columns = self._columns
        starts = columns.starts[members]
        widths = columns.starts[members + 1] - starts
        offsets = widths.cumsum().reshape(widths.shape) - widths
        codes = columns.codes.take((members * len(columns.labels)).take(items.nodes, axis=1) + items.rows)
        slots, bin_of_cell = _distinct(offsets.take(items.nodes, axis=1) + codes, int(widths.sum()))
        firsts = slots.searchsorted(offsets.ravel())
        candidates = np.arange(members.size).repeat(np.diff(firsts, append=len(slots)))
        values = columns.values.take(slots + (starts - offsets).take(candidates))
        places = (columns.labels.take(items.rows) * len(slots) + bin_of_cell).ravel()
        of_cells = np.tile(items.weights / self._unit, len(members)) if self._has_fractions else None
        weights = np.bincount(places, of_cells, columns.n_classes * len(slots)).astype(np.int64, copy=False)
        weights, n_known = weights.reshape(-1, len(slots)), np.tile(np.bincount(items.nodes), len(members))
        if self._has_fractions:
            missing = np.flatnonzero(np.isnan(values))
            weights[:, missing] = 0
            n_known[candidates[missing]] -= np.bincount(bin_of_cell.ravel())[missing]
        return _Bins(weights, values, candidates, firsts, n_known)

    def _score_levels(self, bins: _Bins, is_nominal: Mask, scored: _Candidates) -> None:
        """Score the tests with a branch for each level."""
        own = np.flatnonzero(is_nominal.take(bins.candidates))
        weights, candidates = bins.weights.take(own, axis=1), bins.candidates.take(own)
        sizes = weights.sum(axis=0)
        of_classes, of_branches, n_large = (
            np.bincount(candidates, terms, len(is_nominal))
            for terms in (
                self._xlogx(weights).sum(axis=0),
                self._xlogx(sizes),
                self._least_leaf - sizes * self._unit < EPSILON,
            )
        )
        usable = np.flatnonzero(n_large >= 2)
        scored.gains[usable] = self._gains(scored, usable, (of_classes - of_branches)[usable])
        scored.of_branches[usable] = of_branches[usable]

    def _score_cuts(self, bins: _Bins, classes: Indices, is_numeric: Mask, scored: _Candidates) -> None:
        """Score the best cut of each numeric candidate. The bins' weights are used up."""
        least = 0.1 * (scored.known * self._unit) / len(classes)
        least = np.where(
            least - self._least_leaf < EPSILON, self._least_leaf, np.where(least - 25 > EPSILON, 25, least)
        )
        least[~is_numeric | (2 * least - bins.n_known > EPSILON)] = np.inf  # here Weka counts rows, not their weight
        running = bins.weights
        running[:, bins.firsts[1:]] -= classes[:, :-1]  # so that each candidate's sums start from 0
        np.cumsum(running, axis=1, out=running)
        left = running.sum(axis=0)
        right = scored.known.take(bins.candidates) - left
        is_allowed = least.take(bins.candidates) - np.minimum(left, right) * self._unit < EPSILON
        below = np.flatnonzero(is_allowed[:-1] & (bins.values[:-1] + LEAST_GAP < bins.values[1:]))
        candidates, on_left = bins.candidates.take(below), running.take(below, axis=1)
        of_classes = self._xlogx(on_left) + self._xlogx(classes.take(candidates, axis=1) - on_left)
        of_branches = self._xlogx(left.take(below)) + self._xlogx(right.take(below))
        gains = self._gains(scored, candidates, of_classes.sum(axis=0) - of_branches)
        n_cuts = np.bincount(candidates, minlength=len(is_numeric))
        usable, best = clear_maxima(gains, candidates, n_cuts)
        gains = gains[best] - np.log(n_cuts[usable]) / LN2 / scored.totals[usable]
        scored.gains[usable] = np.where(gains < EPSILON, UNUSABLE, gains)
        scored.of_branches[usable] = of_branches[best]
        scored.cuts[usable] = _between(bins.values[below[best]], bins.values[below[best] + 1])

    def _gains(self, scored: _Candidates, candidates: Indices, terms: Array) -> Floats:
        """Return the gains in bits per known row. `terms` are minus the entropies after the tests, in nats."""
        gains, known = scored.before.take(candidates) + terms / LN2, scored.known * self._unit
        if self._has_fractions:
            gains *= (known / scored.totals).take(candidates)
        return np.where(np.abs(gains) < EPSILON, 0.0, gains / known.take(candidates))

    def _xlogx(self, units: Indices) -> Floats:
        return _xlogx(units * self._unit) if self._has_fractions else self._xlogx_of_counts.take(units)


def _xlogx(weights: Array) -> Floats:
    return np.asarray(weights * np.log(np.where(weights < EPSILON, 1.0, weights)))


def _distinct(slots: Indices, n_slots: int) -> tuple[Indices, Array]:
    """Return the distinct slots in ascending order, and the place among them of each of `slots`."""
    if n_slots > _MOST_SLOTS_A_CELL * slots.size:
        distinct, places = np.unique(slots, return_inverse=True)
        return distinct, places.reshape(slots.shape)
    is_used, places = np.zeros(n_slots, bool), np.empty(n_slots, np.int32)
    is_used[slots] = True
    distinct = np.flatnonzero(is_used)
    places[distinct] = np.arange(len(distinct), dtype=np.int32)
    return distinct, places.take(slots)


def _between(below: Floats, above: Floats) -> Floats:
    """Return the midpoints, where they part the two values. The sum may overflow, or round up to the upper value."""
    middle = (below + above) / 2
    return np.where((middle >= below) & (middle != above), np.minimum(middle, np.nextafter(above, -np.inf)), below)


def clear_maxima(scores: Floats, groups: Indices, sizes: Array) -> tuple[Indices, Indices]:
    """Go through each group's scores as Weka does: starting from 0, one wins if it beats the best so far by `EPSILON`.

    Return the groups that have a winner, and the places of their last winners. `groups` must be ascending.
    """
    best, winners = np.zeros(len(sizes)), np.full(len(sizes), -1)
    np.maximum.at(best, groups, scores)
    # The scores above this floor leave a gap of `EPSILON` somewhere, so those below it cannot change the outcome.
    floors = np.maximum(best - (sizes + 1) * EPSILON, EPSILON)
    rivals = np.flatnonzero(scores > floors.take(groups))
    while len(rivals):
        firsts = rivals[opens_run(groups[rivals])]
        winners[groups[firsts]], best[groups[firsts]] = firsts, scores[firsts]
        rivals = rivals[scores[rivals] - best[groups[rivals]] > EPSILON]
    won = np.flatnonzero(winners >= 0)
    return won, winners[won]


def best_places(tests: Tests, is_averaged: Mask) -> tuple[Indices, Indices]:
    """Return the nodes that get a test, and for each the place of the best ratio among at least average gains."""
    n_places, n_nodes = is_averaged.shape
    is_averaged = is_averaged & (tests.gains != UNUSABLE)
    average = np.where(is_averaged, tests.gains, 0.0).sum(axis=0) / is_averaged.sum(axis=0)
    ratios = np.where(tests.gains >= average - 1e-3, tests.ratios, 0.0).T.ravel()
    nodes, winners = clear_maxima(ratios, np.arange(n_nodes).repeat(n_places), np.full(n_nodes, n_places))
    return nodes, winners % n_places
