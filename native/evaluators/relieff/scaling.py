"""What ReliefF knows of each column, and the difference between two of its values."""

from dataclasses import dataclass

import numpy as np

from fsparity.core.arrays import Array, Floats, Indices, Mask
from fsparity.core.errors import InputError
from fsparity.core.table import Table
from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans

NUMERIC = -1.0
"""Stands in for the cost of a missing value, which in a numeric column depends on the other value."""

_NARROWEST_RANGE = 1e-6
_CELLS_PER_PIECE = 1 << 22


@step
def difference(a: float, b: float, missing_cost: float) -> float:
    """Between two scaled values, either of which may be missing."""
    gap = abs(a - b)
    if missing_cost != NUMERIC:
        return missing_cost if gap != gap else 1.0 if gap > 0 else 0.0
    known = a if a == a else b
    farthest = 1 - known if known < 0.5 else known
    return gap if gap == gap else farthest if known == known else 1.0


@kernel
def _survey(values: Array, start: int, low: Floats, high: Floats, gaps: Indices, between: Indices) -> None:
    """For the columns from `start`: find the range, and count the missing values and those strictly inside it."""
    for row in range(len(values)):
        for at in range(len(low)):
            value = values[row, np.uint64(start + at)]
            low[at] = value if value < low[at] else low[at]
            high[at] = value if value > high[at] else high[at]
    for row in range(len(values)):
        for at in range(len(low)):
            value = values[row, np.uint64(start + at)]
            gaps[at] += value != value
            between[at] += (value > low[at]) & (value < high[at])


@kernel
def _scale(values: Array, rows: Indices, columns: Indices, low: Floats, span: Floats, scaled: Floats) -> None:
    unbroken = columns[-1] - columns[0] == len(columns) - 1
    for place in range(len(rows)):
        row, first, out = np.uint64(rows[place]), columns[0], scaled[place]
        if unbroken:
            for at in range(len(columns)):
                out[at] = (values[row, np.uint64(first + at)] - low[at]) / span[at]
        else:
            for at in range(len(columns)):
                out[at] = (values[row, np.uint64(columns[at])] - low[at]) / span[at]


@dataclass(frozen=True, eq=False)
class Scaling:
    """All but `values` and `varying` have a place for each column."""

    values: Array
    """The table's."""
    low: Floats
    span: Floats
    """Infinite for a column too narrow to scale, whose values all become 0."""
    missing_cost: Floats
    """A nominal column's difference where a value is missing; else `NUMERIC`."""
    plain: Mask
    """Whether the difference is simply the absolute one."""
    two_valued: Mask
    """Whether every scaled value is 0 or 1."""
    varying: Indices
    """The columns with any difference other than 0."""
    bounded: bool
    """Whether scaled numbers lie in 0..1. Those of sparse rows need not."""

    def scaled(self, rows: Indices, columns: Indices) -> Floats:
        """Rows by ascending columns; numbers are scaled to their ranges, and nominal values stay distinct."""
        scaled = np.empty((len(rows), len(columns)))
        if len(columns):
            _scale(self.values, rows, columns, self.low[columns], self.span[columns], scaled)
        return scaled


def survey(table: Table, workers: Workers) -> Scaling:
    """Weka takes a range from the stored values, which in a sparse row leave out the zeros."""
    values, n_features = read_only(table.values), table.n_features
    low, high = np.full(n_features, np.inf), np.full(n_features, -np.inf)
    gaps, between = np.zeros(n_features, np.int64), np.zeros(n_features, np.int64)

    def survey_piece(span: tuple[int, int]) -> None:
        part = slice(*span)
        _survey(values, span[0], low[part], high[part], gaps[part], between[part])

    workers.map(survey_piece, spans(n_features, min(1024, max(64, _CELLS_PER_PIECE // table.n_samples))))
    two_valued, bounded = (gaps == 0) & (between == 0), True
    if table.arff is not None and table.arff.sparse_rows is not None:
        stored = np.where(table.arff.sparse_rows[:, None] & (values == 0) & (table.n_levels == 0), np.nan, values)
        stored = stored.astype(np.float64)
        ranges = np.fmin.reduce(stored, initial=np.inf), np.fmax.reduce(stored, initial=-np.inf)
        unchanged = (low == ranges[0]) & (high == ranges[1])
        (low, high), two_valued, bounded = ranges, two_valued & unchanged, bool(unchanged.all())
    with np.errstate(over="ignore"):
        span = high - low
    if (span == np.inf).any():  # a feature's has been checked before
        raise InputError("The range of the target is too large for a float. Rescale it.")
    flat, nominal, complete = span < _NARROWEST_RANGE, table.n_levels > 0, gaps == 0
    return Scaling(
        values,
        low=np.where(low == np.inf, 0.0, low),
        span=np.where(flat, np.inf, span),
        missing_cost=np.where(nominal, 1 - 1 / np.maximum(table.n_levels, 1), NUMERIC),
        plain=two_valued | (complete & ~nominal),
        two_valued=two_valued,
        varying=np.flatnonzero(~(flat & complete)),
        bounded=bounded,
    )
