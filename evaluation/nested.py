"""Nested cross-validation. Whatever is chosen for a fold is chosen in inner folds of its training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from joblib import Parallel, delayed
from sklearn import config_context
from threadpoolctl import threadpool_limits

from fsparity.evaluation.choice import Choice, Rounds, choose
from fsparity.evaluation.inputs import Inputs
from fsparity.evaluation.models import respond
from fsparity.evaluation.scoring import HeldOut, Repeats, Scorer
from fsparity.evaluation.splits import Entrant, SplitResult, try_out
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.scikit.splits import Split, folds_of, most_folds
from fsparity.tabular.table import Table

_INNER_FOLDS = 5


class Nested(NamedTuple):
    rounds: Rounds
    with_all_features: Repeats
    by_method: list[Repeats]
    """At the size that the inner folds chose."""
    overall: Repeats
    """Of the method that they chose, too."""


class _Fold(NamedTuple):
    outcomes: list[SplitResult[HeldOut]]
    with_all_features: HeldOut


@dataclass(frozen=True)
class Contest:
    table: Table
    """The labelled rows, as the methods get them."""
    scored: Table
    """The same, with the target as the model gets it."""
    entrants: Sequence[Entrant]
    model: Any
    scorer: Scorer
    seed: int

    def run(self, repeats: Sequence[Sequence[Split]], n_jobs: int) -> Nested:
        outer = [split for splits in repeats for split in splits]
        inner = [self._inner_splits(split) for split in outer]
        tasks = [task for split, own in zip(outer, inner, strict=True) for task in (split, *own)]
        with threadpool_limits(1):  # which also keeps the result the same for any n_jobs
            done = Parallel(n_jobs, prefer="threads", return_as="generator")(map(delayed(self._try), tasks))
            results = progress.counting("Selecting and predicting in each fold", done, len(tasks))
            judged = [(next(results), self._choice([*islice(results, len(own))])) for own in inner]
            next(results, None)
        remaining = iter(judged)
        by_repeat = [[*islice(remaining, len(splits))] for splits in repeats]

        def chosen(method: int | None) -> Repeats:
            return [[_as_chosen(fold, choice, method) for fold, choice in folds] for folds in by_repeat]

        return Nested(
            [[fold.outcomes for fold, _ in folds] for folds in by_repeat],
            [[fold.with_all_features for fold, _ in folds] for folds in by_repeat],
            [*map(chosen, range(len(self.entrants)))],
            chosen(None),
        )

    def _inner_splits(self, outer: Split) -> list[Split]:
        if sum(len(entrant.sizes) for entrant in self.entrants) == 1:
            return []
        training = self.scored.take_rows(outer.train)
        if (n_folds := min(_INNER_FOLDS, most_folds(training))) < 2:
            raise InputError("A fold trains on one row or group, too few to choose from. Give more, or one size only.")
        return [Split(outer.train[train], outer.train[test]) for train, test in folds_of(training, n_folds, self.seed)]

    def _choice(self, inner: list[_Fold]) -> Choice:
        return choose([[fold.outcomes for fold in inner]], self.scorer) if inner else Choice([], [0], 0)

    def _try(self, split: Split) -> _Fold:
        inputs, labels = Inputs(self.scored, split), self.scored.labels[split.train]
        known: dict[bytes, HeldOut] = {}

        def judge(columns: Indices) -> HeldOut:
            if (key := columns.tobytes()) not in known:
                seen, unseen = inputs.of(columns)
                response = respond(self.model, self.scorer.method, seen, labels, unseen, self.scored.n_classes)
                known[key] = HeldOut(split.test, response)
            return known[key]

        with config_context(assume_finite=True):
            outcomes = [try_out(entrant, self.table, split.train, judge) for entrant in self.entrants]
            return _Fold(outcomes, judge(self.table.usable_columns))


def _as_chosen(fold: _Fold, choice: Choice, method: int | None) -> HeldOut:
    method = choice.method if method is None else method
    return fold.outcomes[method].verdicts[choice.places[method]]
