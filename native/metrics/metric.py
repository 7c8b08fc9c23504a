"""This module defines what a wrapper needs from a metric."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from fsparity.native.learners.learner import Outputs
from fsparity.plumbing.arrays import Array, Floats, Indices
from fsparity.tabular.table import Table


class HeldOut(NamedTuple):
    """`HeldOut` lists one repeat's rows in the order in which they were held out, which is the order of Weka's sums."""

    rows: Indices
    labels: Array
    weights: Floats

    @classmethod
    def of(cls, table: Table, rows: Indices) -> "HeldOut":
        return cls(rows, table.labels[rows], table.row_weights[rows])


@dataclass(frozen=True)
class Metric:
    measure: Callable[[Outputs, HeldOut], float]
    """This function reduces one repeat's outputs to a number."""
    merit: Callable[[Any], Any] = lambda mean: mean
    """This function turns the mean measure over the repeats, or an array of means, into a merit. Higher is better."""
    needs_probabilities: bool = False
    counts_unlabelled: bool = False
    """If this is set, the measure is also given the unlabelled rows, whose label is -1."""
    is_error_rate: bool = False
    """This is set if the measure is the unweighted share of wrong predictions, which a learner may find faster."""
