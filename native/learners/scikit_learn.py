"""Runs any scikit-learn classifier or regressor as a learner, on the folds and repeats of the built-in ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsparity.catalogue.metrics import WEKAS_MEASURES
from fsparity.model.parameters import Params
from fsparity.native.learners.folds import MAX_REPEATS, Folds, training_rows
from fsparity.native.learners.learner import OneByOne, Outputs
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.as_given import own_features
from fsparity.scikit.inputs import Inputs
from fsparity.scikit.models import learner_of
from fsparity.scikit.predicting import Grading, Predicted, Predictor, weights_argument
from fsparity.scikit.scorers import TableScorer
from fsparity.scikit.splits import Split
from fsparity.tabular.table import Table
from fsparity.tabular.weights import refuse_weights


class ScikitLearner(OneByOne):
    """An estimator sees the features as the user gave them. A model that was named sees them prepared."""

    def __init__(self, table: Table, folds: Folds, params: Params, workers: Workers) -> None:
        super().__init__(folds, workers)
        self._model = learner_of(params["learner"], table, params["scoring"], params["seed"])
        if table.weights is not None and weights_argument(self._model) is None:
            name = type(self._model).__name__
            refuse_weights(table.weights, f"the learner {name}", "Choose one whose fit takes sample_weight")
        self._features = own_features(table) if self._model is params["learner"] else None
        self._table = table
        self._is_labelled, self._shuffles = table.is_labelled, params["cv"] is None
        self._grading = _grading(self._model, table, params)

    def cross_validate(self, members: Indices, with_probabilities: bool) -> Iterator[Outputs]:
        table, folds = self._table, self.folds
        predictor = Predictor(self._model, table, self._grading if with_probabilities else None)
        for repeat in range(MAX_REPEATS):
            probabilities = np.zeros((table.n_samples * with_probabilities, table.n_classes))
            outputs = Outputs(np.zeros(table.n_samples, np.int64 if table.classes else np.float64), probabilities)
            for trial in range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds):
                self._workers.checkpoint()
                held_out, train = folds.rows[folds.bounds[trial] : folds.bounds[trial + 1]], training_rows(folds, trial)
                train = train[self._is_labelled[train]]
                predicted = self._predict(
                    predictor, members, Split(train if self._shuffles else np.sort(train), held_out)
                )
                outputs.predictions[held_out] = predicted.predictions
                if with_probabilities:
                    probabilities[held_out] = predicted.grades
            yield outputs

    def _predict(self, predictor: Predictor, members: Indices, split: Split) -> Predicted:
        seen, unseen = self._sides(members, split)
        weights = None if self._table.weights is None else self._table.weights[split.train]
        try:
            return predictor.predict(seen, self._table.labels[split.train], unseen, weights)
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            raise InputError(
                f"The learner {type(self._model).__name__} failed on a fold of {len(split.train)} rows and "
                f"{len(members)} column(s): {first_line(error)}. Change its settings, or put it in a "
                "Pipeline that prepares the data."
            ) from error

    def _sides(self, members: Indices, split: Split) -> list[Any]:
        if self._features is None:
            return Inputs(self._table, split, members, self._model).of(members)
        if hasattr(self._features, "iloc"):
            return [self._features.iloc[rows, members] for rows in split]
        return [self._features[np.ix_(rows, members)] for rows in split]


def _grading(model: Any, table: Table, params: Params) -> Grading:
    """Return how the model grades the classes. An area under a curve needs only an order, which margins give too."""
    if params["scoring"] not in WEKAS_MEASURES:
        return TableScorer(params["scoring"], table, params["positive_class"], model).grading or "predict_proba"
    has_only_margins = not hasattr(model, "predict_proba") and hasattr(model, "decision_function")
    return "decision_function" if has_only_margins and params["scoring"] in ("auc", "auprc") else "predict_proba"
