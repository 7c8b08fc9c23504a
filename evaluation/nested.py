"""Runs nested cross-validation. Whatever is chosen for a fold is chosen in inner folds of its training rows alone."""

from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context

from fsparity.evaluation.choice import Candidate, simplest_near_the_best
from fsparity.evaluation.deadline import Deadline, working_clock
from fsparity.evaluation.entrants import Entrant
from fsparity.evaluation.folds import Folding
from fsparity.evaluation.scoring import HeldOut, Rounds, Scorer
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.inputs import Inputs
from fsparity.scikit.splits import Split
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

Item = TypeVar("Item")

_MOST_ROWS_TO_REMEMBER = 5000


class Trial(NamedTuple):
    """A trial is one entrant on one split: what it selected, and what the model predicted at each size."""

    selection: Selection
    sizes: list[int]
    held_out: list[HeldOut]


class Record(NamedTuple):
    """A record holds all that the folds showed of one entrant. Its lists have an entry for each outer split."""

    entrant: Entrant
    selection: Selection
    """This was made on all rows."""
    sizes: Sequence[int | None]
    """These are the numbers of features that were tried. None stands for all that the entrant gives."""
    in_folds: list[Selection]
    curve: list[Candidate]
    errors: list[float]
    """The curve and its standard errors have an entry for each size."""
    inner_choices: list[Candidate]
    as_chosen: list[HeldOut]
    """These are the predictions at the size that each split's inner folds chose."""


class Contest:
    """Every entrant meets the same folds, model and scorer."""

    def __init__(self, whole: Table, folding: Folding, scorer: Scorer, is_nested: bool, n_jobs: int) -> None:
        """Nesting is needed only if there is a size or a method to choose."""
        self.whole, self.folding, self.scorer, self._n_jobs = whole, folding, scorer, n_jobs
        self._labelled = whole.labelled()
        self._outer = [split for splits in folding.rounds for split in splits]
        self._inner = [folding.inner(split) if is_nested else [] for split in self._outer]
        self.splits = [each for split, own in zip(self._outer, self._inner, strict=True) for each in (split, *own)]
        self._known: dict[tuple[int, bytes], HeldOut] = {}

    def run(self, entrant: Entrant, wanted: Sequence[int], deadline: Deadline, stage: str) -> Record:
        """Try an entrant on every split, at the `wanted` sizes if it gives a whole ranking."""
        progress.advance(stage, 0, len(self.splits))
        with progress.listening(None):
            selection = entrant.select(self.whole, deadline.limit_of_a_fit(len(self.splits) + 1))
        within = sorted({min(size, len(selection.columns)) for size in wanted})
        sizes: Sequence[int | None] = within if entrant.has_curve else [None]
        trials, outer, choices, as_chosen = self._trials(entrant, sizes, deadline, stage), [], [], []
        for own in self._inner:
            outer.append(next(trials))
            inner = self._curve([[*islice(trials, len(own))]]) if own else [Candidate([], 0.0, 0.0)]
            choices.append(inner[place := simplest_near_the_best(inner, self.scorer)])
            as_chosen.append(outer[-1].held_out[place])
        next(trials, None)
        curve = self._curve(self.by_round(outer))
        errors = [self.scorer.standard_error(each.held_out) for each in curve]
        return Record(entrant, selection, sizes, [each.selection for each in outer], curve, errors, choices, as_chosen)

    def with_all_features(self) -> Rounds:
        columns = self.whole.usable_columns
        splits = progress.counting("Predicting with all features", self._outer, len(self._outer))
        return self.by_round([self._judge(split, [columns], Deadline())[0] for split in splits])

    def by_round(self, of_each_split: Sequence[Item]) -> list[list[Item]]:
        remaining = iter(of_each_split)
        return [[*islice(remaining, len(splits))] for splits in self.folding.rounds]

    def trial(self, entrant: Entrant, sizes: Sequence[int | None], split: Split, deadline: Deadline) -> Trial:
        """Select once on the training rows, and try the model on each size of that selection."""
        with progress.listening(None):
            selection = entrant.select(self._labelled.take_rows(split.train), deadline.limit_of_a_fit(len(self._outer)))
        subsets = [np.sort(selection.columns[:size]) for size in sizes]
        return Trial(selection, [*map(len, subsets)], self._judge(split, subsets, deadline))

    def _trials(self, entrant: Entrant, sizes: Sequence[int | None], deadline: Deadline, stage: str) -> Iterator[Trial]:
        started, tasks = working_clock(), (delayed(self.trial)(entrant, sizes, each, deadline) for each in self.splits)
        for done, trial in enumerate(Parallel(self._n_jobs, prefer="threads", return_as="generator")(tasks), start=1):
            progress.advance(stage, done, len(self.splits))
            if done < len(self.splits):
                deadline.check_pace(started, done, len(self.splits))
            yield trial

    def _curve(self, rounds: Sequence[Sequence[Trial]]) -> list[Candidate]:
        curve = []
        for place in range(len(rounds[0][0].sizes)):
            held_out = [[trial.held_out[place] for trial in trials] for trials in rounds]
            size = fmean(trial.sizes[place] for trials in rounds for trial in trials)
            curve.append(Candidate(held_out, self.scorer.score(held_out), size))
        return curve

    def _judge(self, split: Split, subsets: Sequence[Indices], deadline: Deadline) -> list[HeldOut]:
        """Predict with each subset. Entrants often choose alike, so small predictions are remembered."""
        table, keys = self.folding.table, [(id(split), subset.tobytes()) for subset in subsets]
        found = {key: self._known[key] for key in keys if key in self._known}
        new = {key: subset for key, subset in zip(keys, subsets, strict=True) if key not in found}
        for key, held_out in zip(new, predictions(table, split, [*new.values()], self.scorer, deadline), strict=True):
            found[key] = held_out
            if table.n_samples <= _MOST_ROWS_TO_REMEMBER or len(new[key]) == len(table.usable_columns):
                self._known[key] = held_out
        return [found[key] for key in keys]


def predictions(
    table: Table, split: Split, subsets: Sequence[Indices], scorer: Scorer, deadline: Deadline
) -> list[HeldOut]:
    """Train the model on each subset of the columns, and return what it predicts for the held-out rows."""
    if not subsets:
        return []
    predictor, found = scorer.predictor, []
    with config_context(assume_finite=True):
        inputs = Inputs(table, split, np.unique(np.concatenate(subsets)), predictor.model)
        for subset in subsets:
            deadline.left()
            seen, unseen = inputs.of(subset)
            try:
                found.append(HeldOut(split.test, predictor.predict(seen, table.labels[split.train], unseen)))
            except (ValueError, TypeError) as error:
                raise InputError(
                    f"The model {type(predictor.model).__name__} failed on a fold of {len(split.train):,} rows and "
                    f"{seen.shape[1]:,} column(s): {first_line(error)}. Choose another model, or fewer folds."
                ) from error
    return found
