"""This module computes the parts of Weka's Euclidean distance, for many pairs of rows at once.

As in Weka, each held-out row widens the columns' ranges, and they stay wide for the rows after it. In sparse ARFF rows,
Weka leaves the zeros after a row's last stored value out of the ranges, but for the first training row. That can leave
a range empty, and a distance NaN.
"""

from typing import NamedTuple

import numpy as np

from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.tabular.table import Table


class Ranges(NamedTuple):
    """Both arrays are columns by held-out rows."""

    low: Floats
    high: Floats


class Counted(NamedTuple):
    """Only this many of each row's first members widen the ranges."""

    in_training: Indices
    held_out: Indices


def members_counted(table: Table, members: Indices) -> Counted:
    """Count a sparse row up to its last stored value, which may be the target.

    Weka's wrapper puts the target last, unless every feature is a member. The target is stored unless it is 0, and
    always in a held-out row, where it is missing.
    """
    every = np.full(table.n_samples, len(members))
    if table.sparse_rows is None:
        return Counted(every, every)
    stored = ((table.values[:, members] != 0) * np.arange(1, len(members) + 1)).max(axis=1, initial=0)
    without_target = np.where(table.sparse_rows, stored, every)
    before_target = table.target_attribute if len(members) == table.n_features else len(members)
    with_target = np.maximum(without_target, before_target)
    return Counted(np.where(table.labels != 0, with_target, without_target), with_target)


def ranges_of(cells: Floats, training: Indices, held_out: Indices, counted: Counted) -> Ranges:
    """Return the ranges that each held-out row is measured with. `cells` is members by rows."""
    places, n_counted = np.arange(len(cells))[:, None], counted.in_training[training]
    n_counted[:1] = len(cells)
    trained = np.where(places < n_counted, cells[:, training], np.nan)
    held = np.where(places < counted.held_out[held_out], cells[:, held_out], np.nan)
    low, high = (
        extreme(extreme.reduce(trained, axis=1, initial=empty, keepdims=True), extreme.accumulate(held, axis=1))
        for extreme, empty in ((np.fmin, np.inf), (np.fmax, -np.inf))
    )
    return Ranges(low, high)


def squared_gaps(trained: Floats, held: Floats, ranges: Ranges, is_nominal: Mask, column: int) -> Floats:
    """Return one column's squared gaps, as held-out rows by training rows."""
    theirs, own = trained[column], held[column, :, None]
    if is_nominal[column]:
        return np.asarray(own != theirs, np.float64)  # a missing value differs even from itself
    low, high = ranges.low[column, :, None], ranges.high[column, :, None]
    if low[0] == low[-1] and high[0] == high[-1]:
        low, high = low[:1], high[:1]
    theirs, own = _scaled(theirs, low, high), _scaled(own, low, high)
    gaps = own - theirs
    if np.isnan(own).any() or np.isnan(theirs[0]).any():
        gaps = np.where(np.isnan(own), _farthest(theirs), np.where(np.isnan(theirs), _farthest(own), gaps))
        gaps[(low > high) & (np.isnan(own) != np.isnan(theirs))] = np.nan
    return np.asarray(np.square(gaps, out=gaps))


def _scaled(values: Floats, low: Floats, high: Floats) -> Floats:
    scaled = (values - low) / (high - low)
    return np.where(high <= low, values - values, scaled) if (high <= low).any() else scaled  # NaN stays NaN


def _farthest(scaled: Floats) -> Floats:
    """Return the gaps between a missing value and `scaled`, which may be missing too."""
    return np.where(np.isnan(scaled), 1.0, np.where(scaled < 0.5, 1 - scaled, scaled))
