"""This module lets a scikit-learn scorer, which wants a fitted model, judge predictions that are already made."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from fsparity.plumbing.arrays import Array, Indices

Responses = Mapping[str, Array]
"""This maps `predict`, `predict_proba` or `decision_function` to what that method of a model gave for each row."""


class _Predicted(BaseEstimator):  # type: ignore[misc]
    def __init__(self, responses: Responses, n_classes: int) -> None:
        self.responses, self.n_classes = responses, n_classes
        for name, values in responses.items():
            setattr(self, name, _method(name, values))


class _Numbers(RegressorMixin, _Predicted):  # type: ignore[misc]
    pass


class _Classes(ClassifierMixin, _Predicted):  # type: ignore[misc]
    @property
    def classes_(self) -> Indices:
        return np.arange(self.n_classes)


def _method(name: str, values: Array) -> Callable[[Indices], Array]:
    def respond(rows: Indices) -> Array:
        return values[rows]

    respond.__name__ = name  # scikit-learn tells the methods apart by name
    return respond


def as_model(responses: Responses, n_classes: int) -> Any:
    """Return a model that looks up the responses by row number. `n_classes` is 0 for a numeric target."""
    return (_Classes if n_classes else _Numbers)(responses, n_classes)
