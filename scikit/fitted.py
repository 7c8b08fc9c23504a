"""This module reads what a fitted selector or model from another library chose."""

from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError


def ranking_of(selector: Any, n_features: int) -> Indices:
    """Return a fitted selector's columns, best first.

    A `ranking_` that lists columns is taken as it is. Otherwise the order comes from `scores_` (NaN last), from a
    `ranking_` that gives each column's rank, or from the model's weights.
    """
    scores, ranking = (per_column(selector, name, n_features) for name in ("scores_", "ranking_"))
    if ranking is not None and _lists_columns(selector, ranking, scores):
        return ranking.astype(np.int64)
    if scores is not None:
        return np.argsort(-scores, kind="stable")
    if ranking is not None:
        return np.argsort(ranking, kind="stable")
    if (weights := weights_of(selector, n_features)) is not None:
        return np.argsort(-weights, kind="stable")
    raise InputError(
        f"The method gives no score for each of the {n_features} columns. Return one from a function, or set scores_, "
        'ranking_, feature_importances_ or coef_. If it has get_support, use output = "subset".'
    )


def weights_of(model: Any, n_features: int) -> Floats | None:
    """Return the importances, or else the absolute coefficients summed over the classes, as SelectFromModel does."""
    if (importances := per_column(model, "feature_importances_", n_features)) is not None:
        return importances
    coefficients = np.atleast_2d(getattr(model, "coef_", ()))
    return np.abs(coefficients).sum(axis=0) if coefficients.shape[1:] == (n_features,) else None


def per_column(selector: Any, name: str, n_features: int) -> Floats | None:
    values: Any = getattr(selector, name, None)
    return np.asarray(values, np.float64) if np.shape(values) == (n_features,) else None


def _lists_columns(selector: Any, ranking: Floats, scores: Floats | None) -> bool:
    """Return whether `ranking` lists columns, and not each column's rank.

    scikit-learn's ranks start at 1. Ranks that start at 0 are recognised only because, read as columns, they disagree
    with the scores or the support.
    """
    if not np.array_equal(np.sort(ranking), np.arange(len(ranking))):
        return False
    columns = ranking.astype(np.int64)
    if scores is not None:
        return not (np.diff(scores[columns]) > 0).any()
    kept = np.asarray(selector.get_support(), bool) if hasattr(selector, "get_support") else np.ones(len(columns), bool)
    return bool(kept[columns[: kept.sum()]].all() or not (columns[kept] < kept.sum()).all())
