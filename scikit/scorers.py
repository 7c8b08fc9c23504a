"""Lets a scikit-learn scorer, which wants a fitted model, judge predictions that have already been made."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer

from fsparity.catalogue.metrics import SCORERS_OF_ONE_CLASS
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.as_given import own_labels
from fsparity.scikit.held_warnings import held_warnings
from fsparity.scikit.predicting import Grading, Predicted, Predictor
from fsparity.scikit.private import scoring_function
from fsparity.tabular.table import Table

_NEED_CLASSES_0_AND_1 = (*SCORERS_OF_ONE_CLASS, "neg_brier_score", "d2_brier_score")


def usual_positive_class(table: Table) -> int | None:
    """Return the position of the class that counts as positive among two: 1, as in scikit-learn, or else the rarer."""
    sizes = np.bincount(table.labels[table.is_labelled], minlength=table.n_classes) if table.classes else np.zeros(0)
    if len(present := np.flatnonzero(sizes).tolist()) != 2:
        return None
    present.sort(key=table.classes.__getitem__, reverse=True)  # so that the order of the rows never decides a tie
    return int(min(present, key=lambda code: (table.classes[code] not in ("1", "True"), sizes[code])))


class TableScorer:
    """Scores predictions of a table's target. The scorer sees the user's own labels.

    A scorer that is given by name, such as "f1", has no way to be told its class, so it sees the positive one as 1.
    """

    def __init__(self, scoring: Any, table: Table, positive: int | None, model: Any = None) -> None:
        """Without a `model`, the predictions come from a learner that gives probabilities."""
        self.name: str = scoring if isinstance(scoring, str) else getattr(scoring, "__name__", None) or repr(scoring)
        self._scorer, self._labels = get_scorer(scoring), own_labels(table)
        labels = table.labels[table.is_labelled]
        present = np.unique(labels) if table.classes else np.zeros(0, np.int64)
        if isinstance(scoring, str) and scoring in _NEED_CLASSES_0_AND_1:
            positive = usual_positive_class(table) if positive is None else positive
            if positive is not None:
                self._labels = (np.arange(table.n_classes) == positive).astype(np.int64)
                present = np.array([present[present != positive][0], positive])
        self._present = present[self._labels[present].argsort()]
        self.grading = self._grading_needed(table, labels, model)

    @property
    def takes_weights(self) -> bool:
        arguments = inspect.signature(scoring_function(self._scorer)).parameters.values()
        return any(each.name == "sample_weight" or each.kind is each.VAR_KEYWORD for each in arguments)

    def score(self, predicted: Predicted, labels: Array, weights: Floats | None = None) -> float:
        """Raise `ValueError` if the scorer is not defined for these rows."""
        return self._score(predicted, labels, self.grading, **{} if weights is None else {"sample_weight": weights})

    def unsuitable(self, error: Exception) -> InputError:
        several = " With several classes, try f1_macro or roc_auc_ovr." * (len(self._present) > 2)
        return InputError(
            f"The scoring {self.name} does not suit this target: {first_line(error)}. Choose another.{several}"
        )

    def _grading_needed(self, table: Table, labels: Array, model: Any) -> Grading | None:
        """Find out what the scorer asks of a model by trying it on a guess."""
        offered = ["predict_proba"] if model is None else [name for name in get_args(Grading) if hasattr(model, name)]
        gradings: list[Any] = [None, *offered * bool(table.classes)]
        for grading in gradings:
            try:
                with held_warnings():
                    self._score(Predictor(None, table, grading).guess(labels, len(labels)), labels, grading)
            except AttributeError:
                continue
            except (ValueError, TypeError) as error:
                raise self.unsuitable(error) from error
            return grading  # type: ignore[no-any-return]
        raise InputError(
            f"The scoring {self.name} needs probabilities, or more than this model's predictions. "
            "Choose another scoring or model."
        )

    def _score(self, predicted: Predicted, labels: Array, grading: Grading | None, **of_rows: Floats) -> float:
        rows = np.arange(len(labels))
        if not len(self._present):
            return float(self._scorer(_Regressor({"predict": predicted.predictions}), rows, labels, **of_rows))
        responses = {"predict": self._labels[predicted.predictions]}
        if grading is not None:
            is_one_margin = grading == "decision_function" and len(self._present) == 2
            responses[grading] = predicted.grades[:, self._present[1] if is_one_margin else self._present]
        model = _Classifier(responses)
        model.classes_ = self._labels[self._present]
        return float(self._scorer(model, rows, self._labels[labels], **of_rows))


class _Fitted(BaseEstimator):  # type: ignore[misc]
    """This stands in for a fitted model. It is asked about rows by their numbers, and looks its answers up."""

    def __init__(self, responses: Mapping[str, Array]) -> None:
        self.responses = responses
        for name, values in responses.items():
            setattr(self, name, _method(name, values))


class _Regressor(RegressorMixin, _Fitted):  # type: ignore[misc]
    pass


class _Classifier(ClassifierMixin, _Fitted):  # type: ignore[misc]
    classes_: Array


def _method(name: str, values: Array) -> Callable[[Indices], Array]:
    def respond(rows: Indices) -> Array:
        return values[rows]

    respond.__name__ = name  # scikit-learn tells the kinds of response apart by it
    return respond
