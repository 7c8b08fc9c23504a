"""Any scikit-learn classifier or regressor can be a learner, on the same folds and repeats as the built-in ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor

from fsparity.model.parameters import Params
from fsparity.native.learners.folds import MAX_REPEATS, Folds, training_rows
from fsparity.native.learners.learner import Learner, Outputs
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.tabular.table import Table


class ScikitLearner(Learner):
    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        self._learner = _checked(params["learner"])
        self._table, self._folds, self._workers = table, folds, workers
        self._is_labelled, self._shuffles = table.is_labelled, params["cv"] is None

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        table, folds, values = self._table, self._folds, self._table.values[:, members]
        for repeat in range(MAX_REPEATS):
            probabilities = np.zeros((table.n_samples * with_probabilities, table.n_classes))
            outputs = Outputs(np.empty(table.n_samples, np.int64 if table.classes else np.float64), probabilities)
            for trial in range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds):
                self._workers.checkpoint()
                held_out = folds.rows[folds.bounds[trial] : folds.bounds[trial + 1]]
                training = training_rows(folds, trial)
                self._predict(values, training if self._shuffles else np.sort(training), held_out, outputs)
            yield outputs

    def _predict(self, values: Array, training: Indices, held_out: Indices, outputs: Outputs) -> None:
        training = training[self._is_labelled[training]]
        labels = self._table.labels[training]
        if values.shape[1] == 0 or (labels == labels[0]).all():  # many learners refuse both cases
            counts = np.bincount(labels, minlength=self._table.n_classes) if self._table.classes else None
            outputs.predictions[held_out] = labels.mean() if counts is None else counts.argmax()
            if counts is not None and len(outputs.probabilities):
                outputs.probabilities[held_out] = counts / len(training)
            return
        try:
            model = clone(self._learner).fit(values[training], labels)
            outputs.predictions[held_out] = np.ravel(model.predict(values[held_out]))
            if len(outputs.probabilities):
                outputs.probabilities[np.ix_(held_out, model.classes_)] = model.predict_proba(values[held_out])
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"The learner {type(self._learner).__name__} failed on a fold of {len(training)} rows and "
                f"{values.shape[1]} column(s): {first_line(error)}. Change its settings, or put it in a "
                "Pipeline that prepares the data."
            ) from error


def _checked(learner: Any) -> Any:
    try:
        if is_classifier(clone(learner)) or is_regressor(learner):
            return learner
    except (TypeError, AttributeError, RuntimeError):
        pass
    name = f"The class {learner.__name__}" if isinstance(learner, type) else f"A {type(learner).__name__}"
    raise InputError(
        f"{name} cannot be the learner. Give 'c45', 'knn', 'nb' or an instance of a scikit-learn classifier "
        "or regressor, such as LogisticRegression()."
    )
