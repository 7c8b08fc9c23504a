"""These strategies add what files can have: unlabelled rows, weights, a numeric target, dates, extreme numbers."""

import functools
import sys
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from fsparity.fitting.admission import are_too_large
from fsparity.model.parts import Numbers
from fsparity.plumbing.arrays import Floats
from fsparity.tabular.table import ArffTraits, Table
from fsparity.tabular.weights import unless_all_one

_DAY = 86_400_000.0
_FEWEST_KNOWN = 6
_LARGEST = sys.float_info.max
_EXTREME_SCALES = (1.0, 1e-300, 1.0, _LARGEST, 1e-150, 1e-12, 1.0, 1e20, 1e160, 1e300)


@functools.cache
def sometimes(one_in: int) -> st.SearchStrategy[bool]:
    return st.sampled_from([False] * (one_in - 1) + [True])


@st.composite
def with_file_traits(draw: st.DrawFn, table: Table, fewest_labelled: int, as_arff: bool, avoided: set[str]) -> Table:
    rng = np.random.default_rng([draw(st.integers(0, 2**32)), table.n_samples])
    if draw(sometimes(3)):
        table = replace(table, target_position=draw(st.integers(0, table.n_features - 1)))
    if "unlabelled rows" not in avoided and draw(sometimes(4)):
        most = min(table.n_samples - fewest_labelled, max(1, table.n_samples // 3))
        unlabelled = rng.permutation(table.n_samples)[: rng.integers(1, most, endpoint=True) if most > 0 else 0]
        table = replace(table, labels=np.where(np.isin(np.arange(table.n_samples), unlabelled), -1, table.labels))
    if not as_arff:
        return table
    if "dates" not in avoided and draw(sometimes(4)):
        dates = np.flatnonzero((table.n_levels == 0) & (rng.random(table.n_features) < 0.4))
        values = table.values.astype(np.float64)
        values[:, dates] = _as_dates(values[:, dates])
        table = replace(table, values=values, dates=frozenset(dates.tolist()))
    sparse_share = draw(st.sampled_from([0, 0, 0, 0, 0.5, 1]))
    sparse_rows = rng.random(table.n_samples) < sparse_share
    return replace(table, arff=ArffTraits(sparse_rows=sparse_rows if sparse_rows.any() else None))


@st.composite
def with_weights(draw: st.DrawFn, table: Table, with_zeros: bool) -> Table:
    """Weigh the rows by counts, by fractions that tie or by any numbers, on any scale.

    Zeros can make a merit NaN, on which Weka's greedy ranking loops for ever, so that search must do without them.
    """
    rng, n_rows = np.random.default_rng([draw(st.integers(0, 2**32)), table.n_samples]), table.n_samples
    kinds = (
        rng.integers(1, 6, n_rows),
        rng.choice([0.1, 0.3, 1.0, 2.5], n_rows),
        rng.uniform(0.2, 3, n_rows),
        rng.lognormal(0, 2, n_rows),
        np.where(rng.random(n_rows) < 0.1, 2, 1),
        np.full(n_rows, 0.7),
    )
    weights = kinds[draw(st.integers(0, len(kinds) - 1))] * draw(st.sampled_from([1.0] * 6 + [0.05, 40.0, 1e6]))
    weights[with_zeros & (rng.random(n_rows) < draw(st.sampled_from([0, 0, 0, 0.1, 0.6])))] = 0
    weights[table.is_labelled.argmax()] += not weights[table.is_labelled].any()
    return replace(table, weights=unless_all_one(weights.astype(np.float64)))


@st.composite
def with_numeric_target(draw: st.DrawFn, table: Table) -> Table:
    """Replace the classes by numbers: their codes, either as they are or with noise, which may be rounded to tie."""
    rng = np.random.default_rng([draw(st.integers(0, 2**32)), table.n_samples])
    noise, decimals = draw(st.sampled_from([(0, 0), (1, 0), (0.5, 1), (0.5, 15), (3, 15)]))
    numbers = (table.target_values + noise * rng.normal(size=table.n_samples)).round(decimals)
    numbers = numbers * draw(st.sampled_from([1.0, 1.0, -0.1, 250.0])) + 0.0
    is_date = table.arff is not None and draw(sometimes(30))
    arff = table.arff and replace(table.arff, target_kind="date" if is_date else "numeric")
    return replace(table, labels=_as_dates(numbers) if is_date else numbers, classes=(), arff=arff)


@st.composite
def with_extreme_numbers(draw: st.DrawFn, table: Table, taken: Numbers) -> Table:
    """Rescale some numeric columns, from 1e-300 up to the largest float, and put a few cells at the very extremes."""
    rng = np.random.default_rng([draw(st.integers(0, 2**32)), table.n_samples])
    ends = [_LARGEST, _LARGEST, -_LARGEST, *[np.inf, np.inf, -np.inf] * (taken == "any")]
    values, share = table.values.astype(np.float64), draw(st.sampled_from([0.3, 1.0]))
    scales = draw(st.lists(st.sampled_from(_EXTREME_SCALES), min_size=1, max_size=2))
    for column in sorted(
        {*np.flatnonzero((table.n_levels == 0) & (rng.random(table.n_features) < share))} - table.dates
    ):
        cells = values[:, column]
        if (scale := rng.choice(scales)) != 1:
            cells[:] = cells / (np.nanmax(np.abs(cells), initial=0) or 1) * scale
        else:
            cells[(cells >= np.median(np.nan_to_num(cells))) & (rng.random(len(cells)) < rng.random())] = rng.choice(
                ends
            )
    values[:, are_too_large(values, taken)] /= 1e159 if taken == "below 1e150" else 2.0**16
    return replace(table, values=values)


def without_nearly_empty_columns(table: Table) -> Table:
    known = np.count_nonzero(~np.isnan(table.values[table.is_labelled]), axis=0)
    nearly_empty = (table.n_levels == 0) & (known < _FEWEST_KNOWN)
    return replace(table, values=np.where(np.isnan(table.values) & nearly_empty, 0, table.values))


def with_levels_merged(table: Table, most: int) -> Table:
    values = table.values.copy(order="K")
    values[:, table.n_levels > most] %= most
    return replace(table, values=values, levels={column: names[:most] for column, names in table.levels.items()})


def _as_dates(values: Floats) -> Floats:
    return np.asarray((np.clip(values, -2000, 2000) * 10).round() * _DAY + 0.0)
