"""The consistency filter (Liu and Setiono 1996) asks that rows which agree on the subset agree on the class.

Group the rows by their values in the subset. The merit is the share of rows that have their group's majority class.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.partition import Partition, whole
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.subsets import SubsetEvaluator
from fsparity.plumbing.arrays import Floats, Indices

_PARTITIONS_KEPT = 8


class ConsistencyMerit(SubsetEvaluator):
    def __init__(self, codes: Codes, params: Params, workers: Workers) -> None:
        self.n_features = codes.n_features
        self._codes, self._workers = codes, workers
        self._everything = whole(codes)
        self._recent: dict[frozenset[int], Partition] = {}

    def merit(self, members: Indices) -> float:
        return self._merit(self._partition(members))

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        partition, variables = self._partition(members), self._codes.variable_of[columns]
        inconsistent, varying = np.full(len(columns), partition.n_inconsistent), variables >= 0
        inconsistent[varying] = partition.inconsistent_if_refined(variables[varying], self._workers)
        return np.asarray(1 - inconsistent / len(self._codes.labels))

    def leading_additions(self, members: Indices, count: int) -> tuple[Indices, Floats]:
        columns = self._codes.distinct_additions(members, count)
        return columns, self.merits_after_adding(members, columns)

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
        if len(variables) == 1 or partition.is_consistent:
            merits[places] = self._merit(partition)
            return
        first, second = slice(None, len(variables) // 2), slice(len(variables) // 2, None)
        for kept, varied in ((first, second), (second, first)):
            self._leave_each_out(
                self._refined(partition, variables[kept].tolist()), variables[varied], places[varied], merits
            )

    def _merit(self, partition: Partition) -> float:
        return 1 - partition.n_inconsistent / len(self._codes.labels)

    def _partition(self, members: Indices) -> Partition:
        """Return the members' partition, refined from the nearest recent one, which is usually the parent's."""
        wanted = frozenset(self._codes.variable_of[members].tolist()) - {-1}
        nearest = max((known for known in self._recent if known <= wanted), key=len, default=frozenset[int]())
        partition = self._refined(self._recent.get(nearest, self._everything), sorted(wanted - nearest))
        self._recent[wanted] = partition
        if len(self._recent) > _PARTITIONS_KEPT:
            del self._recent[next(iter(self._recent))]
        return partition

    def _refined(self, partition: Partition, variables: list[int]) -> Partition:
        for variable in variables:
            if partition.is_consistent:
                break
            partition = partition.refined(variable)
            self._workers.checkpoint()
        return partition
