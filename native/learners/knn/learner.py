"""This is the nearest-neighbour learner (Aha, Kibler and Albert 1991), as in Weka's IBk.

Every training row that is no farther than the k-th nearest has a vote. The distance is Euclidean, over numeric columns
that are scaled to their ranges. Subsets that share columns are taken side by side, and share those columns' gaps.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.folds import Folds, fold_of, training_rows
from fsparity.native.learners.knn.distances import Ranges, members_counted, ranges_of, squared_gaps
from fsparity.native.learners.knn.votes import Voters
from fsparity.native.learners.learner import Learner, Outputs, SideBySide
from fsparity.native.preparations.dates import with_constant_dates
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_PAIRS_A_BLOCK = 1 << 15  # a few matrices of this size stay in the processor's cache
_MOST_SUBSETS, _MOST_OUTPUTS = 64, 1 << 22


@with_twin
def nearest_neighbours(table: Table, folds: Folds, params: Params, workers: Workers) -> Learner:
    return _AllPairsAtOnce(with_constant_dates(table), folds, params["n_neighbors"], workers)


class _AllPairsAtOnce(SideBySide):
    def __init__(self, table: Table, folds: Folds, k: int, workers: Workers) -> None:
        super().__init__(folds, workers)
        self._table, self._k, self._cells = table, k, table.as_float64().T.copy()
        self._training = cache(self._new_training)

    def n_at_once(self, n_members: int, n_repeats: int) -> int:
        if self._table.sparse_rows is not None:  # a column's range then depends on the other members
            return 1
        return min(_MOST_SUBSETS, _MOST_OUTPUTS // (n_repeats * self.folds.n_samples * (self._table.n_classes + 1)))

    def predict(self, subsets: Indices, repeats: range, with_probabilities: bool) -> Outputs:
        table, folds = self._table, self.folds
        shape = len(subsets), len(repeats), table.n_samples
        predictions = np.zeros(shape, np.int64 if table.classes else np.float64)
        probabilities = np.zeros((*shape[:2], table.n_samples * with_probabilities, table.n_classes))
        columns, places = np.unique(subsets, return_inverse=True)
        cells, counted = self._cells[columns], members_counted(table, columns)
        is_nominal, listed = table.n_levels[columns] > 0, [own.tolist() for own in places.reshape(subsets.shape)]
        for trial in range(repeats.start * folds.n_folds, repeats.stop * folds.n_folds):
            training, held_out = self._training(trial), folds.rows[fold_of(folds, trial)]
            voters, nth = Voters(table, training, self._k), trial // folds.n_folds - repeats.start
            trained, ranges = cells[:, training], ranges_of(cells, training, held_out, counted)
            for span in spans(len(held_out), _PAIRS_A_BLOCK // max(len(training), 1)):
                rows, own = held_out[block := slice(*span)], Ranges(ranges.low[:, block], ranges.high[:, block])
                gaps = cache(partial(squared_gaps, trained, cells[:, rows], own, is_nominal))
                for subset, distances in enumerate(_distances(listed, gaps, (len(rows), len(training)))):
                    predictions[subset, nth, rows], shares = voters.vote(distances, with_probabilities)
                    if with_probabilities:
                        probabilities[subset, nth, rows] = shares
                self._workers.checkpoint()
        return Outputs(predictions, probabilities)

    def _new_training(self, trial: int) -> Indices:
        rows = training_rows(self.folds, trial)
        return rows[self._table.is_labelled[rows]]


def _distances(subsets: list[list[int]], gaps_of: Callable[[int], Floats], shape: tuple[int, int]) -> Iterator[Floats]:
    """Yield each subset's squared distances, summed in column order. Subsets that begin alike share that part."""
    begun: list[int] = []
    start, distances = np.zeros(shape), np.empty(shape)
    for members, following in zip(subsets, [*subsets[1:], []], strict=True):
        if members[: len(begun)] != begun:
            begun, start = [], np.zeros(shape)
        while len(begun) < len(members) and members[: len(begun) + 1] == following[: len(begun) + 1]:
            begun = members[: len(begun) + 1]
            start += gaps_of(begun[-1])
        total = start
        for column in members[len(begun) :]:
            total = np.add(total, gaps_of(column), out=distances)
        yield total
