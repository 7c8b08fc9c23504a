"""The learners' kernels share this base, which runs a batch of trials, a slice of the work at a time."""

import threading
from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.columns import encode
from fsparity.native.learners.folds import MAX_REPEATS, Folds
from fsparity.native.learners.learner import CountsMistakes, Outputs
from fsparity.native.learners.patterns import Patterns, empty_patterns
from fsparity.native.learners.trials import EFFORT, NO_FLIP, PAUSES, SUBSET, TRIAL, Batch, new_batch
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.subsets import report_searching
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

Memory = TypeVar("Memory")

_EFFORT_A_SLICE = 2**21
_CELLS_WORTH_THREADS = 2**12
_PIECES_A_THREAD = 4
_NO_THRESHOLD = -1.0  # for a batch that pauses, whose caller decides on the repeats


class CompiledLearner(CountsMistakes, Generic[Memory]):
    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        super().__init__(folds, workers)
        self.columns, self.params = encode(table, workers), params
        self._thread = threading.local()

    @abstractmethod
    def _new_memory(self) -> Memory:
        """Make the working memory for one thread."""

    @abstractmethod
    def _advance(self, batch: Batch, patterns: Patterns, memory: Memory) -> Memory:
        """Run the batch's trials for one slice, and return the memory for the next slice."""

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        batch = new_batch(members, np.array([NO_FLIP]), len(members), self.columns, _NO_THRESHOLD, with_probabilities)
        batch.cursor[PAUSES] = True
        patterns = empty_patterns(self.columns, len(members))
        for repeat in range(MAX_REPEATS):
            while batch.cursor[TRIAL] < (repeat + 1) * self.folds.n_folds:
                self._run_slice(batch, patterns)
            yield Outputs(batch.predictions, batch.probabilities)

    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        """Return the mean error rate of `parent` with each of `flips` added or removed.

        The kernel counts the mistakes and applies the rule for repeats, so it need not return between subsets.
        """

        def run(span: tuple[int, int]) -> Floats:
            batch = new_batch(
                parent, flips[slice(*span)], n_members, self.columns, self.params["threshold"], with_probabilities=False
            )
            patterns = empty_patterns(self.columns, n_members)
            while batch.cursor[SUBSET] < len(batch.flips):
                self._run_slice(batch, patterns)
            return batch.mean_errors

        n_jobs = self._workers.n_jobs
        threaded = n_jobs > 1 and len(flips) * len(self.columns.labels) >= _CELLS_WORTH_THREADS
        pieces = spans(len(flips), len(flips) // (n_jobs * _PIECES_A_THREAD if threaded else 1))
        return np.concatenate(self._workers.map(run, pieces))

    def _run_slice(self, batch: Batch, patterns: Patterns) -> None:
        if not hasattr(self._thread, "memory"):
            self._thread.memory = self._new_memory()
        batch.cursor[EFFORT] = _EFFORT_A_SLICE
        advance = partial(self._advance, batch, patterns, self._thread.memory)
        is_long = len(self.columns.labels) * len(batch.members) * self.columns.n_classes > _EFFORT_A_SLICE
        self._thread.memory = self._workers.watch(advance, self.columns.halt) if is_long else advance()
        self._workers.checkpoint()
        report_searching()
