"""What a wrapper needs from a metric."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fsparity.core.arrays import Array
from fsparity.native.learners.learner import Outputs


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Outputs, Array], float]
    """Reduces one repeat's outputs and the true labels, both in the order in which the rows were held out."""
    merit: Callable[[Any], Any]
    """From the mean measure over the repeats, or an array of them, to a merit, which is higher for better."""
    needs_probabilities: bool = False
    is_error_rate: bool = False
    """Whether the measure is the share of wrong predictions, to which a learner may have a faster way."""
