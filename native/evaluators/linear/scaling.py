"""This module prepares a table for a linear model, as Weka's SMO does."""

import numpy as np

from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import kernel
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table


def unit_scaled(table: Table, nominal_modes: bool) -> Floats:
    """Return a copy with every column scaled to 0..1, and each constant column set to 0.

    A missing value becomes its column's mean, or, in a nominal column with `nominal_modes`, its first mode.
    """
    values = read_only(table.as_float64())
    low, high = np.full(table.n_features, np.inf), np.full(table.n_features, -np.inf)
    sums, known = np.zeros((2, table.n_features))
    _summarise(values, low, high, sums, known)
    incomplete = known < table.n_samples
    fills = sums / np.maximum(known, 1)
    for column in np.flatnonzero(incomplete & (table.n_levels > 0) & nominal_modes):
        codes = values[:, column]
        fills[column] = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=1).argmax()
    # A rounded mean can lie outside the known values.
    np.minimum(low, fills, out=low, where=incomplete)
    np.maximum(high, fills, out=high, where=incomplete)
    with np.errstate(over="ignore"):
        widths = np.where(high == low, 1.0, high - low)
    if not np.isfinite(widths).all():
        name = table.features[int(np.isfinite(widths).argmin())]
        raise InputError(f"The values of column {name!r} are too large to scale. Divide them by a constant.")
    scaled = np.empty(values.shape)
    _scale(values, low, widths, fills, scaled)
    return scaled


@kernel
def _summarise(values: Floats, low: Floats, high: Floats, sums: Floats, known: Floats) -> None:
    """Update each column's range, sum and count with its known values, in row order."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            low[column] = value if value < low[column] else low[column]
            high[column] = value if value > high[column] else high[column]
            sums[column] += value if value == value else 0.0
            known[column] += 1.0 if value == value else 0.0


@kernel
def _scale(values: Floats, low: Floats, widths: Floats, fills: Floats, scaled: Floats) -> None:
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            scaled[row, column] = ((value if value == value else fills[column]) - low[column]) / widths[column]
