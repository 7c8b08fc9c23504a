"""The learners' class probabilities, seen through a metric that is given here."""

from dataclasses import replace

import numpy as np
import pytest
from learner_tables import KINDS, random_subsets, random_table
from sklearn.dummy import DummyClassifier

from fsparity.api import dispatch
from fsparity.core.catalogue import METHODS
from fsparity.core.catalogue.wrappers import CUSTOM_WRAPPER
from fsparity.core.model.weka import Idle
from fsparity.native.evaluators.wrapper import CrossValidatedMerit
from fsparity.native.implementation import code_of
from fsparity.native.metrics.accuracy import ACCURACY
from fsparity.native.metrics.metric import Metric
from fsparity.native.runtime.workers import Workers

LEARNERS = ["wrapper-c45", "wrapper-knn", "wrapper-nb"]


def absolute_error(outputs, labels):
    errors = np.abs(outputs.probabilities - np.eye(outputs.probabilities.shape[1])[labels])
    return (errors.cumsum(axis=1)[:, -1] / errors.shape[1]).cumsum()[-1] / len(labels)


MAE = Metric(absolute_error, merit=np.negative, needs_probabilities=True)


def merits(table, method, metric, subsets, **params):
    evaluator = CrossValidatedMerit(table, method.resolve(params), Workers(), code_of(method.learner), metric)
    return [evaluator.merit(subset) for subset in subsets]


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("kind", KINDS)
def test_probabilities_are_wekas(method, kind, missing):
    method = METHODS[method]
    weka = replace(method.evaluator.weka, other_options=(Idle("-E", sent="MAE"),))
    by_mae = replace(method, evaluator=replace(method.evaluator, weka=weka))
    for seed, n_samples in enumerate([9, 40, 90]):
        table, subsets = random_table(seed, kind, n_samples, 5, missing), random_subsets(seed, 5, 4)
        expected = dispatch.merits(table, by_mae, "weka", method.resolve({}), subsets)
        np.testing.assert_allclose(merits(table, method, MAE, subsets), expected, rtol=1e-13)


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_fast_way_to_accuracy_equals_the_general_one(method, kind):
    table, subsets = random_table(2, kind, 60, 5, 0.1 * (kind == "mixed")), random_subsets(2, 5, 6)
    general = replace(ACCURACY, is_error_rate=False)
    assert merits(table, METHODS[method], general, subsets) == merits(table, METHODS[method], ACCURACY, subsets)


def test_a_scikit_learn_learner_gives_probabilities_too():
    table = random_table(1, "continuous", 60, 2)
    without, with_features = merits(table, CUSTOM_WRAPPER, MAE, random_subsets(0, 2, 2), learner=DummyClassifier())
    assert -1 < without == with_features < 0
