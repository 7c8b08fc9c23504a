"""This module fits a scikit-learn selector, and reads what it chose."""

import time
from typing import Any

import numpy as np

from fsparity.scikit.fitted import ranking_of
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


def fit_selector(selector: Any, table: Table, output: str) -> Selection:
    X, y = table.values.copy(), table.labels.copy()
    np.random.seed(0)  # noqa: NPY002  (what scikit-learn draws from where random_state is None)
    started = time.perf_counter()
    selector.fit(X, y)
    seconds = time.perf_counter() - started
    if output == "ranking":
        return Selection(ranking=ranking_of(selector, table.n_features), seconds=seconds)
    return Selection(subset=np.flatnonzero(selector.get_support()), seconds=seconds)
