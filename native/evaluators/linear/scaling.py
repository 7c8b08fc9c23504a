"""This module prepares a table for a linear model, as Weka's SMO does."""

import numpy as np

from fsparity.native.numerics.sums import ordered_sums
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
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


@with_twin
def _summarise(values: Floats, low: Floats, high: Floats, sums: Floats, known: Floats) -> None:
    """Fill in each column's range, sum and count from its known values. The sums run in row order."""
    is_known = ~np.isnan(values)
    low[:], high[:] = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    sums[:], known[:] = ordered_sums(np.where(is_known, values, 0.0)), is_known.sum(axis=0)


@_summarise.twin
@kernel
def _summarise_in_one_pass(values: Floats, low: Floats, high: Floats, sums: Floats, known: Floats) -> None:
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            low[column] = value if value < low[column] else low[column]
            high[column] = value if value > high[column] else high[column]
            sums[column] += value if value == value else 0.0
            known[column] += 1.0 if value == value else 0.0


@with_twin
def _scale(values: Floats, low: Floats, widths: Floats, fills: Floats, scaled: Floats) -> None:
    np.divide(np.where(np.isnan(values), fills, values) - low, widths, out=scaled)


@_scale.twin
@kernel
def _scale_in_one_pass(values: Floats, low: Floats, widths: Floats, fills: Floats, scaled: Floats) -> None:
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            scaled[row, column] = ((value if value == value else fills[column]) - low[column]) / widths[column]
