"""Two measures say in bits what a feature X tells of the class Y beside a feature S. Both use the entropy left:

joint information        I(X, S; Y) = H(Y) - H(Y | X, S)
conditional information  I(X; Y | S) = H(Y | S) - H(Y | X, S)
"""

from functools import cached_property
from typing import Protocol

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_lists import CodeTable
from fsparity.native.counting.joint_counts import CLASS, joint_counter
from fsparity.native.evaluators.mutual_information import listed_states
from fsparity.native.evaluators.pairs.exact import ExactInformation
from fsparity.native.evaluators.pairs.rows import ALONE
from fsparity.native.numerics.logarithm import LN2, xlogx_table
from fsparity.native.runtime.twins import with_twin_unless
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

DOUBT = 1e-11  # an estimate is right to about 1e-14


class EntropyLeft(Protocol):
    """An `EntropyLeft` measures the entropy that remains in the class, in nats, summed over the rows."""

    codes: CodeTable

    def given(self, selected: int, columns: Indices) -> Floats:
        """Return the entropy left once each column is known together with `selected`, which may be `ALONE`."""


class PairInformation:
    """This class estimates information in a table of states. Its `exact` gives the original's sums, for near ties."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        xlogx, self.to_bits = xlogx_table(table.n_samples), 1 / (table.n_samples * LN2)
        self.left = entropy_left(table, xlogx, workers)
        self.exact = ExactInformation(self.left.codes, table.labels, workers)
        self._of_class = (xlogx[-1] - xlogx[np.bincount(table.labels)].sum()) * self.to_bits
        self.left_alone = self.left.given(ALONE, np.arange(table.n_features)) * self.to_bits
        self.relevance = self._of_class - self.left_alone

    @cached_property
    def by_relevance(self) -> Indices:
        return np.argsort(-self.relevance)

    def joint(self, selected: int, columns: Indices) -> Floats:
        return np.asarray(self._of_class - self.left.given(selected, columns) * self.to_bits)

    def conditional(self, selected: int, columns: Indices) -> Floats:
        return np.asarray(self.left_alone[selected] - self.left.given(selected, columns) * self.to_bits)

    def most_relevant(self) -> int:
        contenders = self.exact.distinct(np.flatnonzero(self.relevance >= self.relevance.max() - DOUBT))
        if len(contenders) == 1:
            return int(contenders[0])
        return int(contenders[self.exact.joint(contenders, np.full(len(contenders), ALONE)).argmax()])


def reported(estimates: Floats) -> Floats:
    """Round away the digits in which the compiled and the NumPy path may differ."""
    return np.asarray(np.abs(estimates).round(12))


@with_twin_unless(lambda table: table.is_sparse)
def entropy_left(table: Table, xlogx: Floats, workers: Workers) -> EntropyLeft:
    return ListedEntropyLeft(table, xlogx, workers)


class ListedEntropyLeft:
    """This version takes time in proportion to the number of non-zero cells."""

    def __init__(self, table: Table, xlogx: Floats, workers: Workers) -> None:
        self._lists, self._n_states = listed_states(table)
        self.codes: CodeTable = self._lists
        self._labels, self._n_classes, self._xlogx, self._workers = table.labels, table.n_classes, xlogx, workers

    def given(self, selected: int, columns: Indices) -> Floats:
        states = np.zeros_like(self._labels)
        if selected != ALONE:
            states = self._lists.take(np.array([selected])).dense(np.int64)[0]
        return self._sums(states, columns) - self._sums(states * self._n_classes + self._labels, columns)

    def _sums(self, groups: Indices, columns: Indices) -> Floats:
        """Sum x ln x over the counts of each column's states within each group of rows."""
        distinct, groups = np.unique(groups, return_inverse=True)
        counter = joint_counter(self._lists, self._n_states, groups, len(distinct), self._workers)
        return counter.joint_sums(CLASS, columns, self._xlogx)
