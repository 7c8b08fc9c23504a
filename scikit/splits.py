"""This module splits a table's rows into training and held-out ones, with scikit-learn's splitters."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn import model_selection

from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.held_warnings import held_warnings
from fsparity.tabular.table import Table

_MOST_GROUPS_OF_A_CLASS = 500


class Split(NamedTuple):
    train: Indices
    test: Indices


def most_folds(table: Table) -> int:
    return table.n_samples if table.groups is None else len(np.unique(table.groups))


def folds_of(table: Table, n_folds: int, seed: int | None) -> list[Split]:
    """Return folds that keep each group whole, stratified if any class is large enough. A seed shuffles the rows."""
    if n_folds > (most := most_folds(table)):
        unit = "rows" if table.groups is None else "groups"
        raise InputError(f"{n_folds} folds need as many {unit}, and there are {most}. Ask for fewer folds.")
    stratified = table.classes and np.bincount(table.labels + 1).max() >= n_folds and most > n_folds
    name = f"{'Stratified' * bool(stratified)}{'Group' * (table.groups is not None)}KFold"
    if stratified and table.groups is not None and seed is not None:
        table, seed = replace(table, groups=_shuffled_groups(table, seed, max(n_folds, _MOST_GROUPS_OF_A_CLASS))), None
    splits = _made_by(getattr(model_selection, name)(n_folds, shuffle=seed is not None, random_state=seed), table)
    return [split for split in splits if len(split.test)]


def _shuffled_groups(table: Table, seed: int, most: int) -> Indices:
    """Renumber the groups at random, as `StratifiedGroupKFold` of scikit-learn 1.6 does not stratify if it shuffles.

    It also takes the groups one by one in Python, so those of one class are merged until at most `most` are left.
    """
    _, firsts, groups = np.unique(np.asarray(table.groups), return_index=True, return_inverse=True)
    numbers = np.random.default_rng(seed).permutation(len(firsts))
    if len(firsts) > most:
        numbers = numbers % most * (table.n_classes + 1) + table.labels[firsts] + 1
    return np.asarray(numbers[groups])


def splits_of(table: Table, cv: Any, seed: int | None = None) -> list[Split]:
    """Return the splits that `cv` asks for. `Splits` must already have checked the value."""
    if isinstance(cv, int):
        return folds_of(table, cv, seed)
    splits = _made_by(cv, table)
    if not all(table.is_labelled[rows].any() for split in splits for rows in split):
        raise InputError("cv gives a split with no labelled row on one side. Use fewer folds.")
    if table.groups is not None and any(
        np.isin(table.groups[test], table.groups[train]).any() for train, test in splits
    ):
        raise InputError("cv puts rows of one group on both sides of a split. Give a number of folds, or GroupKFold.")
    return splits


def _made_by(cv: Any, table: Table) -> list[Split]:
    rows = np.arange(table.n_samples)
    try:
        with held_warnings():
            pairs = list(cv.split(rows[:, None], table.labels, table.groups) if hasattr(cv, "split") else cv)
        return [Split(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in pairs]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"cv cannot split these {len(rows):,} rows: {first_line(error)}. Change it.") from error
