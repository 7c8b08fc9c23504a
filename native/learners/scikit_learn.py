"""Any scikit-learn classifier as a learner, on the folds and repeats of the built-in ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from fsparity.core.arrays import Array, Indices
from fsparity.core.errors import InputError
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.learners.folds import MAX_REPEATS, Folds, training_rows
from fsparity.native.learners.learner import Learner, Outputs
from fsparity.native.runtime.workers import Workers


class ScikitLearner(Learner):
    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        self._learner = _checked(params["learner"])
        self._table, self._folds, self._workers = table, folds, workers

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        table, folds, values = self._table, self._folds, self._table.values[:, members]
        for repeat in range(MAX_REPEATS):
            probabilities = np.zeros((table.n_samples * with_probabilities, table.n_classes))
            outputs = Outputs(np.empty(table.n_samples, np.int64), probabilities)
            for trial in range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds):
                self._workers.checkpoint()
                held_out = folds.rows[folds.bounds[trial] : folds.bounds[trial + 1]]
                self._predict(values, training_rows(folds, trial), held_out, outputs)
            yield outputs

    def _predict(self, values: Array, training: Indices, held_out: Indices, outputs: Outputs) -> None:
        labels = self._table.labels[training]
        counts = np.bincount(labels, minlength=self._table.n_classes)
        if values.shape[1] == 0 or counts.max() == len(training):  # many classifiers refuse both cases
            outputs.predictions[held_out] = counts.argmax()
            if len(outputs.probabilities):
                outputs.probabilities[held_out] = counts / len(training)
            return
        try:
            model = clone(self._learner).fit(values[training], labels)
            outputs.predictions[held_out] = np.ravel(model.predict(values[held_out]))
            if len(outputs.probabilities):
                outputs.probabilities[np.ix_(held_out, model.classes_)] = model.predict_proba(values[held_out])
        except (ValueError, TypeError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(
                f"The learner {type(self._learner).__name__} failed on a fold of {len(training)} rows and "
                f"{values.shape[1]} column(s): {cause}. Change its settings, or put it in a Pipeline that prepares "
                "the data."
            ) from error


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
