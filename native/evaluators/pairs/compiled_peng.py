"""This kernel computes mutual information, one table at a time."""

import math

import numpy as np

from fsparity.native.counting.joint_counts import ACROSS, COUNT, DOWN
from fsparity.native.evaluators.pairs import peng
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Array, Floats, Indices


@peng.mutual_information.twin
@kernel
def mutual_information(cells: Array, starts: Indices, shares: Floats, most_states: int) -> Floats:
    information = np.empty(len(starts) - 1)
    row_shares, column_shares = np.zeros(most_states), np.zeros(most_states)
    for pair in range(len(information)):
        start, stop = np.uint64(starts[pair]), np.uint64(starts[pair + 1])
        for cell in range(start, stop):
            row_shares[cells[cell, DOWN]] += shares[cells[cell, COUNT]]
            column_shares[cells[cell, ACROSS]] += shares[cells[cell, COUNT]]
        summed = 0.0
        for cell in range(start, stop):
            share = shares[cells[cell, COUNT]]
            summed += share * math.log((share / column_shares[cells[cell, ACROSS]]) / row_shares[cells[cell, DOWN]])
        for cell in range(start, stop):
            row_shares[cells[cell, DOWN]] = column_shares[cells[cell, ACROSS]] = 0.0
        information[pair] = summed / LN2
    return information
