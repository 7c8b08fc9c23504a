"""As in Weka's cross-validation mode, this module repeats the whole selection on the training rows of each fold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsparity.api import dispatch
from fsparity.api.doors import Door
from fsparity.fitting.admission import with_target_as_taken
from fsparity.model.method import Method
from fsparity.model.parameters import LARGEST_INT, Parameter, Params
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_FOLDS = Parameter("cv", int, 10, "Folds", minimum=2)
_SEED = Parameter("cv_seed", int, 1, "Seed of the folds", minimum=-LARGEST_INT - 1)


@dataclass(frozen=True, eq=False)
class FoldSelections:
    """This result holds what a method chose in each fold. Its arrays are in column order, or None if not given.

    Attributes
    ----------
    selections : tuple of Selection
        One for each fold.
    counts : int array
        How many folds chose each feature, for a subset method, or for a ranking that stops early in some folds.
    mean_rank, sd_rank : float array
        The place in the whole ranking, counted from 1. It is NaN for a feature that is never ranked.
    mean_score, sd_score : float array
        The mean and standard deviation of the scores, for a ranker that gives them.
    """

    selections: tuple[Selection, ...]
    counts: Indices | None = None
    mean_rank: Floats | None = None
    sd_rank: Floats | None = None
    mean_score: Floats | None = None
    sd_score: Floats | None = None


def check_folds(table: Table, n_folds: int, seed: int) -> tuple[int, int]:
    n_labelled = int(np.count_nonzero(table.is_labelled))
    if _FOLDS.check(n_folds) > n_labelled:
        raise InputError(
            f"{n_folds} folds need as many labelled rows, and there are {n_labelled}. Ask for fewer folds."
        )
    return int(n_folds), _SEED.check(seed)


def in_folds(
    door: Door,
    table: Table,
    method: Method,
    backend: dispatch.Backend,
    params: Params,
    n_folds: int,
    seed: int,
    *,
    n_jobs: int | None = 1,
    time_limit: float | None = None,
) -> FoldSelections:
    from fsparity.native.learners.folds import make_folds, training_rows
    from fsparity.native.paths import as_one_fit
    from fsparity.native.runtime.workers import Workers

    table = with_target_as_taken(door.training_rows(table.with_unlabelled or table), method, params)
    folds = make_folds(table, *check_folds(table, n_folds, seed), Workers(), n_repeats=1)
    params = params | {parameter.name: None for parameter in method.parameters if parameter.cuts_ranking}
    selections = []
    for fold in range(n_folds):
        progress.advance("Selecting in each fold", fold, n_folds)
        training = table.take_rows(training_rows(folds, fold))
        with progress.listening(None), as_one_fit():
            selections.append(door.fit(training, method, backend, params, n_jobs=n_jobs, time_limit=time_limit))
    chosen = np.concatenate([np.unique(selection.columns) for selection in selections])
    counts = np.bincount(chosen, minlength=table.n_features)
    # A mean rank would flatter a feature that some folds leave unranked. Only Weka's own methods give one regardless.
    if selections[0].subset is None and (method.original == "weka" or (counts[chosen] == n_folds).all()):
        return with_mean_ranks(selections, table.n_features)
    return FoldSelections(tuple(selections), counts=counts)


def with_mean_ranks(selections: Sequence[Selection], n_features: int) -> FoldSelections:
    """Average the ranks and scores over the folds. As in Weka, a fold that does not rank a feature adds 0 to both."""
    ranks, scores = np.zeros((2, len(selections), n_features))
    for fold, selection in enumerate(selections):
        ranking = selection.columns if selection.order is None else selection.order
        ranks[fold, ranking] = np.arange(1, len(ranking) + 1)
        scores[fold, ranking] = np.nan if selection.scores is None else selection.scores[ranking]
    ranked = np.asarray(ranks.any(axis=0))
    of_scores = (None, None) if selections[0].scores is None else _mean_and_deviation(scores, ranked)
    return FoldSelections(tuple(selections), None, *_mean_and_deviation(ranks, ranked), *of_scores)


def _mean_and_deviation(by_fold: Floats, ranked: Mask) -> tuple[Floats, Floats]:
    n_folds = len(by_fold)
    mean = (0.0 + by_fold.cumsum(axis=0)[-1]) / n_folds  # a sum that starts at 0 is never -0
    variance = ((by_fold * by_fold).cumsum(axis=0)[-1] - mean * mean * n_folds) / n_folds
    return np.where(ranked, mean, np.nan), np.where(ranked, np.sqrt(np.maximum(variance, 0)), np.nan)
