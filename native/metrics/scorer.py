"""Any scorer of scikit-learn, applied to the pooled predictions of one repeat, as Weka's measures are."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer

from fsparity.core.arrays import Array, Floats, Indices
from fsparity.core.errors import InputError
from fsparity.core.model.parameters import Params
from fsparity.core.table import Table
from fsparity.native.learners.learner import Outputs
from fsparity.native.metrics.metric import HeldOut, Metric


class _Predicted(BaseEstimator):  # type: ignore[misc]
    """Stands in for a fitted model. It is asked about rows by their numbers."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs = outputs

    def predict(self, rows: Indices) -> Array:
        return self.outputs.predictions[rows]


class _Numbers(RegressorMixin, _Predicted):  # type: ignore[misc]
    pass


class _Classes(ClassifierMixin, _Predicted):  # type: ignore[misc]
    @property
    def classes_(self) -> Indices:
        return np.arange(self.outputs.probabilities.shape[1])

    def predict_proba(self, rows: Indices) -> Floats:
        return self.outputs.probabilities[rows]


def scikit_learn_scorer(table: Table, params: Params) -> Metric:
    scorer, model = get_scorer(params["scoring"]), _Classes if table.classes else _Numbers

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        try:
            with warnings.catch_warnings(action="ignore"):  # as for a class that some subset never predicts
                return float(scorer(model(outputs), *held_out))
        except (ValueError, TypeError, AttributeError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(
                f"scoring={params['scoring']!r} does not suit this target: {cause}. Choose another."
            ) from error

    rows = np.flatnonzero(table.is_labelled)
    try:
        measure(Outputs(table.labels, np.empty((0, table.n_classes))), HeldOut(rows, table.labels[rows]))
    except IndexError:  # it asked for probabilities, and there were none
        return Metric(measure, needs_probabilities=True)
    return Metric(measure)
