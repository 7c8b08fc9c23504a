"""A reader gathers its rows as it converts them: in memory, or in a temporary file if the table is read in blocks."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.base import Site
from fsparity.blocks.spill import DenseSpill, SparseSpill, stacked_sparse
from fsparity.files.limits import check_memory, check_shape, check_size
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.progress import advance

_PEAK_BYTES_PER_STORED_CELL = 48
_BYTES_PER_WORD = 400  # a word is held as text, counted and mended in several dictionaries


class Destination(NamedTuple):
    site: Site | None = None
    expected_cells: int = 0

    def dense(self, blocks: Iterable[Floats], width: int) -> Any:
        """Return the blocks of rows as one array, or as a `Blocked` matrix. Raise if they outgrow the limits."""
        held, n_rows = [np.empty((0, width))], 0
        spill = None if self.site is None else DenseSpill(self.site, width, self.expected_cells)
        for block in blocks:
            n_rows += len(block)
            if spill is None:
                held.append(block)
                check_size(n_rows, width, already_held=8 * n_rows * width)
            else:
                spill.append(block)
                check_shape(n_rows, width)
            advance("Reading rows", n_rows)
        return np.concatenate(held) if spill is None else spill.finished()

    def sparse(self, blocks: Iterable[Any]) -> Any:
        """Return SciPy matrices in row form as one in column form, or as a `Blocked` matrix."""
        held, n_rows, n_stored = [], 0, 0
        spill = None if self.site is None else SparseSpill(self.site, self.expected_cells)
        for block in blocks:
            n_rows, n_stored = n_rows + block.shape[0], n_stored + block.nnz
            check_shape(n_rows, 0)
            if spill is None:
                held.append(block)
                check_memory(_PEAK_BYTES_PER_STORED_CELL * n_stored, f"over {n_stored:,} values", 12 * n_stored)
            else:
                spill.append(block)
            advance("Reading rows", n_rows)
        return stacked_sparse(held).tocsc() if spill is None else spill.finished()

    def check_words(self, count: int) -> None:
        """Raise if a table in blocks has more different words than fit, as they are all held in memory."""
        if self.site is not None:
            remedy = "leave out the columns of ids and free text with --drop"
            self.site.check_room(count * _BYTES_PER_WORD // 2, f"Holding {count:,} different words", remedy)


IN_MEMORY = Destination()
