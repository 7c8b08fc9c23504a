"""This alternative to MDL tells only zero from other numbers. Nominal columns and missing values stay as they are."""

from collections.abc import Iterator

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, count_by_class
from fsparity.native.counting.code_lists import CodeLists
from fsparity.native.counting.stored import is_thin, stored_cells, stored_pieces
from fsparity.native.numerics.logarithm import xlogx_table
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.reuse import reused
from fsparity.tabular.table import Table

ZERO, OTHER, MISSING = range(3)


class Binarised:
    """`Binarised` counts the binarised table against the class. Unlike MDL, it accepts unlabelled rows."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self._table, self._workers = table, workers
        self._labels = np.where(table.is_labelled, table.labels, table.n_classes)
        self.xlogx = reused(xlogx_table, table.n_samples)

    def class_counts(self) -> Iterator[ClassCounts]:
        for counted in count_pieces(self._table, self._labels):
            yield counted
            self._workers.checkpoint()

    def by_column(self, of_variables: Array) -> Floats:
        return of_variables


@with_twin_unless(is_thin)
def count_pieces(table: Table, labels: Indices) -> Iterator[ClassCounts]:
    for start, stop in stored_pieces(table, 1 + table.n_classes // 16):
        stored, declared = stored_cells(table, start, stop), table.n_levels[start:stop]
        n_levels = np.where(declared > 0, declared, MISSING)
        codes = np.where(declared[stored.columns] > 0, stored.values, OTHER)
        codes = np.where(np.isnan(stored.values), n_levels[stored.columns], codes)
        lists = CodeLists.of_cells(stored, codes, np.full(stored.width, ZERO), np.arange(stored.width), table.n_samples)
        yield count_by_class(lists, 0, n_levels, labels, table.n_classes)
