"""This module runs the ordinary parts over a table in blocks of columns. It adds no arithmetic of its own.

A score or a code depends only on its own column and the target, so each block gives its part of the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from fsparity.blocks.base import Job, Need
from fsparity.blocks.kept import KeptColumns
from fsparity.blocks.matrix import Blocked, dense, stored_in
from fsparity.catalogue import find_method
from fsparity.fitting.admission import refuse_other_cells
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native import paths
from fsparity.native.counting.code_blocks import CodeBlocks, as_matrix
from fsparity.native.counting.stored import is_thin
from fsparity.native.numerics.tangles import LARGEST
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import compiling, on_compiled_path
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.progress import listening
from fsparity.plumbing.reuse import Memo, remembering
from fsparity.tabular.counts import holds_counts
from fsparity.tabular.table import Table

_BLOCKS_A_THREAD = 4

_Code = Callable[[Table, Params, Workers], Any]
_OnBlock = Callable[[Table, Workers], Any]


def scores(evaluate: _OnBlock, table: Table, method: Method, params: Params, workers: Workers) -> Floats:
    return np.concatenate(_Blocks(table, method, params, workers).map(evaluate, "Scoring columns"))


def codes(discretise: _Code, table: Table, method: Method, params: Params, workers: Workers) -> Codes:
    """Return the codes of every block. They are joined in memory if there is room, or if a part needs that."""
    blocks = _Blocks(table, method, params, workers)
    matrix, summaries = blocks.kept(partial(_codes_of, discretise, params), "Discretising")
    firsts = [start for start, _ in blocks.spans]
    columns = np.concatenate([first + own for first, (own, _, _) in zip(firsts, summaries, strict=True)])
    n_levels, has_missing = (np.concatenate([own[at] for own in summaries]) for at in (1, 2))
    kept = CodeBlocks(matrix, n_levels + has_missing)
    if holds_codes := any(part.holds_codes for part in method.chosen_parts(params)):
        what = f"Holding the {len(columns):,} discretised columns for {method.id}"
        matrix.site.check_room(kept.bytes_if_joined, what, "use cfs or fcbf, which hold none")
    with compiling(not blocks.are_listed), remembering(blocks.memo):  # a blank column gives the order of the rows
        blank: Codes = discretise(blocks.with_values(np.zeros((table.n_samples, 1), np.float64)), params, workers)
    blocks.memo.clear()
    values = kept.joined() if holds_codes or matrix.site.gathers(kept.bytes_if_joined) else kept
    return replace(
        blank, values=values, columns=columns, n_levels=n_levels, has_missing=has_missing, n_features=table.n_features
    )


def states(prepare: _Code, table: Table, method: Method, params: Params, workers: Workers) -> Table:
    blocks = _Blocks(table, method, params, workers)
    if params["discretize"] in ("sd", "mdl"):  # under these rules one column of counts has all whole numbers cut
        params = params | {"holds_counts": any(blocks.map(lambda block, _: holds_counts(block), "Looking for counts"))}
    matrix, _ = blocks.kept(partial(_states_of, prepare, params), "Discretising")
    values: Any = matrix
    return replace(table, values=values, levels={})


def _codes_of(discretise: _Code, params: Params, block: Table, workers: Workers) -> tuple[Any, Any]:
    found = discretise(block, params, workers)
    return as_matrix(found.values), (found.columns, found.n_levels, found.has_missing)


def _states_of(prepare: _Code, params: Params, block: Table, workers: Workers) -> tuple[Any, None]:
    return prepare(block, params, workers).values, None


class _Blocks:
    """This class cuts a table into the blocks that fit, and has work done on each as a table of its own."""

    def __init__(self, table: Table, method: Method, params: Params, workers: Workers) -> None:
        assert table.blocked is not None
        self._table, self._matrix, self._workers = table, table.blocked, workers
        evaluator = method.evaluator.under(params)
        stays_sparse = evaluator.accepts.sparse and is_thin(table)
        # Every block's codes must have one form, whereas a block of a thin table need not itself be thin.
        self.are_listed = stays_sparse or not on_compiled_path.get()
        need = _need(table, self.are_listed, stays_sparse, is_prepared=evaluator.preparation is not None)
        self._matrix.site.check_column(self._matrix.n_rows_loaded, need)
        most_cells, self._n_threads = self._matrix.site.plan(self._matrix.n_rows_loaded, need, workers.n_jobs)
        n_at_once = self._n_threads * self._matrix.site.n_workers
        if n_at_once > 1:  # each thread gets a few blocks, so that all finish together
            most_cells = min(most_cells, table.n_samples * table.n_features // (_BLOCKS_A_THREAD * n_at_once))
        self.spans, self.memo = self._matrix.spans(most_cells, stays_sparse), Memo()
        self._setting = _Setting(self.with_values(np.empty((0, 0))), method.id, params, self.are_listed, stays_sparse)

    def with_values(self, values: Any) -> Table:
        """Return a table of these values with the same rows, and without all that describes the columns."""
        table = self._table
        return Table(values, table.labels, table.classes, target=table.target, weights=table.weights)

    def map(self, work: _OnBlock, stage: str) -> list[Any]:
        return self._matrix.site.map(self._on_tables(work), self._jobs(), stage, self._in_threads)

    def kept(self, work: _OnBlock, stage: str) -> tuple[Blocked, list[Any]]:
        """Keep the matrix that `work` gives for each block. Return these side by side, and the rest of its results."""
        (n_rows, n_columns), n_stored, site = self._matrix.shape, self._matrix.n_stored, self._matrix.site
        n_cells = int(n_stored.sum()) if self._setting.stays_sparse and n_stored is not None else n_rows * n_columns
        measured = self._on_tables(partial(_measured, work, self.are_listed))
        kept = site.keep(measured, self._jobs(), stage, n_cells * (8 if self.are_listed else 1), self._in_threads)
        sizes = [own for _, (own, _) in kept]
        stored = np.concatenate(sizes) if self.are_listed else None
        store = KeptColumns.side_by_side([job for job, _ in kept], [*map(len, sizes)], n_rows, stored)
        return Blocked.of(store, site), [rest for _, (_, rest) in kept]

    def _on_tables(self, work: _OnBlock) -> Callable[[Any, Any], Any]:
        return self._matrix.on_blocks(partial(self._setting.run, work, self.memo))

    def _jobs(self) -> list[Job]:
        table, is_nominal = self._table, self._table.n_levels > 0

        def described(start: int, stop: int) -> dict[str, Any]:
            levels = {at: table.levels[start + at] for at in np.flatnonzero(is_nominal[start:stop]).tolist()}
            return {"names": table.features[start:stop], "levels": levels}

        return self._matrix.jobs(self.spans, described)

    def _in_threads(self, work: Callable[[Any], Any], jobs: Sequence[Any]) -> list[Any]:
        def checked(job: Any) -> Any:
            self._workers.checkpoint()
            return work(job)

        with Workers(self._n_threads) as threads:
            return threads.map(checked, jobs)


@dataclass(frozen=True)
class _Setting:
    """A `_Setting` is all that the work on a block needs, wherever it runs."""

    rows: Table
    method_id: str
    params: Params
    are_listed: bool
    stays_sparse: bool

    def run(self, work: _OnBlock, memo: Memo, values: Any, described: dict[str, Any]) -> Any:
        block = replace(self.rows, values=values if self.stays_sparse else dense(values), **described)
        with remembering(memo), compiling(not self.are_listed), listening(None), np.errstate(all="ignore"):
            refuse_other_cells(block, find_method(self.method_id), self.params)
            _refuse_tangles(block)
            return work(block, Workers())


def _measured(work: _OnBlock, are_listed: bool, block: Table, workers: Workers) -> tuple[Any, Any]:
    matrix, rest = work(block, workers)
    if are_listed and isinstance(matrix, np.ndarray):
        from scipy.sparse import csc_array

        matrix = csc_array(matrix, dtype=np.int32)
    return matrix, (stored_in(matrix) if are_listed else np.zeros(matrix.shape[1], np.int64), rest)


def _need(table: Table, are_listed: bool, stays_sparse: bool, is_prepared: bool) -> Need:
    """Return the memory that the work on a block takes, as `benchmarks/large.py` has shown it."""
    if not is_prepared:  # the target is held as a column of numbers for each class
        return Need(32, 32 + 32 * table.n_classes, paths.bytes_for_kernels() * (not are_listed))
    if stays_sparse:
        return Need(120 + 40 * table.n_classes, 48)
    if are_listed:
        return Need(48, 160 + 48 * table.n_classes)
    return Need(24, 34, paths.bytes_for_kernels())


def _refuse_tangles(block: Table) -> None:
    """Weka's cuts of a column with both a gap and the largest float depend on the other columns, in other blocks."""
    if np.fmax.reduce(block.stored_values, initial=0) >= LARGEST:
        for column, name in enumerate(block.features):
            values = block.column_block(column, column + 1)
            if (values == LARGEST).any() and np.isnan(values).any():
                raise InputError(
                    f"Column {quoted(name)} holds both missing values and {LARGEST}, which cannot be cut in blocks "
                    "as Weka cuts them. Mark that number as missing, or replace it."
                )
