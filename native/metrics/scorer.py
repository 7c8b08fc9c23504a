"""A scikit-learn scorer is applied to the pooled predictions of one repeat, as Weka's measures are."""

import warnings

import numpy as np
from sklearn.metrics import get_scorer

from fsparity.model.parameters import Params
from fsparity.native.learners.learner import Outputs
from fsparity.native.metrics.metric import HeldOut, Metric
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.predicted import as_model
from fsparity.tabular.table import Table


def scikit_learn_scorer(table: Table, params: Params) -> Metric:
    scorer = get_scorer(params["scoring"])

    def measure(outputs: Outputs, held_out: HeldOut) -> float:
        model = as_model({"predict": outputs.predictions, "predict_proba": outputs.probabilities}, table.n_classes)
        try:
            with warnings.catch_warnings(action="ignore"):  # as for a class that some subset never predicts
                return float(scorer(model, *held_out))
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"scoring={params['scoring']!r} does not suit this target: {first_line(error)}. Choose another."
            ) from error

    rows = np.flatnonzero(table.is_labelled)
    try:
        measure(Outputs(table.labels, np.empty((0, table.n_classes))), HeldOut(rows, table.labels[rows]))
    except IndexError:  # it asked for probabilities, and there were none
        return Metric(measure, needs_probabilities=True)
    return Metric(measure)
