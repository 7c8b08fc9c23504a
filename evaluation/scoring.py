"""Scores held-out predictions.

The folds of one repeat are pooled, as in Weka, so that a fold without a rare class does no harm. The standard error
is the jackknife's, over folds; for accuracy on folds of one size, that is the usual one.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names

from fsparity.evaluation.models import guess
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line, quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.scikit.predicted import as_model
from fsparity.tabular.table import Table

_WEIGHS_CLASSES_ALIKE = re.compile(r"balanced_accuracy|matthews_corrcoef|(f1|recall|precision|jaccard)(_macro)?")
_SYNONYMS = {"auc": "roc_auc", "auprc": "average_precision", "mcc": "matthews_corrcoef", "f-meas": "f1_weighted"} | {
    "rmse": "neg_root_mean_squared_error",
    "mse": "neg_mean_squared_error",
    "mae": "neg_mean_absolute_error",
    "sensitivity": "recall",
}


class HeldOut(NamedTuple):
    rows: Indices
    response: Array


Repeats = Sequence[Sequence[HeldOut]]
"""The folds of each repeat."""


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


def weighs_classes_alike(scoring: Any) -> bool:
    return isinstance(scoring, str) and _WEIGHS_CLASSES_ALIKE.fullmatch(scoring) is not None


def for_scoring(table: Table, positive_class: Any) -> Table:
    """With only the classes that occur, sorted. Of two, the positive one is second: by default 1, or else the rarer."""
    counts = dict(zip(table.classes, np.bincount(table.labels, minlength=table.n_classes).tolist(), strict=True))
    classes = sorted((name for name, count in counts.items() if count), key=lambda name: (len(name), name))
    if len(classes) < 2:
        raise InputError("All rows have the same class, so there is nothing to predict. Choose another target.")
    if positive_class is not None and len(classes) > 2:
        raise InputError(f"positive_class is for two classes, and there are {len(classes)}. Leave it out.")
    if positive_class is not None and str(positive_class) not in classes:
        raise InputError(
            f"The positive class {quoted(positive_class)} is unknown. {choose_from(positive_class, classes)}"
        )
    if len(classes) == 2:
        rarer = min(reversed(classes), key=counts.__getitem__)
        usual = "1" if {*classes} in ({"0", "1"}, {"-1", "1"}) else rarer
        classes.sort(key=(usual if positive_class is None else str(positive_class)).__eq__)
    codes = np.array([classes.index(name) if counts[name] else -1 for name in table.classes])
    return replace(table, labels=codes[table.labels], classes=tuple(classes))


class Scorer:
    """Finds out which `method` of the model the scoring asks, by trying it on a guess. That scores `chance`."""

    def __init__(self, scoring: Any, model: Any, table: Table) -> None:
        self._scorer, self._labels, self._n_classes = get_scorer(scoring), table.labels, table.n_classes
        self.name = scoring if isinstance(scoring, str) else getattr(scoring, "__name__", None) or repr(scoring)
        rows = np.arange(table.n_samples)
        for self.method in (name for name in ("predict", "predict_proba", "decision_function") if hasattr(model, name)):
            try:
                self.chance = self._pooled(
                    [HeldOut(rows, guess(self.method, table.labels, len(rows), table.n_classes))]
                )
                return
            except AttributeError:
                continue
            except (ValueError, TypeError) as error:
                raise self._unsuitable(error) from error
        raise InputError(
            f"The scoring {self.name} needs probabilities, or more than this model's predictions. "
            "Choose another scoring or model."
        )

    def score(self, repeats: Repeats) -> float:
        try:
            return fmean(map(self._pooled, repeats))
        except (ValueError, TypeError) as error:
            raise self._unsuitable(error) from error

    def standard_error(self, repeats: Repeats) -> float:
        """Repeats see the same rows, so they do not shrink it."""
        return math.sqrt(fmean(map(self._variance, repeats)))

    def _variance(self, folds: Sequence[HeldOut]) -> float:
        without = []
        for left_out in range(len(folds)):
            try:
                without.append(self._pooled([*folds[:left_out], *folds[left_out + 1 :]]))
            except ValueError:  # it held all rows of a class, or was the only fold
                continue
        known = [value for value in without if math.isfinite(value)]
        return (len(known) - 1) * float(np.var(known)) if len(known) > 1 else math.nan

    def _pooled(self, folds: Sequence[HeldOut]) -> float:
        rows, response = (np.concatenate([fold[part] for fold in folds]) for part in (0, 1))
        model = as_model({self.method: response}, self._n_classes)
        return float(self._scorer(model, np.arange(len(rows)), self._labels[rows]))

    def _unsuitable(self, error: Exception) -> InputError:
        several = " With several classes, try f1_macro or roc_auc_ovr." * (self._n_classes > 2)
        return InputError(
            f"The scoring {self.name} does not suit this target: {first_line(error)}. Choose another.{several}"
        )
