"""Applies any scorer of scikit-learn to the pooled predictions of one repeat, as Weka's measures are applied."""

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.scikit.models import learner_of
from fsparity.scikit.predicting import Predicted
from fsparity.scikit.scorers import TableScorer
from fsparity.tabular.table import Table
from fsparity.tabular.targets import class_weights
from fsparity.tabular.weights import refuse_weights


def scikit_learn_scorer(table: Table, params: Params) -> Metric:
    model = learner_of(params["learner"], table, params["scoring"], params["seed"]) if "learner" in params else None
    scorer = TableScorer(params["scoring"], table, params["positive_class"], model)
    if table.weights is not None and not scorer.takes_weights:
        refuse_weights(table.weights, f"the scoring {scorer.name}", "Choose one that takes sample_weight")

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        predictions = outputs.predictions[held_out.rows]
        if table.classes and NO_CLASS in predictions:  # a scorer knows no abstention
            predictions[predictions == NO_CLASS] = class_weights(table).argmax()
        grades = outputs.probabilities[held_out.rows] if scorer.grading else outputs.probabilities
        try:
            weights = None if table.weights is None else held_out.weights
            return scorer.score(Predicted(predictions, grades), held_out.labels, weights)
        except (ValueError, TypeError) as error:
            raise scorer.unsuitable(error) from error

    return Metric(measure, needs_probabilities=scorer.grading is not None)
