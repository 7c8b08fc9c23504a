"""This module discretises a block of columns at a time, into dense codes whose rows are grouped by class."""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_lists import code_type
from fsparity.native.numerics.logarithm import xlogx_table
from fsparity.native.preparations.mdl import codes as plain_codes
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.preparations.mdl.compiled.cuts import CutFinder
from fsparity.native.preparations.mdl.compiled.screening import columns_worth_cutting
from fsparity.native.preparations.mdl.overlooked import Overlooked
from fsparity.native.runtime.blocks import column_blocks, column_pieces, rows_by_class
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.reuse import reused
from fsparity.tabular.table import Table

_MOST_BINS_SCANNED = 24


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
        elif missing <= _MOST_BINS_SCANNED:
            for row in range(len(values)):
                column_codes[row] = 0 if values[row] == values[row] else missing
            for cut in column_cuts[: missing - 1]:
                for row in range(len(values)):
                    column_codes[row] += values[row] > cut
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


def _narrow(labels: Indices, rows: Indices) -> Array:
    return labels.astype(np.int32)[rows]


@plain_codes.discretise.twin
def discretise(table: Table, params: Params, workers: Workers) -> Codes:
    rows, class_starts = reused(rows_by_class, table.labels, table.n_classes)
    labels, xlogx, declared = reused(_narrow, table.labels, rows), reused(xlogx_table, table.n_samples), table.n_levels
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
                codes: Array = np.empty((len(kept), len(rows)), code_type(n_levels.max() + 1))
                has_missing = np.empty(len(kept), bool)
                _encode(block, kept, numeric, finder.cuts, n_levels, codes, has_missing)
                parts.append((codes, columns[kept], n_levels, has_missing))
        return parts

    nothing = (np.empty((0, len(rows)), np.uint8), np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, bool))
    parts = [part for piece in workers.map(encode_piece, column_pieces(table), "Discretising") for part in piece]
    values, columns, n_levels, has_missing = (
        parts[0] if len(parts) == 1 else map(np.concatenate, zip(nothing, *parts, strict=True))
    )
    target = labels.astype(np.int64)
    return Codes(values, columns, n_levels, has_missing, rows, target, table.n_classes, table.n_features, xlogx)
