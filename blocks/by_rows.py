"""A writer needs rows. This module turns blocks of columns into blocks of rows, by way of a temporary file."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from fsparity.blocks.base import Need
from fsparity.blocks.matrix import Blocked
from fsparity.blocks.scratch import Scratch
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Array

_WRITING = Need(per_cell=120)  # the file's own cells are read beside the numbers


class RowBlocks:
    """The blocks of rows can be gone through many times."""

    def __init__(
        self,
        scratch: Scratch,
        by_columns: Iterable[Any],
        step: int,
        cut: Callable[[Any, int, int], Any],
        join: Callable[[list[Any]], Any],
    ) -> None:
        """`cut` takes a range of rows from a block of columns, and `join` puts such parts side by side."""
        self._scratch, self._join = scratch, join
        self._parts = [
            [scratch.put(cut(block, start, start + step)) for start in range(0, block.shape[0], step)]
            for block in by_columns
        ]

    def __iter__(self) -> Iterator[Any]:
        for number, parts in enumerate(zip(*self._parts, strict=True), start=1):
            yield self._join([*map(self._scratch.get, parts)])
            progress.advance("Writing rows", number, len(self._parts[0]))


class MatrixByRows:
    """This is a `Blocked` matrix, and some more columns, in blocks of rows. Nothing is read until they are wanted."""

    def __init__(self, matrix: Blocked, more: list[Array]) -> None:
        self._matrix, self._more = matrix, more

    def __iter__(self) -> Iterator[Any]:
        return iter(self._blocks)

    @cached_property
    def _blocks(self) -> RowBlocks:
        matrix, site, n_stored = self._matrix, self._matrix.site, self._matrix.n_stored
        n_rows, is_sparse, most_cells = matrix.shape[0], n_stored is not None, site.cells_here(_WRITING)
        n_cells = n_rows * len(self._more) + (n_rows * matrix.shape[1] if n_stored is None else int(n_stored.sum()))

        def by_columns() -> Iterator[Any]:
            spans = matrix.spans(most_cells, stays_sparse=True)
            for job in progress.counting("Collecting columns", matrix.jobs(spans), len(spans)):
                yield side_by_side(site.map(matrix.on_blocks(lambda block, _: block), [job], None), is_sparse)
            yield from self._more

        step = max(1, n_rows * most_cells // max(n_cells, 1))
        join = partial(side_by_side, is_sparse=is_sparse)
        return RowBlocks(site.scratch(12 * n_cells), by_columns(), step, lambda one, start, stop: one[start:stop], join)


def side_by_side(blocks: list[Any], is_sparse: bool) -> Any:
    """Join blocks of columns, as an array or as a SciPy matrix in row form."""
    if not is_sparse:
        return np.hstack(blocks) if len(blocks) > 1 else blocks[0]
    from scipy import sparse

    joined = sparse.hstack([*map(sparse.csr_array, blocks)], "csr")
    joined.sum_duplicates()
    return joined
