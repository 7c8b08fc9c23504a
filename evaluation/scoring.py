"""Scores held-out predictions, and gives the score's standard error.

The folds of one round are pooled, as in Weka, so that a fold without a rare class does no harm. The standard error is
the jackknife's, which leaves out one fold at a time. For accuracy on folds of one size, that is the usual one.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import get_scorer_names

from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.scikit.predicting import Predicted, Predictor
from fsparity.scikit.scorers import TableScorer, usual_positive_class
from fsparity.tabular.table import Table

_BLOCKS = 20
_SYNONYMS = {"auc": "roc_auc", "auprc": "average_precision", "mcc": "matthews_corrcoef", "f-meas": "f1_weighted"} | {
    "rmse": "neg_root_mean_squared_error",
    "mse": "neg_mean_squared_error",
    "mae": "neg_mean_absolute_error",
    "sensitivity": "recall",
}


class HeldOut(NamedTuple):
    rows: Indices
    predicted: Predicted


Rounds = Sequence[Sequence[HeldOut]]
"""This holds the folds of each round."""


def named_scoring(scoring: Any, table: Table) -> Any:
    if scoring is None:
        return "balanced_accuracy" if table.classes else "r2"
    if not callable(scoring) and scoring not in (known := get_scorer_names()):
        remedy = choose_from(scoring, known, _SYNONYMS).partition("Choose from")[0]
        raise InputError(
            f"Unknown scoring {quoted(scoring)}. {remedy}Give one of scikit-learn's, such as balanced_accuracy, "
            "roc_auc, f1_macro, r2 or neg_mean_absolute_error."
        )
    return scoring


def positive_class_of(table: Table, given: Any) -> int | None:
    """Check the classes, and return the position of the positive one if there are two."""
    if not table.classes:
        if given is not None:
            raise InputError("positive_class is for two classes, and the target is numeric. Leave it out.")
        return None
    classes = [table.classes[code] for code in np.unique(table.labels)]
    if len(classes) < 2:
        raise InputError("All rows have the same class, so there is nothing to predict. Choose another target.")
    if given is None:
        return usual_positive_class(table)
    if len(classes) > 2:
        raise InputError(f"positive_class is for two classes, and there are {len(classes)}. Leave it out.")
    if str(given) not in classes:
        raise InputError(f"The positive class {quoted(given)} is unknown. {choose_from(given, classes)}")
    return table.classes.index(str(given))


class Scorer:
    def __init__(self, scoring: Any, model: Any, table: Table, positive: int | None) -> None:
        self._scorer, self._table = TableScorer(scoring, table, positive, model), table
        self.name, self.predictor = self._scorer.name, Predictor(model, table, self._scorer.grading)

    def chance(self, rows: Indices, seen: Indices) -> float:
        """Return the score on `rows` of always guessing the commonest class, or the mean, of the `seen` rows."""
        return self.score([[HeldOut(rows, self.predictor.guess(self._table.labels[seen], len(rows)))]])

    def score(self, rounds: Rounds) -> float:
        try:
            return fmean(self._score(_pooled(folds)) for folds in rounds)
        except (ValueError, TypeError) as error:
            raise self._scorer.unsuitable(error) from error

    def standard_error(self, rounds: Rounds) -> float:
        """Return the score's standard error. Rounds see the same rows, so more of them do not shrink it."""
        if len(rounds[0]) == 1:
            return math.sqrt(self._variance(self._without_each_block([folds[0] for folds in rounds])))
        return math.sqrt(
            fmean(
                self._variance([_pooled([*folds[:at], *folds[at + 1 :]])] for at in range(len(folds)))
                for folds in rounds
            )
        )

    def _without_each_block(self, splits: Sequence[HeldOut]) -> Iterable[list[HeldOut]]:
        """Where there are no folds to leave out, deal the held-out rows into blocks, and leave those out in turn."""
        table, rows = self._table, np.unique(np.concatenate([split.rows for split in splits]))
        blocks = np.zeros(table.n_samples, np.int64)
        if table.groups is None:
            blocks[rows[table.labels[rows].argsort(kind="stable")] if table.classes else rows] = np.arange(len(rows))
        else:
            blocks[rows] = np.unique(table.groups[rows], return_inverse=True)[1]
        for block in range(min(_BLOCKS, blocks.max() + 1)):
            masks = ((split, blocks[split.rows] % _BLOCKS != block) for split in splits)
            yield [
                HeldOut(split.rows[kept], Predicted(*(part[kept] for part in split.predicted)))
                for split, kept in masks
                if kept.any()
            ]

    def _variance(self, remainders: Iterable[Sequence[HeldOut]]) -> float:
        scores = []
        for remainder in remainders:
            try:
                scores.append(fmean(map(self._score, remainder)))
            except ValueError:  # what was left out held all rows of a class
                continue
        known = [score for score in scores if math.isfinite(score)]
        return (len(known) - 1) * float(np.var(known)) if len(known) > 1 else math.nan

    def _score(self, held_out: HeldOut) -> float:
        return self._scorer.score(held_out.predicted, self._table.labels[held_out.rows])


def _pooled(folds: Sequence[HeldOut]) -> HeldOut:
    rows, predictions, grades = (
        np.concatenate(part) for part in zip(*((f.rows, *f.predicted) for f in folds), strict=True)
    )
    return HeldOut(rows, Predicted(predictions, grades))
