"""A table as small integers: nominal columns as they are, numeric ones in their MDL bins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices, Mask
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.counting.class_table import ClassCounts, count_by_class
from fsparity.native.numerics.logarithm import xlogx_table
from fsparity.native.preparations.mdl.cuts import CutFinder
from fsparity.native.preparations.mdl.overlooked import Overlooked
from fsparity.native.preparations.mdl.screening import columns_worth_cutting
from fsparity.native.runtime.blocks import column_blocks, column_pieces, rows_by_class
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers, spans

_COUNTS_PER_PIECE = 1 << 20


@dataclass(frozen=True, eq=False)
class Codes:
    """The columns that may vary, which are called variables and numbered from 0. MDL makes most noise constant."""

    values: Array
    """Variables by rows. Missing is the code after a variable's last level."""
    columns: Indices
    """Each variable's column, ascending."""
    n_levels: Indices
    """Of each variable."""
    has_missing: Mask
    """For each variable."""
    rows: Indices
    """The table's rows in the order used here, which groups them by class."""
    labels: Indices
    """Each row's class, in that order."""
    n_classes: int
    n_features: int
    xlogx: Floats
    """x ln x for every count that can occur."""

    @cached_property
    def n_states(self) -> Indices:
        """Each variable's levels, and one more if it has missing values."""
        return self.n_levels + self.has_missing

    @cached_property
    def variable_of(self) -> Indices:
        """Each column's variable, or -1 for a constant one."""
        variables = np.full(self.n_features, -1, np.int64)
        variables[self.columns] = np.arange(len(self.columns))
        return variables

    def class_counts(self) -> Iterator[ClassCounts]:
        largest_table = (int(self.n_levels.max(initial=0)) + 1) * (self.n_classes + 1)
        for start, stop in spans(len(self.columns), _COUNTS_PER_PIECE // largest_table):
            yield count_by_class(self.values[start:stop], self.n_levels[start:stop], self.labels, self.n_classes)

    def by_column(self, of_variables: Array) -> Floats:
        """Spread one number a variable over all the columns, with 0 for the constant ones."""
        spread = np.zeros(self.n_features)
        spread[self.columns] = of_variables
        return spread


def code_type(n_states: int) -> Any:
    return np.uint8 if n_states <= 256 else np.uint32


@kernel
def _encode(
    block: Floats, kept: Indices, numeric: Mask, cuts: Floats, n_levels: Indices, codes: Array, has_missing: Mask
) -> None:
    """Fill in `codes` (kept columns by rows) and `has_missing`, from `block` (columns by rows) and its `cuts`."""
    for variable in range(len(kept)):
        column, missing, n_missing = kept[variable], n_levels[variable], 0
        values, column_cuts, column_codes = block[column], cuts[column], codes[variable]
        if not numeric[column]:
            for row in range(len(values)):
                column_codes[row] = int(values[row] if values[row] == values[row] else missing)
        elif missing <= 2:
            cut = column_cuts[0] if missing == 2 else np.inf
            for row in range(len(values)):
                column_codes[row] = int(values[row] > cut) if values[row] == values[row] else missing
        else:
            for row in range(len(values)):
                below, span = 0, missing
                while span > 1:
                    half = span // 2
                    below += half * (column_cuts[np.uint64(below + half - 1)] < values[row])
                    span -= half
                column_codes[row] = below if values[row] == values[row] else missing
        for row in range(len(values)):
            n_missing += values[row] != values[row]
        has_missing[variable] = n_missing > 0


def _find_cuts(
    finder: CutFinder, overlooked: Overlooked, columns: Indices, block: Floats, numeric: Mask
) -> tuple[Indices, Indices]:
    n_cuts, n_missing = finder.find(block, numeric)
    blanked = overlooked.blanked(columns, block, n_missing)
    return (n_cuts, n_missing) if blanked is None else finder.find(blanked, numeric)


def discretise(table: Table, params: Params, workers: Workers) -> Codes:
    rows, class_starts = rows_by_class(table)
    labels, xlogx, declared = table.labels[rows], xlogx_table(table.n_samples), table.n_levels
    overlooked = Overlooked(table, rows, workers)

    def encode_piece(piece: tuple[int, int]) -> list[tuple[Array, Indices, Indices, Mask]]:
        parts, finder = [], None
        for columns, block in column_blocks(table, rows, columns_worth_cutting(table, piece, class_starts, xlogx)):
            finder = finder or CutFinder(labels, class_starts, xlogx, len(block))
            levels = declared[columns]
            numeric = levels == 0
            n_cuts, n_missing = _find_cuts(finder, overlooked, columns, block, numeric)
            workers.checkpoint()
            (kept,) = (levels + n_cuts + n_missing).nonzero()
            if len(kept):
                n_levels = np.maximum(levels, n_cuts + 1)[kept]
                codes = np.empty((len(kept), len(rows)), code_type(n_levels.max() + 1))
                has_missing = np.empty(len(kept), bool)
                _encode(block, kept, numeric, finder.cuts, n_levels, codes, has_missing)
                parts.append((codes, columns[kept], n_levels, has_missing))
        return parts

    nothing = (np.empty((0, len(rows)), np.uint8), np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, bool))
    parts = [part for piece in workers.map(encode_piece, column_pieces(table), "Discretising") for part in piece]
    values, columns, n_levels, has_missing = map(np.concatenate, zip(nothing, *parts, strict=True))
    return Codes(values, columns, n_levels, has_missing, rows, labels, table.n_classes, table.n_features, xlogx)


def cut_points(table: Table, better_encoding: bool) -> list[Floats]:
    """Each column's cuts, ascending. A nominal column has none."""
    rows, class_starts = rows_by_class(table)
    xlogx, overlooked, found = xlogx_table(table.n_samples), Overlooked(table, rows, Workers()), []
    for columns, block in column_blocks(table, rows, np.arange(table.n_features)):
        finder = CutFinder(table.labels[rows], class_starts, xlogx, len(block), better_encoding)
        n_cuts, _ = _find_cuts(finder, overlooked, columns, block, table.n_levels[columns] == 0)
        found += [cuts[:count].copy() for cuts, count in zip(finder.cuts, n_cuts, strict=True)]
    return found
