"""Fitting a scikit-learn selector, and reading what it chose."""

import time
from typing import Any

import numpy as np

from fsparity.core.arrays import Indices
from fsparity.core.errors import InputError
from fsparity.core.selection import Selection
from fsparity.core.table import Table


def fit_selector(selector: Any, table: Table, output: str) -> Selection:
    X, y = table.values.copy(), table.labels.copy()
    np.random.seed(0)  # noqa: NPY002  (what scikit-learn draws from where random_state is None)
    started = time.perf_counter()
    selector.fit(X, y)
    seconds = time.perf_counter() - started
    if output == "ranking":
        return Selection(ranking=_ranking(selector, table.n_features), seconds=seconds)
    return Selection(subset=np.flatnonzero(selector.get_support()), seconds=seconds)


def _ranking(selector: Any, n_features: int) -> Indices:
    """By score, highest first and NaN last; or else by each column's rank, as RFE gives it."""
    for name, sign in (("scores_", -1), ("ranking_", 1)):
        if np.shape(values := getattr(selector, name, None)) == (n_features,):  # type: ignore[arg-type]
            return np.argsort(sign * np.asarray(values, np.float64), kind="stable")
    raise InputError(f'{type(selector).__name__} sets no scores_ or ranking_ for each column. Use output = "subset".')
