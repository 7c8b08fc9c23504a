"""These kernels compute the correlations and merits for a numeric target, one at a time."""

import math

import numpy as np

from fsparity.native.evaluators.cfs import many_levels, pearson, regression
from fsparity.native.evaluators.cfs.pearson import NO_COLUMN, Components
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats, Indices


@pearson.combined.twin
@kernel
def combined(components: Components, column: int, squares: Floats, products: Floats, shares: Floats) -> Floats:
    correlations, is_target = np.empty(len(components.nominal)), column == NO_COLUMN
    for other in range(len(correlations)):
        first, width, total = components.starts[other], components.starts[other + 1] - components.starts[other], 0.0
        for pair in range(len(squares) * width):  # the later column's components are the outer loop
            own, theirs = (
                (pair // width, pair % width) if column > other else (pair % len(squares), pair // len(squares))
            )
            scale = squares[own] * components.squares[first + theirs]
            size = abs(products[own, first + theirs] / math.sqrt(scale)) if scale > 0 else 0.0 if is_target else 1.0
            total += shares[own, first + theirs] * size
        if total == 0 and not is_target and (components.nominal[column] or components.nominal[other]):
            total = 1.0
        correlations[other] = np.float32(total)
    return correlations


@many_levels.indicator_squares.twin
@kernel
def indicator_squares(codes: Indices, shares: Floats) -> Floats:
    squares, elsewhere = np.zeros(len(shares)), shares * shares
    for code in codes:
        own = squares[code] + (1 - shares[code]) * (1 - shares[code])
        for level in range(len(squares)):
            squares[level] += elsewhere[level]
        squares[code] = own
    return squares


@regression.merits.twin
@kernel
def merits(rows: Floats, row_of: Indices, relevance: Floats, scales: Floats, subsets: Indices) -> Floats:
    merits, members = np.zeros(len(subsets)), np.empty(subsets.shape[1], np.int64)
    for subset in range(len(subsets)):
        summed, redundancy, size = 0.0, 0.0, 0
        for high in subsets[subset]:
            if high == NO_COLUMN:
                continue
            summed += scales[high] * relevance[high]
            redundancy += scales[high] * scales[high]
            for place in range(size):
                low = members[place]
                correlation = rows[row_of[high], low] if row_of[high] >= 0 else rows[row_of[low], high]
                redundancy += 2 * scales[high] * scales[low] * correlation
            members[size] = high
            size += 1
        if redundancy != 0:
            merits[subset] = summed / math.sqrt(redundancy)
    return merits
