"""Codes that do not fit in memory stay in the blocks in which they were made, as a matrix of rows by variables.

A block is an array of codes. Or it is a SciPy matrix of each code minus the usual one, and is then counted as lists.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from fsparity.blocks.base import Need
from fsparity.blocks.matrix import Blocked, by_column
from fsparity.native.counting.code_lists import CodeLists, code_type
from fsparity.native.counting.stored import owners_of
from fsparity.plumbing.arrays import Array, Indices

_BYTES_REMEMBERED = 1 << 25
_BYTES_A_ROW_OF_A_SEARCH = 64
_COUNTING_LISTS = Need(per_cell=96, per_row=16)


class CodeBlocks:
    def __init__(self, matrix: Blocked, n_states: Indices) -> None:
        self.matrix, self.n_states = matrix, n_states
        self.of_one = lru_cache(max(2, _BYTES_REMEMBERED // matrix.shape[0]))(self._of_one)
        """This returns one variable's codes. The last few are remembered, as the chosen ones are wanted often."""

    @classmethod
    def of_states(cls, matrix: Blocked) -> "CodeBlocks":
        return cls(matrix, by_column(matrix, _n_states, stays_sparse=True))

    @property
    def counting_need(self) -> Need:
        """Return the memory that counting takes. The kernels widen the codes if any has more states than a byte."""
        is_wide = self.n_states.max(initial=0) > np.iinfo(np.uint8).max
        return Need(per_cell=12 if is_wide else 4, per_row=8) if self.matrix.n_stored is None else _COUNTING_LISTS

    @property
    def bytes_if_joined(self) -> int:
        """Return the memory that the codes would take here, with their bit planes or with a copy of their lists."""
        (n_rows, n_variables), n_stored = self.matrix.shape, self.matrix.n_stored
        width = np.dtype(code_type(int(self.n_states.max(initial=0)))).itemsize
        return _BYTES_A_ROW_OF_A_SEARCH * n_rows + int(
            (width + 1) * n_rows * n_variables if n_stored is None else 24 * n_stored.sum()
        )

    def joined(self) -> CodeLists | Array:
        matrix, (n_rows, n_variables) = self.matrix, self.matrix.shape
        if matrix.n_stored is not None:
            return CodeLists.joined([CodeLists.of_nothing(n_rows), *matrix.map(_as_lists, None, stays_sparse=True)])
        codes: Array = np.empty((n_variables, n_rows), code_type(int(self.n_states.max(initial=0))))
        for start, stop in matrix.spans(matrix.site.most_cells):
            codes[start:stop] = matrix[:, start:stop].toarray().T
        return codes

    def __getitem__(self, variables: Indices | slice) -> Array:
        """Return the codes of a few variables, as variables by rows."""
        return np.array([*map(self.of_one, np.arange(len(self.n_states))[variables].tolist())])

    def _of_one(self, variable: int) -> Array:
        (codes,) = self.matrix[:, [variable]].map(_as_array, None, Need(per_cell=1))
        return np.asarray(codes[0], code_type(int(self.n_states[variable])))


CodeTable = CodeLists | Array | CodeBlocks
"""Codes come as lists, as a dense array of variables by rows, or in blocks of either kind."""


def as_codes(block: Any) -> CodeLists | Array:
    return block.T if isinstance(block, np.ndarray) else _as_lists(block)


def as_matrix(codes: CodeLists | Array) -> Any:
    if not isinstance(codes, CodeLists):
        return codes.T
    from scipy.sparse import csc_array

    from_usual = (codes.codes - codes.usual[owners_of(codes.starts)]).astype(np.int32)
    return csc_array((from_usual, codes.rows, codes.starts), (codes.n_samples, len(codes.usual)))


def _as_lists(block: Any) -> CodeLists:
    starts = block.indptr.astype(np.int64)
    owners, lows = owners_of(starts), np.zeros(block.shape[1], np.int64)
    np.minimum.at(lows, owners, block.data)
    return CodeLists(-lows, starts, block.indices, (block.data - lows[owners]).astype(np.int32), block.shape[0])


def _as_array(block: Any) -> Array:
    return block.T.copy() if isinstance(block, np.ndarray) else _as_lists(block).dense(np.uint32)


def _n_states(block: Any) -> Indices:
    if isinstance(block, np.ndarray):
        return np.asarray(block.max(axis=0, initial=0).astype(np.int64) + 1)
    lists = _as_lists(block)
    highest = lists.usual.copy()
    np.maximum.at(highest, owners_of(lists.starts), lists.codes)
    return highest + 1
