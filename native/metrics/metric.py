"""What a wrapper needs from a metric."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fsparity.native.learners.learner import Outputs
from fsparity.plumbing.arrays import Array, Indices


class HeldOut(NamedTuple):
    """One repeat's rows, in the order in which they were held out, which is that of Weka's sums."""

    rows: Indices
    labels: Array


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Outputs, HeldOut], float]
    """Reduces one repeat's outputs to a number."""
    merit: Callable[[Any], Any] = lambda mean: mean
    """From the mean measure over the repeats, or an array of them, to a merit, which is higher for better."""
    needs_probabilities: bool = False
    counts_unlabelled: bool = False
    """Whether it is also given the unlabelled rows, whose label is -1."""
    is_error_rate: bool = False
    """Whether the measure is the share of wrong predictions, to which a learner may have a faster way."""
