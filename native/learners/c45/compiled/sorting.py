"""This module sorts a node's rows as Weka does."""

import math

import numpy as np

from fsparity.native.learners.c45.compiled.nodes import LABEL, PATTERN
from fsparity.native.numerics.quicksort import sort_together
from fsparity.native.numerics.tangles import LARGEST
from fsparity.native.runtime.jit import routine, step
from fsparity.plumbing.arrays import Floats, Indices


@routine
def sort_rows(values: Floats, entries: Indices, place: int, items: Indices, weights: Floats) -> None:
    """Sort `items` and their `weights` by one member's value, with missing last and ties as Weka's sort leaves them."""
    keys, old_weights = np.empty(len(weights)), np.empty(len(weights))
    order, old_items = np.empty(len(weights), np.int64), np.empty((len(weights), 2), np.int64)
    for item in range(len(weights)):
        value = values[entries[items[item, PATTERN], place]]
        keys[item], order[item], old_weights[item] = LARGEST if math.isnan(value) else value, item, weights[item]
        old_items[item, PATTERN], old_items[item, LABEL] = items[item, PATTERN], items[item, LABEL]
    sort_together(keys, order)
    for item in range(len(weights)):
        items[item, PATTERN], items[item, LABEL] = old_items[order[item], PATTERN], old_items[order[item], LABEL]
        weights[item] = old_weights[order[item]]


@step
def first_missing(values: Floats, entries: Indices, place: int, items: Indices) -> int:
    for item in range(len(items)):
        if math.isnan(values[entries[items[item, PATTERN], place]]):
            return item
    return len(items)
