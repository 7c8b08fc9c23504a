"""A wrapper around any scikit-learn classifier, on the folds and repeats of the built-in ones."""

import math
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.errors import InputError
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers
from fsparity.native.search.evaluator import flipped
from fsparity.native.wrappers.evaluator import best_subset
from fsparity.native.wrappers.folds import Folds, fold_of, make_folds, settled_merit, training_rows


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    return best_subset(evaluator(table, params, workers), params)


def evaluator(table: Table, params: Params, workers: Workers) -> "_ClassifierAccuracy":
    return _ClassifierAccuracy(table, params, workers)


def _checked(learner: Any) -> Any:
    try:
        if is_classifier(clone(learner)):
            return learner
    except (TypeError, AttributeError, RuntimeError):
        pass
    name = f"The class {learner.__name__}" if isinstance(learner, type) else f"A {type(learner).__name__}"
    raise InputError(
        f"{name} cannot be the learner. Give 'c45', 'knn', 'nb' or an instance of a scikit-learn classifier, "
        "such as LogisticRegression()."
    )


@kernel
def _split(folds: Folds, trial: int) -> tuple[Indices, Indices]:
    return training_rows(folds, trial), folds.rows[fold_of(folds, trial)].copy()


@kernel
def _merit(folds: Folds, mistakes: Indices) -> float:
    return settled_merit(folds, mistakes)


class _ClassifierAccuracy:
    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self.n_features = table.n_features
        self._learner = _checked(params["learner"])
        self._table = table
        self._workers = workers
        self._folds = make_folds(np.array(table.labels, np.int64), params, workers)
        self._known: dict[bytes, float] = {}

    def merit(self, members: Indices) -> float:
        key = members.tobytes()
        if key not in self._known:
            self._known[key] = self._cross_validate(self._table.values[:, members])
        return self._known[key]

    def merits_after_adding(self, members: Indices, columns: Indices) -> Floats:
        return np.array(self._workers.map(lambda column: self.merit(flipped(members, column)), columns.tolist()))

    def merits_after_removing(self, members: Indices) -> Floats:
        return self.merits_after_adding(members, members)

    def _cross_validate(self, values: Array) -> float:
        n_folds, merit = self._folds.n_folds, math.nan
        mistakes: list[int] = []
        while math.isnan(merit):
            first = len(mistakes) * n_folds
            mistakes.append(sum(self._mistakes(values, trial) for trial in range(first, first + n_folds)))
            merit = _merit(self._folds, np.array(mistakes, np.int64))
        return float(merit)

    def _mistakes(self, values: Array, trial: int) -> int:
        self._workers.checkpoint()
        training, held_out = _split(self._folds, trial)
        labels = self._table.labels
        counts = np.bincount(labels[training])
        if values.shape[1] == 0 or counts.max() == len(training):  # many classifiers refuse both cases
            return int(np.count_nonzero(labels[held_out] != counts.argmax()))
        try:
            predicted = clone(self._learner).fit(values[training], labels[training]).predict(values[held_out])
        except (ValueError, TypeError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(
                f"The learner {type(self._learner).__name__} failed on a fold of {len(training)} rows and "
                f"{values.shape[1]} column(s): {cause}. Change its settings, or put it in a Pipeline that prepares "
                "the data."
            ) from error
        return int(np.count_nonzero(labels[held_out] != np.ravel(predicted)))
