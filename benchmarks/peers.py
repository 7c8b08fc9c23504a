"""These Python libraries offer the same algorithms. Each is called as its documentation says."""

from collections.abc import Callable
from typing import Any, NamedTuple

import fast_select
import mrmr
import numpy as np
import pandas as pd
import skrebate
from skfeature.function.information_theoretical_based import FCBF, MRMR
from skfeature.function.similarity_based import reliefF
from skfeature.function.statistical_based import CFS
from sklearn.feature_selection import RFE, mutual_info_classif
from sklearn.svm import SVC

from benchmarks.workloads import Workload
from fsparity.tabular.counts import MOST_CODES


class Peer(NamedTuple):
    name: str
    fit: Callable[[Any, Any, int], Any]
    """Given X, y and a number of threads, this returns the subset or the ranking."""
    needs_codes: bool = False
    threaded: bool = False


def as_codes(workload: Workload) -> Workload:
    """Discretise a workload for peers that need it. Their time leaves this step out, while ours includes it."""
    X = workload.X
    if (X % 1).any() or np.ptp(X) > MOST_CODES:
        mean, deviation = X.mean(axis=0), X.std(axis=0, ddof=1)
        X = 1 + (mean + deviation < X).astype(int) - (mean - deviation > X)
    return workload._replace(X=X.astype(np.int32))


def _best_first(scores: Any) -> Any:
    return np.argsort(-np.asarray(scores), kind="stable")


def _fast_relieff(X: Any, y: Any, threads: int) -> Any:
    return fast_select.ReliefF(X.shape[1], n_neighbors=10, backend="cpu", n_jobs=threads).fit(X, y).top_features_


def _fast_mrmr(X: Any, y: Any, _threads: int) -> Any:
    return fast_select.mRMR(X.shape[1], backend="cpu").fit(X, y).top_features_


def _fast_cfs(X: Any, y: Any, threads: int) -> Any:
    return np.sort(fast_select.CFS(backend="cpu", n_jobs=threads).fit(X, y).selected_indices_)


def _mrmr_selection(X: Any, y: Any, threads: int) -> Any:
    return mrmr.mrmr_classif(pd.DataFrame(X), pd.Series(y), X.shape[1], n_jobs=threads, show_progress=False)


def _skrebate(X: Any, y: Any, threads: int) -> Any:
    return skrebate.ReliefF(n_neighbors=10, n_jobs=threads).fit(X, y).top_features_


def _mutual_information(X: Any, y: Any, _threads: int) -> Any:
    return _best_first(mutual_info_classif(X, y, discrete_features=True))


def _rfe(X: Any, y: Any, _threads: int) -> Any:
    return RFE(SVC(kernel="linear"), n_features_to_select=1).fit(X, y).ranking_.argsort()


PEERS = {
    "infogain": [Peer("scikit-learn", _mutual_information, needs_codes=True)],
    "relieff": [
        Peer("fast-select", _fast_relieff, threaded=True),
        Peer("skrebate", _skrebate),
        Peer("scikit-feature", lambda X, y, _: reliefF.reliefF(X, y, mode="index", k=10)),
    ],
    "mrmr": [
        Peer("fast-select", _fast_mrmr, needs_codes=True, threaded=True),
        Peer("mrmr-selection", _mrmr_selection),
        Peer("scikit-feature", lambda X, y, _: MRMR.mrmr(X, y, "index", n_selected_features=X.shape[1]), True),
    ],
    "cfs": [
        Peer("fast-select", _fast_cfs, threaded=True),
        Peer("scikit-feature", lambda X, y, _: np.sort(CFS.cfs(X, y, mode="index")), needs_codes=True),
    ],
    "fcbf": [Peer("scikit-feature", lambda X, y, _: np.sort(FCBF.fcbf(X, y, mode="index")), needs_codes=True)],
    "svm-rfe": [Peer("scikit-learn", _rfe)],
}
