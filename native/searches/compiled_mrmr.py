"""These kernels estimate mRMR's scores. As redundancy only grows, a short ranking can skip most estimates.

A candidate's sum is brought up to date only for as long as the sum so far still leaves it a chance.
"""

import numpy as np

from fsparity.native.counting.compiled.joint_counts import DenseCounter, Packed, packed_sum
from fsparity.native.evaluators.mutual_information import MutualInformation
from fsparity.native.numerics.logarithm import LN2
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches import mrmr
from fsparity.native.searches.mrmr import DOUBT, Estimates, EveryEstimate, score
from fsparity.plumbing.arrays import Array, Floats, Indices

_CANDIDATES_A_STEP = 4
_CELLS_A_CALL = 1 << 28
_BYTE = 256


@mrmr.new_estimates.twin
def estimates(
    information: MutualInformation, relevance: Floats, is_quotient: bool, pool: Indices, n_steps: int, workers: Workers
) -> Estimates:
    counter = information.counter
    if isinstance(counter, DenseCounter) and counter.codes.itemsize == 1 and _CANDIDATES_A_STEP * n_steps <= len(pool):
        return _FewEstimates(information, counter, relevance, is_quotient, workers)
    return EveryEstimate(information, relevance, is_quotient, pool)


class _FewEstimates:
    """The most relevant candidates come first, so that there is soon a good score to beat."""

    def __init__(
        self,
        information: MutualInformation,
        counter: DenseCounter,
        relevance: Floats,
        is_quotient: bool,
        workers: Workers,
    ) -> None:
        self._counter, self._information = counter, information
        self._relevance, self._is_quotient, self._workers = relevance, is_quotient, workers
        self.sums, self._n_summed = np.zeros(len(relevance)), np.zeros(len(relevance), np.int64)
        self._table = np.zeros(_BYTE * _BYTE, np.int32)

    def contenders(self, candidates: Indices, selected: Indices) -> Indices:
        most, to_beat = np.empty(len(candidates)), -np.inf
        counted = self._counter.codes, self._counter.packed, self._information.xlogx, self._information.own_sums
        given = *counted, self._relevance, self._is_quotient, self.sums, self._n_summed, self._table
        for span in spans(len(candidates), _CELLS_A_CALL // (len(selected) * counted[0].shape[1])):
            some = slice(*span)
            to_beat = _catch_up(*given, candidates[some], selected, to_beat, most[some])
            self._workers.checkpoint()
        return np.flatnonzero(most >= to_beat)


@step
def _table_sum(one: Array, other: Array, terms: Floats, table: Array) -> float:
    """Compute `packed_sum` for any two columns of bytes. `table` is all 0 between uses."""
    summed = 0.0
    for row in range(len(one)):
        table[np.uint64(int(one[row]) * _BYTE + int(other[row]))] += 1
    for row in range(len(one)):
        cell = np.uint64(int(one[row]) * _BYTE + int(other[row]))
        summed += terms[np.uint64(table[cell])]
        table[cell] = 0
    return summed


@kernel
def _catch_up(
    codes: Array,
    packed: Packed,
    xlogx: Floats,
    own_sums: Floats,
    relevance: Floats,
    is_quotient: bool,
    sums: Floats,
    n_summed: Indices,
    table: Array,
    candidates: Indices,
    selected: Indices,
    to_beat: float,
    most: Floats,
) -> float:
    """Fill in the `most` that each candidate could score, and return a lower bound on the best score."""
    share, scale, left = 1 / len(selected), 1 / (codes.shape[1] * LN2), np.empty(_BYTE, np.int64)
    starts = packed.starts
    for place in range(len(candidates)):
        column = candidates[place]
        while True:
            most[place] = score(relevance[column], sums[column] * share - DOUBT, is_quotient)
            if most[place] < to_beat:
                break
            if n_summed[column] == len(selected):
                to_beat = max(to_beat, score(relevance[column], sums[column] * share + DOUBT, is_quotient) - DOUBT)
                break
            other = selected[n_summed[column]]
            if starts[column + 1] > starts[column] and starts[other + 1] > starts[other]:
                joint = packed_sum(packed, other, column, xlogx, left)
            else:
                joint = _table_sum(codes[other], codes[column], xlogx, table)
            sums[column] += (joint - own_sums[column] + (xlogx[-1] - own_sums[other])) * scale
            n_summed[column] += 1
    return to_beat


@mrmr.find_contenders.twin
@kernel
def contenders(
    candidates: Indices, relevance: Floats, redundancy: Floats, latest: Floats, count: int, is_quotient: bool
) -> Indices:
    to_beat, share, places, n_places = -np.inf, 1 / count, np.empty(len(candidates), np.int64), 0
    for place in range(len(candidates)):
        column = np.uint64(candidates[place])
        redundancy[column] += latest[place]
        to_beat = max(to_beat, score(relevance[column], redundancy[column] * share + DOUBT, is_quotient) - DOUBT)
    for place in range(len(candidates)):
        column, places[np.uint64(n_places)] = np.uint64(candidates[place]), place
        n_places += score(relevance[column], redundancy[column] * share - DOUBT, is_quotient) >= to_beat
    return places[:n_places]
