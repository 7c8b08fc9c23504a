"""This module turns what a user's code returned into a `Selection`, which may hold scores alone."""

from typing import Any, Literal

import numpy as np

from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.messages import quoted
from fsparity.scikit.fitted import per_column, ranking_of, weights_of
from fsparity.selections.selection import Selection

Returns = Literal["auto", "scores", "ranking", "subset"]


def from_value(value: Any, n_features: int, output: str, returns: Returns) -> Selection:
    """Read a returned value, given the method's kind of `output`.

    Of a tuple of arrays, such as scikit-learn's scores and p-values, only the first counts.
    """
    if isinstance(value, Selection):
        return Selection(subset=value.subset, ranking=value.ranking, scores=value.scores)
    value = value[0] if isinstance(value, tuple) and value and np.ndim(value[0]) == 1 else value
    is_set = isinstance(value, set | frozenset)
    numbers = np.asarray(sorted(value) if is_set else value)
    if numbers.ndim != 1 or numbers.dtype.kind not in "biuf":
        raise ValueError(f"it returned {quoted(value)}, which is neither scores nor columns")
    if numbers.dtype.kind == "b":
        return Selection(subset=np.flatnonzero(_per_column(numbers, n_features)))
    if returns == "auto":
        are_scores = numbers.dtype.kind == "f" and len(numbers) > 0 and output == "ranking"
        returns = "subset" if is_set or output == "subset" else "scores" if are_scores else "ranking"
    if returns == "scores":
        return Selection(scores=_per_column(numbers, n_features).astype(np.float64))
    columns = _columns(numbers, n_features)
    return Selection(subset=np.sort(columns)) if returns == "subset" else Selection(ranking=columns)


def from_selector(selector: Any, n_features: int, output: str, returns: Returns) -> Selection:
    if "subset" in (output, returns):
        return from_value(np.asarray(selector.get_support(), bool), n_features, output, "subset")
    if isinstance(own := getattr(selector, "selection_", None), Selection):
        return from_value(own, n_features, output, returns)
    scores = per_column(selector, "scores_", n_features)
    scores = weights_of(selector, n_features) if scores is None else scores
    is_ranked = scores is None or returns == "ranking" or per_column(selector, "ranking_", n_features) is not None
    ranking = ranking_of(selector, n_features) if is_ranked and returns != "scores" else None
    return Selection(scores=None if returns == "ranking" else scores, ranking=ranking)


def _per_column(numbers: Array, n_features: int) -> Array:
    if len(numbers) != n_features:
        raise ValueError(f"it returned {len(numbers)} values for {n_features} columns")
    return numbers


def _columns(numbers: Array, n_features: int) -> Indices:
    if not np.isin(numbers, np.arange(n_features)).all() or len(np.unique(numbers)) < len(numbers):
        raise ValueError(
            f"it returned {quoted(numbers.tolist())}, which are not distinct columns from 0 to {n_features - 1}"
        )
    return numbers.astype(np.int64)
