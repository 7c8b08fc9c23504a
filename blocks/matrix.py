"""A `Blocked` matrix is sliced like a SciPy one, without being read. Its cells come into memory only block by block."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from fsparity.blocks.base import Job, Need, Result, Site
from fsparity.plumbing.arrays import Array, Floats, Indices

READING = Need(per_cell=48, per_row=16)
"""This is enough to load a block and to make a few copies of it."""


class ColumnStore(Protocol):
    """A store hands out any of its columns, as rows by columns, in an array or in a SciPy matrix in column form."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def n_stored(self) -> Indices | None:
        """Return the number of non-zero cells in each column, or None if the store is dense."""

    @property
    def borders(self) -> Indices:
        """Return the columns at which its own blocks start. No job takes columns from two of them."""

    def job(self, columns: Indices, n_rows: int) -> Job:
        """Return the job that loads these columns, down to row `n_rows` at least."""


class Recoding(NamedTuple):
    """Each of the ascending `old` values stands for the `new` one at the same place. The last new one is NaN."""

    old: Floats
    new: Floats


@dataclass(frozen=True, eq=False)
class Blocked:
    store: ColumnStore
    site: Site
    columns: Indices
    """These are the store's columns that the matrix shows, in its order."""
    rows: Indices | None = None
    """These are the store's rows that it shows. None stands for all."""
    recodings: Mapping[int, Recoding] = field(default_factory=dict)
    """These change some of the store's columns as they are loaded."""

    @classmethod
    def of(cls, store: ColumnStore, site: Site) -> "Blocked":
        return cls(store, site, np.arange(store.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return self.store.shape[0] if self.rows is None else len(self.rows), len(self.columns)

    @property
    def n_stored(self) -> Indices | None:
        """Return at most how many non-zero cells each column has, or None if the matrix is dense."""
        if self.store.n_stored is None:
            return None
        return np.where(np.isin(self.columns, list(self.recodings)), self.shape[0], self.store.n_stored[self.columns])

    def __getitem__(self, key: Any) -> "Blocked":
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(rows, slice):
            wanted = range(self.shape[0])[rows]
            rows = None if len(wanted) == self.shape[0] else np.arange(wanted.start, wanted.stop)
        elif (rows := np.asarray(rows)).dtype == bool:
            rows = None if rows.all() else np.flatnonzero(rows)
        shown = self.rows if rows is None else rows if self.rows is None else self.rows[rows]
        return replace(self, rows=shown, columns=self.columns[columns])

    def toarray(self) -> Array:
        """Read every cell, which must fit in memory."""
        blocks = self.map(dense, None)
        return blocks[0] if len(blocks) == 1 else np.hstack([np.empty((self.shape[0], 0), np.uint8), *blocks])

    def with_column(self, column: int, values: Array) -> "Blocked":
        """Return the matrix with new values in a column. They may depend only on its old ones, or else be NaN."""
        stored = replace(self[:, [column]], recodings={}).toarray()[:, 0]
        is_known = ~(np.isnan(stored) | np.isnan(values))
        old = np.unique(stored[~np.isnan(stored)])
        new = np.full(len(old) + 1, np.nan)
        new[old.searchsorted(stored[is_known])] = values[is_known]
        return replace(self, recodings={**self.recodings, int(self.columns[column]): Recoding(old, new)})

    def map(
        self, work: Callable[[Any], Result], stage: str | None, need: Need = READING, stays_sparse: bool = False
    ) -> list[Result]:
        """Return the result of `work` on each block, from left to right."""
        spans = self.spans(self.site.plan(self.n_rows_loaded, need)[0], stays_sparse)
        return self.site.map(self.on_blocks(partial(_without_detail, work)), self.jobs(spans), stage)

    @property
    def n_rows_loaded(self) -> int:
        return self.store.shape[0] if self.rows is None else int(self.rows.max(initial=0)) + 1

    def spans(self, most_cells: int, stays_sparse: bool = False) -> list[tuple[int, int]]:
        """Cut the columns into ranges of at most `most_cells` cells, or else of one column."""
        n_stored = self.n_stored if stays_sparse else None
        if n_stored is None:
            groups = np.arange(len(self.columns)) // max(1, most_cells // self.n_rows_loaded)
        else:  # a range starts within one share of half the cells, and its last column may reach beyond that
            groups = ((n_stored + 1).cumsum() - n_stored - 1) // max(1, most_cells // 2)
        is_border = (np.diff(groups) > 0) | (np.diff(self.store.borders.searchsorted(self.columns, "right")) != 0)
        return list(pairwise([0, *(np.flatnonzero(is_border) + 1).tolist(), len(self.columns)])) if len(groups) else []

    def jobs(self, spans: list[tuple[int, int]], detail: Callable[[int, int], Any] = lambda *_: None) -> list[Job]:
        """Return a job for each range of columns. Their work must come from `on_blocks`."""
        jobs, n_rows, recoded = [], self.n_rows_loaded, np.isin(self.columns, list(self.recodings))
        for start, stop in spans:
            columns = self.columns[start:stop]
            recodings = {at: self.recodings[columns[at]] for at in np.flatnonzero(recoded[start:stop]).tolist()}
            jobs.append(self.store.job(columns, n_rows)._replace(detail=(recodings, detail(start, stop))))
        return jobs

    def on_blocks(self, work: Callable[[Any, Any], Result]) -> Callable[[Any, Any], Result]:
        """Return work that sees each of the store's blocks as this matrix shows it."""
        return partial(_as_shown, work, self.rows)


def dense(block: Any) -> Array:
    return block if isinstance(block, np.ndarray) else np.asarray(block.toarray())


def stored_in(values: Any) -> Indices | None:
    """Return the number of stored cells in each column of a sparse matrix, blocked or not, and None for a dense one."""
    return (
        None
        if isinstance(values, np.ndarray)
        else values.n_stored
        if isinstance(values, Blocked)
        else np.diff(values.indptr)
    )


def by_column(values: Any, work: Callable[[Any], Array], stays_sparse: bool = False) -> Array:
    """Return `work`'s one result for each column of any matrix. It is given a blocked one in parts.

    With `stays_sparse`, the work makes no dense copy, so a sparse part can be wider.
    """
    if not isinstance(values, Blocked):
        return work(values)
    return np.concatenate(values.map(work, None, READING, stays_sparse) or [work(np.zeros((1, 0)))])


def _without_detail(work: Callable[[Any], Result], block: Any, _: None) -> Result:
    return work(block)


def _as_shown(work: Callable[[Any, Any], Result], rows: Indices | None, block: Any, detail: Any) -> Result:
    recodings, own_detail = detail
    is_sparse = not isinstance(block, np.ndarray)
    if rows is not None:
        block = block[rows] if is_sparse else block.T.take(rows, axis=1).T
    if recodings:
        block = with_columns(block, {at: _recoded(dense(block[:, [at]])[:, 0], *own) for at, own in recodings.items()})
    return work(block, own_detail)


def _recoded(values: Array, old: Floats, new: Floats) -> Floats:
    return new[old.searchsorted(values)]


def with_columns(values: Any, columns: Mapping[int, Array]) -> Any:
    """Return a copy of any matrix with some columns replaced. It stays sparse or blocked if it was."""
    if isinstance(values, Blocked):
        for position, column in columns.items():
            values = values.with_column(position, column)
        return values
    if isinstance(values, np.ndarray):
        values = values.astype(np.float64)
        for position, column in columns.items():
            values[:, position] = column
        return values
    from scipy import sparse

    order = np.arange(values.shape[1])
    order[list(columns)] = values.shape[1] + np.arange(len(columns))
    return sparse.hstack([values, *(sparse.csc_array(new[:, None]) for new in columns.values())], "csc")[:, order]
