"""Trains a scikit-learn model on the user's own labels, and returns what it predicts in the table's codes."""

from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn import get_config
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from fsparity.plumbing.arrays import Array, Floats
from fsparity.scikit.as_given import own_labels
from fsparity.tabular.table import Table

Grading = Literal["decision_function", "predict_proba"]
"""A model has these two ways to grade each class for a row. scikit-learn's scorers prefer the first."""


class Predicted(NamedTuple):
    predictions: Array
    """Each row has the position of a class, or a number."""
    grades: Floats
    """This has a column for each class if a grading was asked for, and otherwise none."""


def weights_argument(model: Any) -> str | None:
    """Return the argument of the model's `fit` that takes the rows' weights, or None if it has none."""
    if isinstance(model, Pipeline):
        name, last = model.steps[-1]
        inner = weights_argument(last)
        return inner and (inner if get_config()["enable_metadata_routing"] else f"{name}__{inner}")
    if isinstance(model, TransformedTargetRegressor):
        return weights_argument(model.regressor)
    return "sample_weight" if has_fit_parameter(model, "sample_weight") else None


class Predictor:
    def __init__(self, model: Any, table: Table, grading: Grading | None) -> None:
        self.model, self._grading, self._n_classes = model, grading, table.n_classes
        self._labels = own_labels(table)
        self._order = self._labels.argsort()

    def predict(self, seen: Any, labels: Array, unseen: Any, weights: Floats | None = None) -> Predicted:
        """Train a copy of the model on the seen rows, and apply it to the unseen ones."""
        if seen.shape[1] == 0 or (labels == labels[0]).all():  # many models refuse both cases
            return self.guess(labels, unseen.shape[0], weights)
        of_rows = {} if weights is None else {str(weights_argument(self.model)): weights}
        trained = clone(self.model).fit(seen, self._labels[labels] if self._n_classes else labels, **of_rows)
        predictions = np.ravel(trained.predict(unseen))
        if not self._n_classes or self._grading is None:
            return Predicted(
                self._codes(predictions) if self._n_classes else predictions, np.empty((len(predictions), 0))
            )
        known = np.asarray(getattr(trained, self._grading)(unseen))
        known = known if known.ndim == 2 else np.column_stack((-known, known))
        # A class that the training rows lack gets the lowest grade.
        grades = np.full((len(known), self._n_classes), 0.0 if self._grading == "predict_proba" else known.min() - 1)
        grades[:, self._codes(trained.classes_)] = known
        return Predicted(self._codes(predictions), grades)

    def guess(self, labels: Array, n_rows: int, weights: Floats | None = None) -> Predicted:
        """Predict the commonest class or the mean, as scikit-learn's dummy models do."""
        weights = weights if weights is not None and weights.any() else None
        if not self._n_classes:
            return Predicted(np.full(n_rows, np.average(labels, weights=weights)), np.empty((n_rows, 0)))
        sizes = np.bincount(labels, weights, self._n_classes)
        shares = sizes / sizes.sum()
        grades = {None: shares[:0], "predict_proba": shares, "decision_function": 0 * shares}[self._grading]
        return Predicted(np.full(n_rows, self._order[shares[self._order].argmax()]), np.tile(grades, (n_rows, 1)))

    def _codes(self, labels: Array) -> Array:
        positions = self._labels.searchsorted(np.asarray(labels, self._labels.dtype), sorter=self._order)
        return np.asarray(self._order[positions], np.min_scalar_type(-self._n_classes))
