"""This kernel sorts rows stably by one column's codes."""

import numpy as np

from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Array, Indices


@kernel
def sort_by_code(rows: Indices, codes: Array, n_states: int) -> Indices:
    """Return `rows` sorted stably by code. `rows` must hold every row exactly once."""
    places = np.zeros(n_states, np.int64)
    for row in range(len(codes)):
        places[codes[row]] += 1
    before = 0
    for state in range(n_states):
        places[state], before = before, before + places[state]
    ordered = np.empty(len(rows), np.int64)
    for row in rows:
        code = codes[np.uint64(row)]
        ordered[np.uint64(places[code])] = row
        places[code] += 1
    return ordered
