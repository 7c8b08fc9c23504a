"""These kernels compute the merits of `merit.py`, one subset at a time."""

import math

import numpy as np

from fsparity.native.evaluators.cfs import merit
from fsparity.native.evaluators.cfs.merit import EXACT_RANGE, EXACT_RELEVANCE, Correlations, Links
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

_STEPS_PER_PIECE = 1 << 28
_MOST_SIDE_BY_SIDE = 48


@merit.merit_among.twin
def merit_among(correlations: Array, relevance: Floats) -> float:
    places = np.arange(len(relevance))
    return _ordered_merit(correlations, places, places, relevance)


@merit.estimates_with.twin
def estimates_with(known: Correlations, members: Indices, columns: Indices, links: Links) -> tuple[Floats, bool]:
    return _estimates_with(*known, members, columns)


@merit.merits_with.twin
def merits_with(known: Correlations, members: Indices, columns: Indices, workers: Workers) -> Floats:
    pieces = spans(len(columns), _STEPS_PER_PIECE // (len(members) ** 2 + 1))
    return workers.joined(lambda span: _merits_with(known, members, columns[slice(*span)]), pieces)


@merit.merits_without.twin
def merits_without(known: Correlations, members: Indices, workers: Workers) -> Floats:
    pieces = spans(len(members), _STEPS_PER_PIECE // len(members) ** 2)
    return workers.joined(lambda span: _merits_without(known, members, *span), pieces)


@merit.merits_of_masks.twin
def merits_of_masks(known: Correlations, subsets: Mask, workers: Workers) -> Floats:
    if subsets.shape[1] <= _MOST_SIDE_BY_SIDE:
        return _merits_side_by_side(known, np.ascontiguousarray(subsets.T))
    pieces, subsets = spans(len(subsets), _STEPS_PER_PIECE // subsets.shape[1] ** 2), np.ascontiguousarray(subsets)
    return workers.joined(lambda span: _merits_of_masks(known, subsets[slice(*span)]), pieces)


@step
def _merit(relevance: float, redundancy: float) -> float:
    return relevance / math.sqrt(redundancy) if redundancy else 0.0


@kernel
def _ordered_merit(rows: Array, member_rows: Indices, member_variables: Indices, relevance: Floats) -> float:
    """Return the merit, summed in Weka's order. The last three arguments are by member, and one row may be -1."""
    summed, redundancy = 0.0, 0.0
    for high in range(len(member_rows)):
        summed += relevance[high]
        redundancy += 1
        for low in range(high):
            own, other = (high, low) if member_rows[high] >= 0 else (low, high)
            redundancy += 2 * float(rows[member_rows[own], member_variables[other]])
    return _merit(summed, redundancy)


@routine
def _merit_after_flip(known: Correlations, members: Indices, column: int) -> float:
    rows, row_of, variable_of, relevance = known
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
    member_rows, member_variables, member_relevance = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size)
    for place in range(size):
        member = flipped[place]
        member_rows[place], member_variables[place] = row_of[member], variable_of[member]
        member_relevance[place] = relevance[member]
    return _ordered_merit(rows, member_rows, member_variables, member_relevance)


@step
def _link(rows: Array, row_of: Indices, members: Indices, column: int, variable: int) -> tuple[float, float]:
    """Return the sum and the least of a column's correlations with the other members."""
    summed, least = 0.0, 1.0
    for member in members:
        if member != column:
            correlation = float(rows[row_of[member], variable])
            summed += correlation
            least = correlation if correlation < least else least
    return summed, least


@routine
def _totals(known: Correlations, members: Indices) -> tuple[float, float, float]:
    """Return the merit's numerator, its squared denominator, and the least correlation in the denominator."""
    rows, row_of, variable_of, relevance = known
    summed, redundancy, least = 0.0, 0.0, 1.0
    for member in members:
        link, least_link = _link(rows, row_of, members, member, variable_of[member])
        summed, redundancy, least = summed + relevance[member], redundancy + 1 + link, min(least, least_link)
    return summed, redundancy, least


@kernel
def _estimates_with(
    rows: Array, row_of: Indices, variable_of: Indices, relevance: Floats, members: Indices, columns: Indices
) -> tuple[Floats, bool]:
    links, summed, redundancy, least = np.zeros(rows.shape[1]), 0.0, 1.0, np.float32(1)
    for member in members:
        own, summed = rows[row_of[member]], summed + relevance[member]
        for variable in range(len(links)):
            links[variable] += own[variable]
            least = own[variable] if own[variable] < least else least
    for member in members:
        redundancy += links[variable_of[member]]
    merits, most = np.empty(len(columns)), 0.0
    for child in range(len(columns)):
        total = redundancy + 2 * links[variable_of[columns[child]]]
        merits[child], most = _merit(summed + relevance[columns[child]], total), max(most, total)
    return merits, summed + 1 < EXACT_RELEVANCE and most < float(least) * EXACT_RANGE


@kernel
def _merits_with(known: Correlations, members: Indices, columns: Indices) -> Floats:
    merits = np.empty(len(columns))
    for child in range(len(columns)):
        merits[child] = _merit_after_flip(known, members, columns[child])
    return merits


@kernel
def _merits_without(known: Correlations, members: Indices, start: int, stop: int) -> Floats:
    rows, row_of, variable_of, relevance = known
    summed, redundancy, least = _totals(known, members)
    merits = np.empty(stop - start)
    for child in range(stop - start):
        column = members[start + child]
        if summed < EXACT_RELEVANCE and redundancy < least * EXACT_RANGE:
            link, _ = _link(rows, row_of, members, column, variable_of[column])
            merits[child] = _merit(summed - relevance[column], redundancy - 1 - 2 * link)
        else:
            merits[child] = _merit_after_flip(known, members, column)
    return merits


@kernel
def _merits_of_masks(known: Correlations, subsets: Mask) -> Floats:
    """Return each subset's merit. `subsets` is subsets by columns, and every column in use must have a row."""
    rows, row_of, variable_of, relevance = known
    merits, width = np.empty(len(subsets)), subsets.shape[1]
    members, member_rows, member_variables = (
        np.empty(width, np.int64),
        np.empty(width, np.int64),
        np.empty(width, np.int64),
    )
    member_relevance = np.empty(width)
    for subset in range(len(subsets)):
        size = n_constant = 0
        for column in range(width):
            members[size] = column
            size += subsets[subset, column] & (variable_of[column] >= 0)
            n_constant += subsets[subset, column] & (variable_of[column] < 0)
        summed, redundancy, least = _totals(known, members[:size])
        redundancy += n_constant * (n_constant + 2 * size)
        merits[subset] = _merit(summed, redundancy)
        if summed < EXACT_RELEVANCE and redundancy < least * EXACT_RANGE:
            continue
        size = 0
        for column in range(width):
            if subsets[subset, column]:
                member_rows[size], member_variables[size] = row_of[column], variable_of[column]
                member_relevance[size] = relevance[column]
                size += 1
        merits[subset] = _ordered_merit(rows, member_rows[:size], member_variables[:size], member_relevance[:size])
    return merits


@kernel
def _merits_side_by_side(known: Correlations, held: Mask) -> Floats:
    """Compute Weka's sums for many subsets of few columns, vectorised across subsets. `held` is columns by subsets."""
    rows, row_of, variable_of, relevance = known
    merits, summed, redundancy = np.empty(held.shape[1]), np.zeros(held.shape[1]), np.zeros(held.shape[1])
    for high in range(len(held)):
        own, gain = held[high], relevance[high]
        for subset in range(len(merits)):
            summed[subset] += gain if own[subset] else 0.0
            redundancy[subset] += 1.0 if own[subset] else 0.0
        for low in range(high if row_of[high] >= 0 else 0):
            other, twice = held[low], 2 * float(rows[row_of[high], variable_of[low]])
            for subset in range(len(merits)):
                redundancy[subset] += twice if own[subset] & other[subset] else 0.0
    for subset in range(len(merits)):
        merits[subset] = _merit(summed[subset], redundancy[subset])
    return merits
