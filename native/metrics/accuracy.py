"""Accuracy. Weka averages the error rate over the repeats, and only then takes it from 1."""

import numpy as np

from fsparity.core.arrays import Indices
from fsparity.native.learners.learner import NO_CLASS, Outputs
from fsparity.native.metrics.metric import Metric


def _error_rate(outputs: Outputs, labels: Indices) -> float:
    return int(np.count_nonzero((outputs.predictions != labels) & (outputs.predictions != NO_CLASS))) / len(labels)


ACCURACY = Metric(_error_rate, merit=lambda error: 1 - error, is_error_rate=True)
