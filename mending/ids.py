"""This module recognises the columns that name rows and do not describe them."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from fsparity.blocks.matrix import by_column, dense, stored_in
from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.names import may_name_ids, names_a_quantity, names_a_subject, names_an_id
from fsparity.plumbing.arrays import Array, Mask
from fsparity.source.numerals import EXACT_IN_A_FLOAT
from fsparity.tabular.targets import ENOUGH_ROWS

_FEWEST_THAT_ALL_DIFFER = 6
_ROWS_COMPARED, _ROWS_GLANCED_AT = 5, 16
_MANY_COLUMNS = 200
_WIDEST_STEP = 100
_LARGEST_COUNTER = 1e30  # beyond it no two floats are a step apart, and their difference may overflow
_LOG_OF_UNLIKELY = math.log(1e-8)
_MOST_SHUFFLED_COUNTERS = 2
_PARTS = 4
_SHORTEST_BLOCK = 3


def has_too_many_levels(draft: Draft, position: int) -> bool:
    """Return whether there are under two rows a level, so that most levels say nothing about any other row."""
    if len(draft.words[position]) < _FEWEST_THAT_ALL_DIFFER:
        return False
    counts = draft.counts(position)
    n_levels, n_cells = np.count_nonzero(counts), counts.sum()
    return bool(n_levels == n_cells >= _FEWEST_THAT_ALL_DIFFER or (n_levels >= ENOUGH_ROWS and 2 * n_levels > n_cells))


def leave_out_many_levels(draft: Draft) -> Iterator[int]:
    for position in draft.of_kind("text", "levels", "categorical"):
        if position != TARGET and position not in draft.use and has_too_many_levels(draft, position):
            draft.left_out.add(position)
            yield position


def leave_out_named_ids(draft: Draft) -> Iterator[int]:
    for position in may_name_ids(draft.source.names or ()):
        if not (names_an_id(name := draft.name(position)) and _is_open(draft, position)):
            continue
        values = draft[position].values[draft.is_training]
        known = values[~np.isnan(values)]
        n_distinct = len(known) if (known >= EXACT_IN_A_FLOAT).any() else len(np.unique(known))
        names_rows = n_distinct > 2 and 2 * n_distinct > len(known)
        if _are_whole(known) and (names_rows or (n_distinct >= ENOUGH_ROWS and names_a_subject(name))):
            draft.left_out.add(position)
            yield position


def leave_out_counters(draft: Draft) -> Iterator[int]:
    """Leave out the columns that number the rows, unless named as a quantity or followed gradually by the target.

    A counter that marks off the classes exactly goes too, as the table was sorted before its rows were numbered.
    """
    if draft.source.n_rows < ENOUGH_ROWS:
        return
    in_row_order: list[int] = []
    shuffled: list[int] = []
    for position in _maybe_counting(draft):
        if not _is_open(draft, position) or draft.words.get(position) or names_a_quantity(draft.name(position)):
            continue
        values, labels = draft[position].values[draft.is_data], draft[TARGET].values[draft.is_data]
        is_known = ~np.isnan(values)
        known, labels = values[is_known].astype(np.float64), labels[is_known]
        if len(known) < ENOUGH_ROWS or 2 * len(known) <= len(values) or not _are_whole(known):
            continue
        if np.abs(known).max() > _LARGEST_COUNTER:
            continue
        order, steps = known.argsort(kind="stable"), np.diff(known)
        labels = labels[order][~np.isnan(labels[order])]
        span, counts_up = np.ptp(known) + 1, bool((steps > 0).all() or (steps < 0).all())
        if not (np.diff(known[order]) > 0).all() or len(labels) < ENOUGH_ROWS:
            continue
        if counts_up and span <= _WIDEST_STEP * len(known) and _is_sorted(labels):
            in_row_order.append(position)
            continue
        numbers_the_rows = (counts_up and span == len(known)) or _too_dense_for_chance(len(known), span)
        if numbers_the_rows and (_is_sorted(labels) or not _drifts(labels)):
            (in_row_order if counts_up else shuffled).append(position)
    # Several columns that each hold the numbers from 1 up are ranks.
    found = in_row_order + (shuffled if len(shuffled) <= _MOST_SHUFFLED_COUNTERS else [])
    draft.left_out.update(found)
    yield from sorted(found)


def _is_open(draft: Draft, position: int) -> bool:
    return position not in draft.use and position not in draft.left_out and draft.kinds.get(position) != "times"


def _are_whole(numbers: Array) -> bool:
    return bool(np.isfinite(numbers).all() and (numbers == numbers.round()).all())


def _maybe_counting(draft: Draft) -> list[int]:
    """Return the columns that may count rows. The first rows rule out most, so that a quick fit is not delayed."""
    values: Any = draft.source.values
    were_text = {position for position in draft.source.words if draft.kinds[position] == "numbers"}
    if (n_stored := stored_in(values)) is None:
        first, second = dense(values[:2])
        may_count = ~((first == second) | (np.floor(first) < first) | (np.floor(second) < second))
        may_count[[position for position in draft.source.words if position not in were_text]] = False
        if np.count_nonzero(may_count) > _MANY_COLUMNS:  # sorting costs more for each column than comparing
            for one, other in combinations(dense(values[:_ROWS_COMPARED]), 2):
                may_count &= one != other
        columns = may_count.nonzero()[0]
    else:
        columns = np.flatnonzero(2 * n_stored >= values.shape[0])
    n_rows, all_differ = _ROWS_GLANCED_AT, partial(_differ_within, _WIDEST_STEP * values.shape[0])
    while len(columns) and n_rows < _ROWS_GLANCED_AT * values.shape[0]:
        columns, n_rows = columns[by_column(values[:n_rows, columns], all_differ)], n_rows * _ROWS_GLANCED_AT
    return sorted({*columns.tolist(), *were_text})


def _differ_within(widest: int, block: Any) -> Mask:
    """Flag the columns whose values all differ, and lie no farther apart than `widest`."""
    ascending = np.sort(dense(block), axis=0)
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(~((ascending[1:] == ascending[:-1]).any(axis=0) | (ascending[-1] - ascending[0] > widest)))


def _too_dense_for_chance(count: int, span: float) -> bool:
    """Return whether `count` numbers, drawn at random from `span` values, would almost never all differ."""
    if span > _WIDEST_STEP * count:
        return False
    return math.lgamma(span + 1) - math.lgamma(span - count + 1) - count * math.log(span) < _LOG_OF_UNLIKELY


def _is_sorted(labels: Array) -> bool:
    """Return whether the labels ascend or descend, or stand in a few long blocks."""
    steps = np.diff(labels)
    sizes = np.diff(np.concatenate(([0], np.flatnonzero(steps) + 1, [len(labels)])))
    is_monotone = (steps >= 0).all() or (steps <= 0).all()
    in_blocks = len(sizes) <= len(labels) / ENOUGH_ROWS and sizes.min() >= _SHORTEST_BLOCK
    return bool(is_monotone or in_blocks or len(sizes) == len(np.unique(labels)) <= len(labels) / 2)


def _drifts(labels: Array) -> bool:
    """Return whether the labels of the four quarters differ by far more than chance, by the chi-squared statistic."""
    distinct, codes = np.unique(labels, return_inverse=True)
    if len(distinct) > ENOUGH_ROWS:
        codes = np.sort(labels).searchsorted(labels) * _PARTS // len(labels)
    counts = np.zeros((_PARTS, codes.max() + 1))
    np.add.at(counts, (np.arange(len(labels)) * _PARTS // len(labels), codes), 1)
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(labels)
    freedom = (_PARTS - 1) * (counts.shape[1] - 1)
    return bool((np.square(counts - expected) / expected).sum() > freedom + 4 * math.sqrt(2 * freedom))
