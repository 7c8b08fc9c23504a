"""This is Fleuret's shortcut: worth only falls, so a column gets its next term only while it may still be the best."""

import numpy as np

from fsparity.native.evaluators.pairs.compiled import Counted, DenseEntropyLeft, left_by_pair
from fsparity.native.evaluators.pairs.information import DOUBT, PairInformation
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches import cmim
from fsparity.native.searches.cmim import Estimates, among_all
from fsparity.plumbing.arrays import Array, Floats, Indices


@cmim.find_contenders.twin
def contenders(information: PairInformation, estimates: Estimates, selected: Indices, workers: Workers) -> Indices:
    if not isinstance(left := information.left, DenseEntropyLeft):
        return among_all(information, estimates, selected)
    workers.checkpoint()
    counts = np.zeros(left.n_counts, np.int32)
    given = left.counted, information.left_alone, information.to_bits, information.relevance, information.by_relevance
    return np.sort(_catch_up(*given, estimates, selected, counts))


@kernel
def _catch_up(
    counted: Counted,
    left_alone: Floats,
    to_bits: float,
    relevance: Floats,
    by_relevance: Indices,
    estimates: Estimates,
    selected: Indices,
    counts: Array,
) -> Indices:
    """Return the contenders. Columns go by falling relevance, and stop once that is below the score to beat."""
    worth, n_terms, first_least, last_least = estimates
    to_beat, found, n_found = -1.0, np.empty(len(worth), np.int64), 0
    for column in by_relevance:
        if relevance[column] < to_beat:
            break
        while worth[column] >= to_beat and n_terms[column] <= len(selected):
            given = selected[n_terms[column] - 1]
            term = left_alone[given] - left_by_pair(counted, given, column, counts) * to_bits
            if term < worth[column] + DOUBT:
                first_least[column] = n_terms[column] if term < worth[column] - DOUBT else first_least[column]
                last_least[column], worth[column] = n_terms[column], min(worth[column], term)
            n_terms[column] += 1
        to_beat = max(to_beat, worth[column] - DOUBT)
        found[n_found] = column
        n_found += worth[column] >= to_beat
    n_left = 0
    for place in range(n_found):
        found[n_left] = found[place]
        n_left += worth[found[place]] >= to_beat
    return found[:n_left]
