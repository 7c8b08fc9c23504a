"""Decides which rows are held out together, both in the outer folds and in the inner folds of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from fsparity.evaluation.copies import copies_in, joined
from fsparity.plumbing.arrays import Array, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.scikit.splits import Split, folds_of, most_folds, splits_of
from fsparity.tabular.table import Table

_FOLDS, _FOLDS_IN_TIME, _INNER_FOLDS = 10, 5, 5
_NEGLIGIBLE_SHARE = 0.02


@dataclass(frozen=True)
class Folding:
    table: Table
    """This table holds the labelled rows. Its groups keep both the user's groups and any copies together."""
    times: Array | None
    seed: int
    rounds: list[list[Split]]
    """No row is held out twice within one round. The score is the mean over the rounds."""
    n_copies: int
    """This counts the rows that are a copy of an earlier one."""

    def inner(self, outer: Split) -> list[Split]:
        """Return the folds of one split's training rows, in which the size and the method are chosen."""
        training = self.table.take_rows(outer.train)
        times = None if self.times is None else self.times[outer.train]
        n_folds = min(_INNER_FOLDS, most_folds(training) if times is None else len(np.unique(times)) - 1)
        if n_folds < 2:
            raise InputError("A fold trains on too few rows or groups to choose from. Give more, or one size only.")
        splits = folds_of(training, n_folds, self.seed) if times is None else _in_time_order(times, n_folds)
        return [Split(outer.train[train], outer.train[test]) for train, test in _apart(splits, training.groups, False)]


def folding_of(scored: Table, is_labelled: Mask, times: Array | None, cv: Any, repeats: int, seed: int) -> Folding:
    """Make the outer folds of the labelled rows. A `cv` that lists rows counts the unlabelled ones too."""
    copies, is_own = copies_in(scored), not (cv is None or isinstance(cv, int))
    n_copies = 0 if copies is None else scored.n_samples - int(copies.max()) - 1
    if is_own and n_copies < _NEGLIGIBLE_SHARE * scored.n_samples:  # then the user's splits are taken as they are
        copies, n_copies = None, 0
    table = replace(scored, groups=joined(scored.groups, copies))
    if most_folds(table) < 2:
        raise InputError(f"There is one {'row' if table.groups is None else 'group'}, so none to hold out. Give more.")
    if repeats > 1 and is_own:
        raise InputError("repeats is for a number of folds, and cv makes its own splits. Give only one of them.")
    if times is not None and (is_own or repeats > 1):
        raise InputError("Folds in time order are always the same. Give no repeats, and at most a number of folds.")
    if times is not None:
        rounds = [_apart(_in_time_order(times, cv or _FOLDS_IN_TIME), table.groups, True)]
    elif is_own:
        splits = _listed(scored, is_labelled, cv) if isinstance(cv, list) else splits_of(scored, cv)
        if not splits:
            raise InputError("cv gives no split. Give a number of folds, or another splitter.")
        rounds = _as_rounds(_apart(splits, copies, True))
        if all(train.max() < test.min() for train, test in splits) and len(splits) > 1:
            times = np.arange(scored.n_samples)
    else:
        rounds = [folds_of(table, cv or min(_FOLDS, most_folds(table)), seed + repeat) for repeat in range(repeats)]
    return Folding(table, times, seed, rounds, n_copies)


def _listed(scored: Table, is_labelled: Mask, cv: list[Any]) -> list[Split]:
    whole = Table(np.empty((len(is_labelled), 0)), np.where(is_labelled, 0.0, np.nan), ())
    among_labelled = is_labelled.cumsum() - 1
    return splits_of(
        scored, [[among_labelled[rows[is_labelled[rows]]] for rows in each] for each in splits_of(whole, cv)]
    )


def _in_time_order(times: Array, n_folds: int) -> list[Split]:
    """Return folds that each train on all that came before. Rows of the same time stay on one side."""
    distinct, moments = np.unique(times, return_inverse=True)
    if len(distinct) <= n_folds:
        raise InputError(f"{n_folds} folds in time order need more than {len(distinct)} times. Ask for fewer folds.")
    return [
        Split(np.flatnonzero(moments < test[0]), np.flatnonzero((moments >= test[0]) & (moments <= test[-1])))
        for _, test in TimeSeriesSplit(n_folds).split(distinct)
    ]


def _apart(splits: list[Split], groups: Indices | None, is_outer: bool) -> list[Split]:
    """Drop from each split's training rows those that share a group with a held-out row."""
    if groups is None:
        return splits
    kept = [Split(train[~np.isin(groups[train], groups[test])], test) for train, test in splits]
    if is_outer and not all(len(split.train) for split in kept):
        raise InputError(
            "In one split, every training row is a copy of a held-out row or shares its group. "
            "Give a number of folds with no time order, or remove the copies."
        )
    return [split for split in kept if len(split.train)] or splits


def _as_rounds(splits: Sequence[Split]) -> list[list[Split]]:
    """Gather repeated folds into their repeats. Splits that overlap in any other way are each a round of their own."""
    rounds: list[list[Split]] = []
    held_out: list[set[int]] = []
    for split in splits:
        if not rounds or not held_out[-1].isdisjoint(split.test.tolist()):
            rounds.append([])
            held_out.append(set())
        rounds[-1].append(split)
        held_out[-1].update(split.test.tolist())
    return rounds if all(rows == held_out[0] for rows in held_out) else [[split] for split in splits]
