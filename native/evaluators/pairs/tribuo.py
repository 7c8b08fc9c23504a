"""This module sums information as Tribuo does, to the last bit: over a HashMap of (X, S, Y), in the map's order."""

from functools import cached_property
from hashlib import blake2b

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_blocks import CodeTable
from fsparity.native.counting.pair_counts import counter_of
from fsparity.native.counting.pair_rows import ALONE, DenseRows, ListedRows, PairRows, unweighted_rows
from fsparity.native.evaluators.pairs.information import Information
from fsparity.native.evaluators.pairs.measures import Quantities
from fsparity.native.numerics.java_map import iteration_order
from fsparity.native.numerics.logarithm import LN2, exact_logs
from fsparity.native.numerics.sums import sums_by
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table

_CELLS_AT_ONCE = 1 << 18
_MIXERS = np.uint64(0x62A9D9ED799705F5), np.uint64(0xCB24D0A5C88C35B3)  # Stafford's variant 4


class TribuoInformation:
    """This class gives the original's joint and conditional information in a table whose values are states."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        counter = counter_of(table, workers)
        self.estimates, self._given_labels, self._workers = Information(counter), table.labels, workers
        self.codes: CodeTable = counter.coded.codes
        self._contents: dict[int, bytes] = {}

    def relevance(self, columns: Indices) -> Floats:
        return self._of_pairs(columns, np.full(len(columns), ALONE), is_conditional=False)

    def of_pairs(self, quantities: Quantities, chosen: Indices, columns: Indices) -> list[Floats]:
        assert quantities in (("joint",), ("conditional",))
        return [self._of_pairs(columns, chosen, quantities == ("conditional",))]

    def distinct(self, columns: Indices) -> Indices:
        for column in {*columns.tolist()} - self._contents.keys():
            self._contents[column] = blake2b(self._rows.content(column)).digest()
        return np.sort([*{self._contents[column]: column for column in columns[::-1].tolist()}.values()])

    @cached_property
    def _rows(self) -> DenseRows | ListedRows:
        codes, labels = self.codes, np.unique(self._given_labels, return_inverse=True)[1]
        return unweighted_rows(codes, labels)

    def _of_pairs(self, columns: Indices, selected: Indices, is_conditional: bool) -> Floats:
        information, rows = np.empty(len(columns)), self._rows
        for span in spans(len(columns), _CELLS_AT_ONCE // rows.most_rows(columns, selected)):
            some = slice(*span)
            information[some] = _information(rows.of_pairs(columns[some], selected[some]), rows.labels, is_conditional)
            self._workers.checkpoint()
        return information


def _information(given: PairRows, labels: Indices, is_conditional: bool) -> Floats:
    n_pairs, n_samples, classes = given.pairs[-1] + 1, len(labels), labels[given.rows]
    base, n_classes = max(given.own.max(), given.other.max()) + 1, classes.max() + 1
    keys = ((given.pairs * base + given.other) * base + given.own) * n_classes + classes
    _, firsts, cells = np.unique(keys, return_index=True, return_inverse=True)
    as_they_came = firsts.argsort()
    counts, firsts = np.bincount(cells, given.weights)[as_they_came], firsts[as_they_came]
    pairs, rows, x, s, y = (each[firsts] for each in (given.pairs, given.rows, given.own, given.other, classes))

    def totals(groups: Indices) -> Floats:
        groups = np.unique(groups, return_inverse=True)[1]
        return np.asarray(np.bincount(groups, counts)[groups])

    stratum = pairs * base + s
    within = stratum if is_conditional else pairs
    ratios = (totals(within) * counts) / (totals(stratum * base + x) * totals(within * n_classes + y))
    terms, starts = counts / n_samples * exact_logs(ratios), pairs.searchsorted(np.arange(n_pairs + 1))
    order = iteration_order(_hashed(x) ^ _hashed(s) ^ _hashed(y), starts, rows[starts[1:] - 1] == n_samples - 1)
    return sums_by(pairs, terms[order], n_pairs) / LN2


def _hashed(codes: Indices) -> Array:
    mixed = codes.astype(np.uint64) * _MIXERS[0]
    return np.asarray(((mixed ^ (mixed >> np.uint64(28))) * _MIXERS[1]) >> np.uint64(32), np.uint32)
