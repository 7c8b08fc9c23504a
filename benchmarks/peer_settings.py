"""This module sets up other libraries' methods, each as near to the original as it allows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import fast_select
import mrmr
import numpy as np
import pandas as pd
import skrebate
from skfeature.function.information_theoretical_based import CMIM, FCBF, LCSI
from skfeature.function.similarity_based import reliefF
from skfeature.function.statistical_based import CFS
from sklearn.feature_selection import RFE, chi2, mutual_info_classif
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC


class Setting(NamedTuple):
    library: str
    """This is the library's name on PyPI."""
    name: str
    method: str
    inputs: str
    function: Callable[[Any, Any], Any]
    params: dict[str, Any] | None = None


def _mutual_information(X: Any, y: Any) -> Any:
    return mutual_info_classif(X, y, discrete_features=True)


def _rfe(X: Any, y: Any) -> Any:
    return RFE(SVC(kernel="linear"), n_features_to_select=1).fit(minmax_scale(X), y).ranking_.argsort()


def _skrebate(X: Any, y: Any) -> Any:
    relief = skrebate.ReliefF(n_neighbors=10, categorical_threshold=0, multiclass_threshold=len(y))
    return relief.fit(X, y).feature_importances_


def _fast_relieff(X: Any, y: Any) -> Any:
    relief = fast_select.ReliefF(X.shape[1], discrete_limit=1, n_neighbors=min(10, len(y) - 1), backend="cpu")
    return relief.fit(X, y).feature_importances_


def _fast_mrmr(X: Any, y: Any) -> Any:
    return fast_select.mRMR(X.shape[1], backend="cpu").fit(X, y).top_features_


def _fast_cfs(X: Any, y: Any) -> Any:
    return fast_select.CFS(backend="cpu", n_jobs=1).fit(X, y).get_support()


def _whole_ranking(function: Callable[..., Any], **weights: float) -> Callable[[Any, Any], Any]:
    """Rank all features with a scikit-feature function.

    The library's mrmr and jmi garble the order that lcsi finds, so lcsi is called directly, as they would call it.
    """
    return lambda X, y: function(X, y, mode="index", n_selected_features=X.shape[1], **weights)


def _entropy(codes: Any) -> float:
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return float(-shares @ np.log2(shares))


def _bits(X: pd.DataFrame, y: Any) -> pd.Series:
    """Return each column's mutual information with y. `mutual_info_score` would spend minutes on its checks."""
    y, columns = np.asarray(y), X.to_numpy().T
    return pd.Series([_entropy(x) + _entropy(y) - _entropy(x * (y.max() + 1) + y) for x in columns], X.columns)


def _mrmr_selection(X: Any, y: Any) -> Any:
    return mrmr.mrmr_classif(
        pd.DataFrame(X),
        pd.Series(y),
        X.shape[1],
        relevance=_bits,
        redundancy=lambda X, target_column, features: _bits(X[features], X[target_column]),
        denominator=lambda redundancies: np.mean(redundancies) + 0.01,
        show_progress=False,
    )


_PLAIN_CFS = {"locally_predictive": False}

SETTINGS = [
    Setting("scikit-learn", "mutual_info_classif", "infogain", "nominal", _mutual_information),
    Setting("scikit-learn", "chi2", "chi2", "nominal", chi2),
    Setting("scikit-learn", "RFE", "svm-rfe", "numeric", _rfe),
    Setting("skrebate", "ReliefF", "relieff", "numeric", _skrebate),
    Setting("fast-select", "ReliefF", "relieff", "numeric", _fast_relieff),
    Setting("fast-select", "mRMR", "mrmr", "nominal", _fast_mrmr),
    Setting("fast-select", "CFS", "cfs", "nominal", _fast_cfs, _PLAIN_CFS),
    Setting(
        "skfeature-chappers",
        "reliefF",
        "relieff",
        "numeric",
        lambda X, y: reliefF.reliefF(minmax_scale(X), y, "index", k=10),
    ),
    Setting("skfeature-chappers", "cfs", "cfs", "nominal", lambda X, y: CFS.cfs(X, y, "index"), _PLAIN_CFS),
    Setting("skfeature-chappers", "fcbf", "fcbf", "nominal", lambda X, y: FCBF.fcbf(X, y, "index")),
    Setting("skfeature-chappers", "mrmr", "mrmr", "nominal", _whole_ranking(LCSI.lcsi, gamma=0)),
    Setting("skfeature-chappers", "jmi", "jmi", "nominal", _whole_ranking(LCSI.lcsi)),
    Setting("skfeature-chappers", "cmim", "cmim", "nominal", _whole_ranking(CMIM.cmim)),
    Setting("mrmr-selection", "mrmr_classif", "mrmr", "nominal", _mrmr_selection, {"scheme": "miq"}),
]
