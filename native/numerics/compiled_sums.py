"""These kernels compute the sums of `sums.py` in one pass, without temporary arrays."""

import numpy as np

from fsparity.native.numerics import sums as plain_sums
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import kernel, step
from fsparity.plumbing.arrays import Floats, Mask


@plain_sums.known_means.twin
def known_means(values: Floats) -> tuple[Floats, Mask]:
    if not np.isnan(sums := _sums(read_only(values))).any():
        return sums / len(values), np.zeros(len(sums), bool)
    sums, known = _known_sums(read_only(values))
    return sums / np.maximum(known, 1), known < len(values)


@plain_sums.product_sums.twin
def product_sums(values: Floats, means: Floats, others: Floats) -> tuple[Floats, Floats]:
    return _product_sums(read_only(values), means, np.ascontiguousarray(others))


@plain_sums.products_alone.twin
def products_alone(values: Floats, means: Floats, others: Floats) -> Floats:
    return _products(read_only(values), means, np.ascontiguousarray(others))


@kernel
def _sums(values: Floats) -> Floats:
    """Sum each column in row order. Here and for the products, taking four rows at a time spares loads and stores."""
    sums, whole = np.zeros(values.shape[1]), len(values) - len(values) % 4
    for row in range(0, whole, 4):
        a, b, c, d = values[row], values[row + 1], values[row + 2], values[row + 3]
        for at in range(len(sums)):
            sums[at] = sums[at] + a[at] + b[at] + c[at] + d[at]
    for row in range(whole, len(values)):
        for at in range(len(sums)):
            sums[at] += values[row, at]
    return sums


@kernel
def _known_sums(values: Floats) -> tuple[Floats, Floats]:
    sums, known = np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value = values[row, column]
            sums[column] += value if value == value else 0.0
            known[column] += 1.0 if value == value else 0.0
    return sums, known


@step
def _add_products(values: Floats, means: Floats, others: Floats, row: int, products: Floats) -> None:
    """Add the products of the four rows from `row`, or of as many rows as are left."""
    for other in range(others.shape[1]):
        sums = products[other]
        if row + 4 > len(values):
            for last in range(row, len(values)):
                for at in range(len(means)):
                    sums[at] += (values[last, at] - means[at]) * others[last, other]
            continue
        a, b, c, d = values[row], values[row + 1], values[row + 2], values[row + 3]
        p, q, r, s = others[row, other], others[row + 1, other], others[row + 2, other], others[row + 3, other]
        for at in range(len(means)):
            mean = means[at]
            sums[at] = sums[at] + (a[at] - mean) * p + (b[at] - mean) * q + (c[at] - mean) * r + (d[at] - mean) * s


@kernel
def _products(values: Floats, means: Floats, others: Floats) -> Floats:
    products = np.zeros((others.shape[1], len(means)))
    for row in range(0, len(values), 4):
        _add_products(values, means, others, row, products)
    return products


@kernel
def _product_sums(values: Floats, means: Floats, others: Floats) -> tuple[Floats, Floats]:
    squares, products = np.zeros(len(means)), np.zeros((others.shape[1], len(means)))
    for row in range(0, len(values), 4):
        _add_products(values, means, others, row, products)
        if row + 4 > len(values):
            for last in range(row, len(values)):
                for at in range(len(means)):
                    squares[at] += (values[last, at] - means[at]) * (values[last, at] - means[at])
            continue
        for at in range(len(means)):
            a, b = values[row, at] - means[at], values[row + 1, at] - means[at]
            c, d = values[row + 2, at] - means[at], values[row + 3, at] - means[at]
            squares[at] = squares[at] + a * a + b * b + c * c + d * d
    return squares, products
