"""Holds the one rule by which both a size and a method are chosen from held-out predictions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsparity.evaluation.scoring import Rounds, Scorer


class Candidate(NamedTuple):
    held_out: Rounds
    score: float
    size: float
    """This is the number of features, as a mean over the folds."""


def simplest_near_the_best(candidates: Sequence[Candidate], scorer: Scorer) -> int:
    """Return the position of the smallest candidate among those within one standard error of the best."""
    if len(candidates) == 1:
        return 0
    scores = np.array([-math.inf if math.isnan(each.score) else each.score for each in candidates])
    margin = scorer.standard_error(candidates[int(scores.argmax())].held_out)
    near = np.flatnonzero(scores >= scores.max() - (0.0 if math.isnan(margin) else margin)).tolist()
    return int(min(near, key=lambda at: (not candidates[at].size, candidates[at].size, -scores[at])))
