"""This module scores the repetitions of one cell for error, distance, time and their parts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsparity.measures.distances import jaccard_distances, kendall_distances, spearman_distances
from fsparity.measures.losses import f1_scores, hamming_losses, overlap_scores, ranking_losses
from fsparity.measures.selections import membership, positions
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.study.protocols.model import ScoringRules
from fsparity.study.records import FitRecord, SeriesRecord

MEASURES = ("error", "distance", "time", "spearman", "kendall", "fscore", "jaccard", "empty")


class Mean(NamedTuple):
    value: float
    standard_error: float


class CellScorer:
    """A `CellScorer` scores the cells of one series under one protocol."""

    def __init__(self, series: SeriesRecord, rules: ScoringRules) -> None:
        self._series = series
        self._rules = rules
        self._groups = [np.array(group) for group in self._relevant()]

    def score(self, fits: Sequence[FitRecord]) -> dict[str, Mean]:
        """Return the measures that apply to the series, given the successful fits of one cell."""
        ranks = self._series.setting.output == "ranking"
        scores = self._score_rankings(fits) if ranks else self._score_subsets(fits)
        if self._series.dataset.scoring == "svm":
            scores["error"] = _mean(np.array([fit.svm_error for fit in fits], np.float64))
        return scores | {"time": _mean(np.array([fit.seconds for fit in fits], np.float64))}

    def _relevant(self) -> Sequence[Sequence[int]]:
        dataset = self._series.dataset
        if dataset.scoring == "pseudo-truth":
            return [(feature,) for feature in self._series.pseudo_relevant]
        if dataset.source in self._rules.relevant:
            return [(feature,) for feature in self._rules.relevant[dataset.source]]
        return dataset.relevant

    def _score_rankings(self, fits: Sequence[FitRecord]) -> dict[str, Mean]:
        rankings = np.array([_whole_ranking(fit) for fit in fits], np.int64)
        compared = rankings if self._rules.correlates_lists else positions(rankings)
        spearman, kendall = spearman_distances(compared), kendall_distances(compared)
        if self._rules.ignores_sign:
            spearman, kendall = 1 - abs(1 - 2 * spearman), 1 - abs(1 - 2 * kendall)
        scores = {
            "spearman": _pair_mean(spearman),
            "kendall": _pair_mean(kendall),
            "distance": _pair_mean((spearman + kendall) / 2),
        }
        if self._groups:
            ranking_loss, average_error = ranking_losses(rankings, self._groups)
            scores["error"] = _mean((ranking_loss + average_error) / 2)
        return scores

    def _score_subsets(self, fits: Sequence[FitRecord]) -> dict[str, Mean]:
        chosen = membership([selection_of(fit) for fit in fits], fits[0].n_features)
        rules = self._rules
        distance = rules.subset_distance_by_family.get(self._series.setting.family, rules.subset_distance)
        scores = {
            "jaccard": _pair_mean(1 - jaccard_distances(chosen)),
            "empty": _mean(np.where(chosen.any(axis=1), 0.0, 1.0)),
            "distance": _pair_mean(
                distance.least + (1 - distance.least) * jaccard_distances(chosen, distance.of_two_empty)
            ),
        }
        if self._groups:
            f1 = f1_scores(chosen, self._groups)
            scores["fscore"] = _mean(overlap_scores(chosen, self._groups) if rules.fscore_is_overlap else f1)
            chosen[:, list(rules.outside_hamming_loss.get(self._series.dataset.source, ()))] = False
            scores["error"] = _mean((hamming_losses(chosen, self._groups) + 1 - f1) / 2)
        return scores


def selection_of(fit: FitRecord) -> Indices:
    assert fit.selection is not None
    return fit.selection


def _whole_ranking(fit: FitRecord) -> Indices:
    """Complete a ranking that was cut short, in random order. Identity order would favour the relevant features."""
    ranking = selection_of(fit)
    if len(ranking) == fit.n_features:
        return ranking
    rest = np.setdiff1d(np.arange(fit.n_features), ranking)
    order = np.random.default_rng([fit.n_features, fit.n_samples, fit.repetition])
    return np.concatenate([ranking, order.permutation(rest)])


def _mean(values: Floats) -> Mean:
    count, mean = len(values), float(values.mean())
    return Mean(mean, math.sqrt(np.square(values - mean).sum() / (count * (count - 1))) if count > 1 else math.nan)


def _pair_mean(pairs: Floats) -> Mean:
    """Return the mean over distinct pairs. Pairs share repetitions, so the standard error is the jackknife's."""
    count = len(pairs)
    if count < 2:
        return Mean(math.nan, math.nan)
    sums = np.where(np.eye(count, dtype=bool), 0, pairs).sum(axis=1)
    mean = float(sums.sum()) / (count * (count - 1))
    if count == 2:
        return Mean(mean, math.nan)
    left_out = (sums.sum() - 2 * sums) / ((count - 1) * (count - 2))
    return Mean(mean, math.sqrt((count - 1) * left_out.var()))
