"""Chooses a size for each method, and then a method, from held-out predictions."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from fsparity.evaluation.scoring import HeldOut, Repeats, Scorer
from fsparity.evaluation.splits import SplitResult

Rounds = Sequence[Sequence[Sequence[SplitResult[HeldOut]]]]
"""By repeat, fold and method."""


class Choice(NamedTuple):
    scores: list[list[float]]
    """By method and size."""
    places: list[int]
    """For each method, that of its size."""
    method: int


def held_out(rounds: Rounds, method: int, place: int) -> Repeats:
    return [[fold[method].verdicts[place] for fold in folds] for folds in rounds]


def choose(rounds: Rounds, scorer: Scorer) -> Choice:
    """Both times, the fewest features within one standard error of the best."""
    scores, places, sizes = [], [], []
    for method, outcome in enumerate(rounds[0][0]):
        by_size = [held_out(rounds, method, place) for place in range(len(outcome.verdicts))]
        scores.append([*map(scorer.score, by_size)])
        places.append(min(_near_the_best(by_size, scores[-1], scorer)))
        sizes.append(fmean(fold[method].sizes[places[-1]] for folds in rounds for fold in folds))
    return Choice(scores, places, choose_method([held_out(rounds, *pair) for pair in enumerate(places)], sizes, scorer))


def choose_method(candidates: Sequence[Repeats], sizes: Sequence[float], scorer: Scorer) -> int:
    scores = [*map(scorer.score, candidates)]
    return min(_near_the_best(candidates, scores, scorer), key=lambda at: (not sizes[at], sizes[at], -scores[at]))


def _near_the_best(candidates: Sequence[Repeats], scores: Sequence[float], scorer: Scorer) -> list[int]:
    known = np.where(np.isnan(scores), -np.inf, scores)
    margin = scorer.standard_error(candidates[int(known.argmax())]) if len(scores) > 1 else 0.0
    return np.flatnonzero(known >= known.max() - (0.0 if math.isnan(margin) else margin)).tolist()
