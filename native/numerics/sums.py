"""Sums down the columns of a table, each in row order. They vectorise across the columns."""

import numpy as np

from fsparity.core.arrays import Floats, Mask
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import kernel


def known_means(values: Floats) -> tuple[Floats, Mask]:
    """Each column's mean over its known values, or 0 if it has none; and whether it has gaps."""
    sums, known = _known_sums(read_only(values))
    return sums / np.maximum(known, 1), known < len(values)


def product_sums(values: Floats, means: Floats, others: Floats) -> tuple[Floats, Floats]:
    """Of the deviations of `values` from `means`: their squares, and their products with each column of `others`.

    The products are the columns of `others` by those of `values`.
    """
    return _product_sums(read_only(values), means, np.ascontiguousarray(others))


@kernel
def _known_sums(values: Floats) -> tuple[Floats, Floats]:
    sums, known = np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value = values[row, column]
            sums[column] += value if value == value else 0.0
            known[column] += 1.0 if value == value else 0.0
    return sums, known


@kernel
def _product_sums(values: Floats, means: Floats, others: Floats) -> tuple[Floats, Floats]:
    squares, products = np.zeros(len(means)), np.zeros((others.shape[1], len(means)))
    for row in range(len(values)):
        for column in range(len(means)):
            squares[column] += (values[row, column] - means[column]) * (values[row, column] - means[column])
        for other in range(others.shape[1]):
            factor = others[row, other]
            for column in range(len(means)):
                products[other, column] += (values[row, column] - means[column]) * factor
    return squares, products
