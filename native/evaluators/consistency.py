"""The consistency filter (Liu and Setiono 1996): rows that agree on the subset should agree on the class.

Group the rows by their values in the subset. The merit is the share of rows that have their group's majority class.
"""

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.native.counting.partition import Partition, inconsistent_rows, refine, whole
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import SubsetEvaluator

_CELLS_PER_PIECE = 1 << 22
_PARTITIONS_KEPT = 8
_NO_SPLIT = np.array([-1])


class ConsistencyMerit(SubsetEvaluator):
    def __init__(self, codes: Codes, params: Params, workers: Workers) -> None:
        self.n_features = codes.n_features
        self._codes, self._workers = codes, workers
        self._everything = whole(len(codes.labels))
        self._recent: dict[frozenset[int], Partition] = {}

    def merit(self, members: Indices) -> float:
        return float(self._merits(self._partition(members), _NO_SPLIT)[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        partition, variables = self._partition(members), self._codes.variable_of[columns]
        pieces = spans(len(variables), _CELLS_PER_PIECE // (len(partition.rows) + 1))
        return np.concatenate(self._workers.map(lambda span: self._merits(partition, variables[slice(*span)]), pieces))

    def merits_after_removing(self, members: Indices) -> Floats:
        merits = np.full(len(members), self.merit(members))
        (places,) = (self._codes.variable_of[members] >= 0).nonzero()
        if len(places):
            self._leave_each_out(self._everything, self._codes.variable_of[members[places]], places, merits)
        return merits

    def _leave_each_out(self, partition: Partition, variables: Indices, places: Indices, merits: Floats) -> None:
        """Fill in `merits` at `places`, for `partition` refined by all of `variables` but one.

        Refine by one half and recurse into the other, and the reverse: s log s refinements, not s squared.
        """
        if len(variables) == 1 or len(partition.rows) == 0:
            merits[places] = self._merits(partition, _NO_SPLIT)[0]
            return
        first, second = slice(None, len(variables) // 2), slice(len(variables) // 2, None)
        for kept, varied in ((first, second), (second, first)):
            self._leave_each_out(
                self._refined(partition, variables[kept].tolist()), variables[varied], places[varied], merits
            )

    def _merits(self, partition: Partition, variables: Indices) -> Floats:
        codes = self._codes
        return 1 - inconsistent_rows(partition, codes.values, codes.n_states, variables, codes.labels) / len(
            codes.labels
        )

    def _partition(self, members: Indices) -> Partition:
        """Refined from the nearest recent partition, which is usually the parent's."""
        wanted = frozenset(self._codes.variable_of[members].tolist()) - {-1}
        nearest = max((known for known in self._recent if known <= wanted), key=len, default=frozenset[int]())
        partition = self._refined(self._recent.get(nearest, self._everything), sorted(wanted - nearest))
        self._recent[wanted] = partition
        if len(self._recent) > _PARTITIONS_KEPT:
            del self._recent[next(iter(self._recent))]
        return partition

    def _refined(self, partition: Partition, variables: list[int]) -> Partition:
        for variable in variables:
            if len(partition.rows) == 0:
                break
            partition = refine(
                partition, self._codes.values[variable], self._codes.n_states[variable], self._codes.labels
            )
            self._workers.checkpoint()
        return partition
