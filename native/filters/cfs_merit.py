"""CFS's merit of a subset, and of all its neighbours at once.

Correlations are float32 values, so their sums in float64 are exact until they grow large. While they are exact a child
follows from its parent in one step; beyond that it is summed afresh in Weka's order.

The correlation of columns a and b is `rows[row_of[a], slots[b]]`; `a` must be a member.
"""

import math

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.native.runtime.jit import inline, kernel

_EXACT_RANGE = 2.0**29  # a float64 has 29 more bits than a float32
_EXACT_RELEVANCE = 1024.0  # the same for class correlations, which are 0 or at least 1e-6


@inline
def _merit(relevance: float, redundancy: float) -> float:
    return relevance / math.sqrt(redundancy) if redundancy else 0.0


@kernel
def ordered_merit(rows: Array, member_rows: Indices, member_slots: Indices, relevance: Floats) -> float:
    """One member may lack a row, marked -1."""
    summed, redundancy = 0.0, 0.0
    for high in range(len(member_rows)):
        summed += relevance[high]
        redundancy += 1
        for low in range(high):
            own, other = (high, low) if member_rows[high] >= 0 else (low, high)
            redundancy += 2 * float(rows[member_rows[own], member_slots[other]])
    return _merit(summed, redundancy)


@kernel
def _merit_after_flip(
    rows: Array, row_of: Indices, slots: Indices, relevance: Floats, members: Indices, column: int
) -> float:
    flipped, size = np.empty(len(members) + 1, np.int64), 0
    for member in members:
        if member < column:
            flipped[size] = member
            size += 1
    if size == len(members) or members[size] != column:
        flipped[size] = column
        size += 1
    for member in members:
        if member > column:
            flipped[size] = member
            size += 1
    member_rows, member_slots, member_relevance = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size)
    for place in range(size):
        member = flipped[place]
        member_rows[place], member_slots[place] = row_of[member], slots[member]
        member_relevance[place] = relevance[member]
    return ordered_merit(rows, member_rows, member_slots, member_relevance)


@inline
def _link(rows: Array, row_of: Indices, members: Indices, column: int, slot: int) -> tuple[float, float]:
    """The sum and the least of a column's correlations with the other members."""
    summed, least = 0.0, 1.0
    for member in members:
        if member != column:
            correlation = float(rows[row_of[member], slot])
            summed += correlation
            least = correlation if correlation < least else least
    return summed, least


@kernel
def _totals(
    rows: Array, row_of: Indices, slots: Indices, relevance: Floats, members: Indices
) -> tuple[float, float, float]:
    """The merit's numerator, its squared denominator, and the least correlation in that."""
    summed, redundancy, least = 0.0, 0.0, 1.0
    for member in members:
        link, least_link = _link(rows, row_of, members, member, slots[member])
        summed, redundancy, least = summed + relevance[member], redundancy + 1 + link, min(least, least_link)
    return summed, redundancy, least


@kernel
def merits_with(
    rows: Array, row_of: Indices, slots: Indices, relevance: Floats, members: Indices, columns: Indices
) -> Floats:
    summed, redundancy, least = _totals(rows, row_of, slots, relevance, members)
    merits, with_constant = np.empty(len(columns)), _merit(summed, redundancy + 1 + 2 * len(members))
    parent_exact = summed + 1 < _EXACT_RELEVANCE
    for child in range(len(columns)):
        column = columns[child]
        if slots[column] < 0:
            link, least_link, merit = float(len(members)), 1.0, with_constant
        else:
            link, least_link = _link(rows, row_of, members, column, slots[column])
            merit = _merit(summed + relevance[column], redundancy + 1 + 2 * link)
        if not (parent_exact and redundancy + 1 + 2 * link < min(least, least_link) * _EXACT_RANGE):
            merit = _merit_after_flip(rows, row_of, slots, relevance, members, column)
        merits[child] = merit
    return merits


@kernel
def merits_without(
    rows: Array, row_of: Indices, slots: Indices, relevance: Floats, members: Indices, start: int, stop: int
) -> Floats:
    summed, redundancy, least = _totals(rows, row_of, slots, relevance, members)
    merits = np.empty(stop - start)
    for child in range(stop - start):
        column = members[start + child]
        if summed < _EXACT_RELEVANCE and redundancy < least * _EXACT_RANGE:
            link, _ = _link(rows, row_of, members, column, slots[column])
            merits[child] = _merit(summed - relevance[column], redundancy - 1 - 2 * link)
        else:
            merits[child] = _merit_after_flip(rows, row_of, slots, relevance, members, column)
    return merits
