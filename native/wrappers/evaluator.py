"""The merits of a wrapper's subsets, for the searches."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.search.evaluator import SubsetEvaluator, report_searching
from fsparity.native.search.run import search
from fsparity.native.wrappers.columns import Columns, encode
from fsparity.native.wrappers.folds import Folds, make_folds
from fsparity.native.wrappers.patterns import Patterns, empty_patterns
from fsparity.native.wrappers.trials import EFFORT, NO_FLIP, SUBSET, Batch, new_batch

_EFFORT_A_SLICE = 2**21
_CELLS_WORTH_THREADS = 2**12
_PIECES_A_THREAD = 4


def best_subset(evaluator: SubsetEvaluator, params: Params) -> Selection:
    subset = search(evaluator, params)
    return Selection(subset=subset, merit=evaluator.merit(subset))


class Learner(ABC):
    """A learner's kernel with its working memory, which belongs to one thread."""

    def __init__(self, columns: Columns, folds: Folds) -> None:
        self.columns = columns
        self.folds = folds

    @abstractmethod
    def advance(self, batch: Batch, patterns: Patterns) -> None:
        """Run the batch's trials for one slice."""


class CrossValidation:
    """Weka's WrapperSubsetEval around one of the built-in learners."""

    def __init__(
        self, table: Table, params: Params, workers: Workers, learner: Callable[[Columns, Folds], Learner]
    ) -> None:
        self.n_features = table.n_features
        self._workers = workers
        self._folds = make_folds(np.array(table.labels, np.int64), params, workers)
        self._columns = encode(table, workers)
        self._new_learner = learner
        self._thread = threading.local()
        self._known: dict[tuple[bytes, bytes], Floats] = {}  # best-first often expands a subset twice

    def merit(self, members: Indices) -> float:
        return float(self._merits(members, np.array([NO_FLIP]), len(members))[0])

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return self._merits(members, columns, len(members) + 1)

    def merits_after_removing(self, members: Indices) -> Floats:
        return self._merits(members, members, len(members) - 1)

    def _merits(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        parent, flips = np.array(parent, np.int64), np.array(flips, np.int64)
        key = parent.tobytes(), flips.tobytes()
        if key not in self._known:
            n_samples, n_jobs = len(self._columns.labels), self._workers.n_jobs
            threaded = n_jobs > 1 and len(flips) * n_samples >= _CELLS_WORTH_THREADS
            pieces = spans(len(flips), len(flips) // (n_jobs * _PIECES_A_THREAD if threaded else 1))
            merits = self._workers.map(lambda span: self._run(parent, flips[slice(*span)], n_members), pieces)
            self._known[key] = np.concatenate(merits)
        return self._known[key]

    def _run(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        if not hasattr(self._thread, "learner"):
            self._thread.learner = self._new_learner(self._columns, self._folds)
        batch = new_batch(parent, flips, n_members, len(self._columns.labels))
        patterns = empty_patterns(self._columns, n_members)
        while batch.cursor[SUBSET] < len(flips):
            batch.cursor[EFFORT] = _EFFORT_A_SLICE
            self._thread.learner.advance(batch, patterns)
            self._workers.checkpoint()
            report_searching()
        return batch.merits
