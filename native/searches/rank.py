"""Weka's RankSearch ranks the features by another evaluator, and tries ever longer prefixes of that ranking."""

import math
from dataclasses import replace

import numpy as np

from fsparity.catalogue.method_setting import ranking_setting
from fsparity.fitting.admission import admitted
from fsparity.model.parameters import Params
from fsparity.native.implementation import selector
from fsparity.native.runtime.workers import Workers, spans
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.subsets import (
    Improvements,
    SubsetEvaluator,
)
from fsparity.native.searches.trace import InnerRanking, record
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_CELLS_PER_BATCH = 1 << 20


@subset_search
def best_prefix(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    step, n_features = params["rank_step"], evaluator.n_features
    lengths = [min(length + step, n_features) for length in range(params["rank_offset"], n_features, step)]
    return _best_of(evaluator, _places(table, params, workers), lengths, params)


@subset_search
def best_prefix_as_in_weka_36(
    evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers
) -> Improvements:
    """Search as Weka 3.6 does. It counts its steps from the first feature, so the last few may never be tried."""
    table = replace(table)  # without its unlabelled rows, which that version's rankers treat otherwise
    lengths = list(range(params["rank_offset"] + 1, evaluator.n_features + 1, params["rank_step"]))
    return _best_of(evaluator, _places(table, params, workers), lengths, params)


def _places(table: Table, params: Params, workers: Workers) -> Indices:
    """Return each column's place in the ranking."""
    if params["rank_offset"] >= table.n_features:
        raise InputError(
            f"rank_offset={params['rank_offset']} leaves nothing to try. Give less than {table.n_features}."
        )
    method, its_params = ranking_setting(params["rank_by"])
    its_table, its_params = admitted(table, method, its_params, may_stay_sparse=True)
    ranking = selector(method, its_params)(its_table, workers).columns
    record(InnerRanking(ranking))
    places = np.full(table.n_features, table.n_features)
    places[ranking] = np.arange(len(ranking))
    return places


def _best_of(evaluator: SubsetEvaluator, places: Indices, lengths: list[int], params: Params) -> Improvements:
    skips, patience = params.get("skip_failures"), params.get("patience")
    best_merit, failures = -math.inf, 0
    allowed = np.ones(len(places), bool)
    for start, stop in spans(len(lengths), 1 if skips or patience else _CELLS_PER_BATCH // len(places)):
        subsets = (places < np.array(lengths[start:stop])[:, None]) & allowed
        for length, subset, merit in zip(
            lengths[start:stop], subsets, evaluator.merits_of(subsets).tolist(), strict=True
        ):
            if merit - best_merit > params.get("least_gain", 0.0):
                best_merit, failures = merit, 0
                yield np.flatnonzero(subset), merit
                continue
            failures += 1
            if skips:
                allowed &= (places < length - params["rank_step"]) | (places >= length)
        if patience and failures > patience:
            break
        progress.advance("Searching subsets", stop, len(lengths))
