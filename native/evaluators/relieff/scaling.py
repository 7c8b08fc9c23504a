"""This module surveys each column for ReliefF, and defines the difference between two of its values."""

from dataclasses import dataclass

import numpy as np

from fsparity.native.runtime.blocks import read_only
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

NUMERIC = -1.0
"""This marks a numeric column in `missing_cost`, as there the cost of a missing value depends on the other value."""

_NARROWEST_RANGE = 1e-6
_CELLS_PER_PIECE = 1 << 22


def differences(a: Floats, b: Floats, missing_cost: Floats) -> Floats:
    """Return the differences between scaled values. A missing number is as far from a known one as any could be."""
    gaps, is_nominal = np.abs(a - b), missing_cost != NUMERIC
    if is_nominal.any():
        gaps = np.where(is_nominal, np.sign(gaps), gaps)
    if (is_missing := np.isnan(gaps)).any():
        known = np.fmax(a, b)
        farthest = np.where(np.isnan(known), 1.0, np.where(known < 0.5, 1 - known, known))
        gaps = np.where(is_missing, np.where(is_nominal, missing_cost, farthest), gaps)
    return np.asarray(gaps)


@with_twin
def survey_columns(values: Array, start: int, low: Floats, high: Floats, gaps: Indices, between: Indices) -> None:
    """Find the range of each column from `start`, and count its missing values and those strictly inside the range."""
    block = values[:, start : start + len(low)]
    low[:], high[:] = np.fmin.reduce(block, initial=np.inf), np.fmax.reduce(block, initial=-np.inf)
    gaps[:], between[:] = np.isnan(block).sum(axis=0), ((block > low) & (block < high)).sum(axis=0)


@with_twin
def scale(values: Array, rows: Indices, columns: Indices, low: Floats, span: Floats, scaled: Floats) -> None:
    scaled[:] = (values[rows[:, None], columns] - low) / span


@dataclass(frozen=True, eq=False)
class Scaling:
    """A `Scaling` describes the columns. Its arrays have a place for each, except `values` and `varying`."""

    values: Array
    """These are the table's unscaled values."""
    low: Floats
    span: Floats
    """The span is infinite for a column too narrow to scale, whose values all become 0."""
    missing_cost: Floats
    """A nominal column has here its difference where a value is missing. Other columns have `NUMERIC`."""
    plain: Mask
    """A column is plain if its difference is simply the absolute difference."""
    two_valued: Mask
    """A column is two-valued if every scaled value is 0 or 1."""
    varying: Indices
    """These are the columns that have any difference other than 0."""
    bounded: bool
    """This is True if all scaled numbers lie in 0..1, which those of sparse rows need not."""

    def scaled(self, rows: Indices, columns: Indices) -> Floats:
        """Return `rows` by ascending `columns`. Numbers are scaled to their ranges; nominal values stay distinct."""
        scaled = np.empty((len(rows), len(columns)))
        if len(columns):
            scale(self.values, rows, columns, self.low[columns], self.span[columns], scaled)
        return scaled


def survey(table: Table, workers: Workers) -> Scaling:
    """Survey the columns. Weka takes a range from the stored values, which in a sparse row leave out the zeros."""
    values, n_features = read_only(table.values), table.n_features
    low, high = np.full(n_features, np.inf), np.full(n_features, -np.inf)
    gaps, between = np.zeros(n_features, np.int64), np.zeros(n_features, np.int64)

    def survey_piece(span: tuple[int, int]) -> None:
        part = slice(*span)
        survey_columns(values, span[0], low[part], high[part], gaps[part], between[part])

    workers.map(survey_piece, spans(n_features, min(1024, max(64, _CELLS_PER_PIECE // table.n_samples))))
    two_valued, bounded = (gaps == 0) & (between == 0), True
    if table.sparse_rows is not None:
        stored = np.where(table.sparse_rows[:, None] & (values == 0) & (table.n_levels == 0), np.nan, values)
        stored = stored.astype(np.float64)
        ranges = np.fmin.reduce(stored, initial=np.inf), np.fmax.reduce(stored, initial=-np.inf)
        unchanged = (low == ranges[0]) & (high == ranges[1])
        (low, high), two_valued, bounded = ranges, two_valued & unchanged, bool(unchanged.all())
    with np.errstate(over="ignore"):
        span = high - low
    if (span == np.inf).any():  # the features' ranges were checked earlier, so this is the target's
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
