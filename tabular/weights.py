"""A row's weight says how much it counts. This module checks weights, and refuses them where they would be ignored."""

from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line

LARGEST_WEIGHT = 1e100
"""Sums and squares of weights up to this one stay finite."""

USE_A_WRAPPER = "Use a wrapper, such as wrapper-c45"
HOW_TO_DROP_WEIGHTS = "leave the weights out (in ARFF, they are the numbers in braces that end the rows)"


def unless_all_one(weights: Floats | None) -> Floats | None:
    return None if weights is None or (weights == 1).all() else weights


def checked_weights(given: Any, n_rows: int) -> Floats:
    """Return a caller's `sample_weight` as an array of our own."""
    try:
        weights = np.array(np.asarray(given), np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {first_line(error)}. Give one for each row.") from error
    if weights.shape != (n_rows,):
        raise InputError(
            f"sample_weight has the shape {weights.shape}. Give one number for each of the {n_rows:,} rows."
        )
    for row in np.flatnonzero(~((weights >= 0) & (weights <= LARGEST_WEIGHT))):
        raise InputError(f"sample_weight[{row}] is {weights[row]}. Give numbers from 0 to {LARGEST_WEIGHT:g}.")
    return weights


def refuse_weights(weights: Floats | None, user: str, instead: str = "") -> None:
    """Raise if the rows have weights. `instead` is a remedy besides leaving them out, such as "Use a wrapper"."""
    if weights is not None:
        remedy = f"{instead}, or {HOW_TO_DROP_WEIGHTS}" if instead else f"L{HOW_TO_DROP_WEIGHTS[1:]}"
        raise InputError(f"The rows have weights, which {user} cannot use. {remedy}.")
