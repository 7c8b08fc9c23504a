"""A reader adds rows to a spill, which lays them out in a temporary file so that they can be read by columns."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from fsparity.blocks.base import Job, Need, Site
from fsparity.blocks.kept import KeptColumns
from fsparity.blocks.matrix import Blocked
from fsparity.blocks.scratch import Scratch, Shelved
from fsparity.plumbing.arrays import Array, Floats, Indices

_A_CHUNK = Need(per_cell=48)  # the reader needs the rest of this for its text
_A_SPARSE_CHUNK = Need(per_cell=160)


class DenseSpill:
    """The file holds chunks of rows, each column after column."""

    n_stored = None
    borders = np.zeros(1, np.int64)

    def __init__(self, site: Site, width: int, expected_cells: int) -> None:
        self._site, self._expected_bytes = site, 8 * expected_cells
        self._pending = np.empty((width, max(1, site.cells_here(_A_CHUNK) // width)))
        self._scratch: Scratch | None = None
        self._chunks: list[tuple[int, int, int]] = []
        """Each chunk has its offset in the file, its first row and the row after its last."""
        self.shape = 0, width

    @property
    def _n_pending(self) -> int:
        return self.shape[0] - (self._chunks[-1][2] if self._chunks else 0)

    def append(self, rows: Floats) -> None:
        while len(rows):
            if self._n_pending == self._pending.shape[1]:
                self._flush()
            some, rows = np.split(rows, [self._pending.shape[1] - self._n_pending])
            self._pending[:, self._n_pending : self._n_pending + len(some)] = some.T
            self.shape = self.shape[0] + len(some), self.shape[1]

    def finished(self) -> Any:
        """Return the rows as a `Blocked` matrix, or as an array if they fit in one chunk and are wanted only here."""
        if not self._chunks and not (self._site.shares_files and self.shape[0]):
            return self._pending[:, : self.shape[0]].copy().T
        self._flush()
        del self._pending
        return Blocked.of(self, self._site)

    def _flush(self) -> None:
        self._scratch = self._scratch or self._site.scratch(self._expected_bytes)
        offset = self._scratch.append(np.ascontiguousarray(self._pending[:, : self._n_pending]))
        self._chunks.append((offset, self.shape[0] - self._n_pending, self.shape[0]))

    def overwrite(self, column: int, values: Floats) -> None:
        assert self._scratch is not None
        for offset, start, stop in self._chunks:
            self._scratch.write(offset + 8 * column * (stop - start), np.ascontiguousarray(values[start:stop]))

    def job(self, columns: Indices, n_rows: int) -> Job:
        assert self._scratch is not None
        return Job(partial(_load, self._scratch, self._chunks, columns, n_rows))


def _load(scratch: Scratch, chunks: list[tuple[int, int, int]], columns: Indices, n_rows: int) -> Floats:
    block = np.empty((len(columns), n_rows))
    runs = list(pairwise([0, *(np.flatnonzero(np.diff(columns) != 1) + 1).tolist(), len(columns)]))
    for offset, start, stop in (chunk for chunk in chunks if chunk[1] < n_rows):
        for first, end in runs:
            run = scratch.read(offset + 8 * int(columns[first]) * (stop - start), np.empty((end - first, stop - start)))
            block[first:end, start:stop] = run[:, : n_rows - start]
    return block.T


def overwrite(values: Any, column: int, new: Floats) -> None:
    """Replace a column of what a `DenseSpill` has just given, or of any array."""
    if isinstance(values, Blocked):
        assert isinstance(values.store, DenseSpill)
        values.store.overwrite(column, new)
    else:
        values[:, column] = new


class SparseSpill:
    """Chunks of rows are written as they come. Once all have come, each is cut into blocks of columns."""

    def __init__(self, site: Site, expected_cells: int) -> None:
        self._site, self._expected_bytes = site, 12 * expected_cells
        self._most_cells, self._n_rows = site.cells_here(_A_SPARSE_CHUNK), 0
        self._pending: list[Any] = []
        self._n_pending = 0
        self._scratch: Scratch | None = None
        self._chunks: list[Shelved] = []
        self._n_stored = np.zeros(0, np.int64)

    def append(self, rows: Any) -> None:
        """Add a SciPy matrix in row form. Such matrices may differ in width."""
        if self._n_pending >= self._most_cells:
            self._flush()
        self._pending.append(rows)
        self._n_pending, self._n_rows = self._n_pending + rows.nnz + rows.shape[0], self._n_rows + rows.shape[0]

    def finished(self) -> Any:
        """Return the rows as a `Blocked` matrix, or as a SciPy matrix in column form if they fit in one chunk."""
        if not (self._chunks or self._site.shares_files):
            return stacked_sparse(self._pending).tocsc()
        self._flush()
        assert self._scratch is not None
        n_stored, by_columns = self._n_stored, self._site.scratch(12 * int(self._n_stored.sum()))
        groups = ((n_stored + 1).cumsum() - n_stored - 1) // self._most_cells
        spans = list(pairwise([0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(n_stored)]))
        parts: list[list[Shelved]] = [[] for _ in spans]
        for chunk in map(self._scratch.get, self._chunks):
            chunk.resize(chunk.shape[0], len(n_stored))
            chunk = chunk.tocsc()
            for own, (start, stop) in zip(parts, spans, strict=True):
                own.append(by_columns.put(chunk[:, start:stop].tocoo()))
        jobs, widths = [Job(partial(_joined, by_columns, own)) for own in parts], np.diff(spans)[:, 0].tolist()
        return Blocked.of(KeptColumns.side_by_side(jobs, widths, self._n_rows, n_stored), self._site)

    def _flush(self) -> None:
        self._scratch = self._scratch or self._site.scratch(2 * self._expected_bytes)
        chunk = stacked_sparse(self._pending)
        counts = np.bincount(chunk.indices, minlength=max(chunk.shape[1], len(self._n_stored)))
        counts[: len(self._n_stored)] += self._n_stored
        self._chunks.append(self._scratch.put(chunk))
        self._n_stored, self._pending, self._n_pending = counts, [], 0


def stacked_sparse(blocks: list[Any]) -> Any:
    """Stack SciPy matrices in row form, and widen the narrower ones."""
    from scipy import sparse

    width = max(block.shape[1] for block in blocks)
    for block in blocks:
        block.resize(block.shape[0], width)
    return sparse.vstack(blocks, "csr")


def _joined(scratch: Scratch, parts: list[Shelved]) -> Array:
    from scipy import sparse

    joined: Array = sparse.vstack([*map(scratch.get, parts)], "csc")
    return joined
