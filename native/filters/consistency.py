"""The consistency filter (Liu and Setiono 1996): rows that agree on the subset should agree on the class."""

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.discrete.codes import Codes, discretise
from fsparity.native.discrete.partition import Partition, inconsistent_rows, refine, whole
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.search.run import search

_CELLS_PER_PIECE = 1 << 22
_PARTITIONS_KEPT = 8
_NO_SPLIT = np.array([-1])


class ConsistencyEvaluator:
    def __init__(self, codes: Codes, workers: Workers) -> None:
        self.n_features = codes.n_features
        self._codes, self._workers = codes, workers
        self._everything = whole(len(codes.labels))
        self._recent: dict[frozenset[int], Partition] = {}

    def merit(self, members: Indices) -> float:
        return float(self._merits(self._partition(members), _NO_SPLIT)[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        partition, slots = self._partition(members), self._codes.slots[columns]
        pieces = spans(len(slots), _CELLS_PER_PIECE // (len(partition[0]) + 1))
        return np.concatenate(self._workers.map(lambda span: self._merits(partition, slots[slice(*span)]), pieces))

    def merits_after_removing(self, members: Indices) -> Floats:
        merits = np.full(len(members), self.merit(members))
        (places,) = (self._codes.slots[members] >= 0).nonzero()
        if len(places):
            self._leave_each_out(self._everything, self._codes.slots[members[places]], places, merits)
        return merits

    def _leave_each_out(self, partition: Partition, slots: Indices, places: Indices, merits: Floats) -> None:
        """Each half is left out against the other half's partition, which takes s log s splits, not s squared."""
        if len(slots) == 1 or len(partition[0]) == 0:
            merits[places] = self._merits(partition, _NO_SPLIT)[0]
            return
        first, second = slice(None, len(slots) // 2), slice(len(slots) // 2, None)
        for kept, varied in ((first, second), (second, first)):
            self._leave_each_out(self._refined(partition, slots[kept].tolist()), slots[varied], places[varied], merits)

    def _merits(self, partition: Partition, slots: Indices) -> Floats:
        codes = self._codes
        return 1 - inconsistent_rows(partition, codes.values, codes.n_states, slots, codes.labels) / len(codes.labels)

    def _partition(self, members: Indices) -> Partition:
        """Refined from the nearest recent partition, which is usually the parent's."""
        wanted = frozenset(self._codes.slots[members].tolist()) - {-1}
        nearest = max((known for known in self._recent if known <= wanted), key=len, default=frozenset[int]())
        partition = self._refined(self._recent.get(nearest, self._everything), sorted(wanted - nearest))
        self._recent[wanted] = partition
        if len(self._recent) > _PARTITIONS_KEPT:
            del self._recent[next(iter(self._recent))]
        return partition

    def _refined(self, partition: Partition, slots: list[int]) -> Partition:
        for slot in slots:
            if len(partition[0]) == 0:
                break
            partition = refine(partition, self._codes.values[slot], self._codes.n_states[slot], self._codes.labels)
            self._workers.checkpoint()
        return partition


def evaluator(table: Table, params: Params, workers: Workers) -> ConsistencyEvaluator:
    return ConsistencyEvaluator(discretise(table, workers), workers)


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    consistency = evaluator(table, params, workers)
    subset = search(consistency, params)
    return Selection(subset=subset, merit=consistency.merit(subset))
