"""Weka's GreedyStepwise makes the best single change until none helps."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.ranker import cut_ranking
from fsparity.native.searches.subsets import (
    Improvements,
    SubsetEvaluator,
    children,
    flipped,
    report_searching,
    start_of,
)
from fsparity.plumbing.arrays import Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


@subset_search
def greedy_stepwise(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    members = start_of(evaluator, params)
    merit = evaluator.merit(members)
    yield members, merit
    while change := _best_change(evaluator, members, merit, params):
        members, merit = flipped(members, change.column), change.merit
        yield members, merit


def greedy_ranking(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Selection:
    """Rank by making changes until none is left. A feature scores the merit after its change, or NaN if unchanged.

    In a backward search, the first feature removed therefore ranks first.
    """
    members, ranking, scores = start_of(evaluator, params), [], np.full(evaluator.n_features, np.nan)
    while change := _best_change(evaluator, members, -math.inf, params):
        members, scores[change.column] = flipped(members, change.column), change.merit
        ranking.append(change.column)
    count = params["n_features_to_select"]  # unlike Weka's Ranker, this search ignores its threshold if given a count
    return cut_ranking(np.array(ranking, np.int64), scores, count, params["least_merit"] if count is None else None)


class _Change(NamedTuple):
    column: int
    merit: float


def _best_change(evaluator: SubsetEvaluator, members: Indices, to_beat: float, params: Params) -> _Change | None:
    report_searching()
    adding = params["direction"] == "forward"
    accepts_ties = params["conservative"] or not adding
    columns, merits = children(evaluator, members, adding, 1)
    passing = merits >= to_beat if accepts_ties else merits > to_beat
    if not passing.any():
        return None
    merit = merits[passing].max()
    return _Change(int(columns[np.flatnonzero(merits == merit)[-1 if accepts_ties else 0]]), float(merit))
