"""This module codes a table as small integers: nominal columns as they are, and numeric ones by their MDL bins."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.class_table import ClassCounts, count_by_class
from fsparity.native.counting.code_blocks import CodeTable
from fsparity.native.counting.code_lists import CodeLists
from fsparity.native.counting.stored import is_thin, ranges, spans_of_sizes, stored_cells
from fsparity.native.preparations.mdl.cuts import CutFinder
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import absent_from
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.tabular.table import Table

_COUNTS_PER_PIECE = 1 << 20
_FEW_CONSTANTS = 5000


@dataclass(frozen=True, eq=False)
class Codes:
    """`Codes` holds the columns that may vary, called variables and numbered from 0. MDL makes most noise constant."""

    values: CodeTable
    """A missing value has the code after its variable's last level."""
    columns: Indices
    """Entry i is the column of variable i, and the columns ascend."""
    n_levels: Indices
    """Each variable has its number of levels here."""
    has_missing: Mask
    """The mask flags the variables that have missing values."""
    rows: Indices
    """These are the table's rows in the order used here. Dense codes have them grouped by class."""
    labels: Indices
    """Each row has its class here, in the order of `rows`."""
    n_classes: int
    n_features: int
    xlogx: Floats
    """This table holds x ln x for every count that can occur."""

    @cached_property
    def n_states(self) -> Indices:
        """Return each variable's number of levels, plus one if it has missing values."""
        return self.n_levels + self.has_missing

    @cached_property
    def variable_of(self) -> Indices:
        """Return each column's variable, or -1 for a constant column."""
        variables = np.full(self.n_features, -1, np.int64)
        variables[self.columns] = np.arange(len(self.columns))
        return variables

    @cached_property
    def _constants(self) -> Indices:
        return (self.variable_of < 0).nonzero()[0]

    def distinct_additions(self, members: Indices, count: int) -> Indices:
        """Return the columns outside `members`, thinning out the constant ones if there are many.

        Of the constant columns between two members, only the first `count` and the last are then kept.
        """
        if len(self._constants) <= _FEW_CONSTANTS + 4 * count * len(members):
            return absent_from(members, self.n_features)
        firsts = np.append(0, self._constants.searchsorted(members, "right"))
        stops = np.append(self._constants.searchsorted(members), len(self._constants))
        _, early = ranges(firsts, np.minimum(stops - firsts, count))
        constants = self._constants[np.append(early, stops[stops - firsts > count] - 1)]
        variables = self.variable_of[members]
        return np.sort(np.append(constants, self.columns[absent_from(variables[variables >= 0], len(self.columns))]))

    def class_counts(self) -> Iterator[ClassCounts]:
        for start, stop in spans_of_sizes(self.n_levels + 1, _COUNTS_PER_PIECE // (self.n_classes + 1)):
            yield count_by_class(self.values, start, self.n_levels[start:stop], self.labels, self.n_classes)

    def by_column(self, of_variables: Array) -> Floats:
        """Expand one number for each variable into one for every column, with 0 for the constant columns."""
        spread = np.zeros(self.n_features)
        spread[self.columns] = of_variables
        return spread


@with_twin_unless(is_thin)
def discretise(table: Table, params: Params, workers: Workers) -> Codes:
    return listed_codes(table, workers)


def listed_codes(table: Table, workers: Workers) -> Codes:
    finder = CutFinder(table, workers, better_encoding=True)

    def encode_piece(piece: tuple[int, int]) -> tuple[CodeLists, Indices, Indices, Mask]:
        stored, declared = stored_cells(table, *piece), table.n_levels[slice(*piece)]
        cuts, is_missing = finder.find(piece[0], stored), np.isnan(stored.values)
        n_levels = np.maximum(declared, np.bincount(cuts.columns, minlength=stored.width) + 1)
        has_missing = stored.where(is_missing).counts() > 0
        may_vary = (declared > 0) | (n_levels > 1) | has_missing
        kept, stored = np.flatnonzero(may_vary), stored.where(may_vary[stored.columns])
        codes = np.where(declared[stored.columns] > 0, stored.values, cuts.bins(stored.columns, stored.values))
        codes = np.where(np.isnan(stored.values), n_levels[stored.columns], codes)
        usual = cuts.bins(np.arange(stored.width), np.zeros(stored.width))
        lists = CodeLists.of_cells(stored, codes, usual, kept, table.n_samples)
        return lists, piece[0] + kept, n_levels[kept], has_missing[kept]

    lists, *fields = zip(*workers.map(encode_piece, finder.pieces(), "Discretising"), strict=True)
    columns, n_levels, has_missing = map(np.concatenate, fields)
    rows, target = np.arange(table.n_samples), (table.labels.astype(np.int64), table.n_classes)
    return Codes(CodeLists.joined(lists), columns, n_levels, has_missing, rows, *target, table.n_features, finder.xlogx)


def cut_points(table: Table, better_encoding: bool, kind: type[CutFinder] = CutFinder) -> list[Floats]:
    """Return each column's cuts in ascending order. A nominal column has none."""
    finder, found = kind(table, Workers(), better_encoding), []
    for start, stop in finder.pieces():
        cuts = finder.find(start, stored_cells(table, start, stop))
        found += np.split(cuts.points, cuts.columns.searchsorted(np.arange(1, stop - start)))
    return found
