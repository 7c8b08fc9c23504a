"""`select`, and the rankers' scores as functions for scikit-learn's `SelectKBest`."""

from typing import Any

from fsparity.api import dispatch
from fsparity.core.arrays import Floats
from fsparity.core.catalogue import find_method
from fsparity.core.convert import Categorical, table_as_given
from fsparity.core.errors import InputError
from fsparity.core.model.method import Method
from fsparity.core.selection import Selection


def select(
    X: Any,
    y: Any = None,
    method: str | None = None,
    *,
    backend: str = "native",
    categorical: Categorical = "auto",
    n_jobs: int | None = 1,
    time_limit: float | None = None,
    **params: Any,
) -> Selection:
    """Select features of `X` for the class labels `y`.

    Parameters
    ----------
    X : array, pandas or Polars frame, sparse matrix, or a `Table` from `read_table`
        Rows by features. NaN and None are missing. It is never modified.
    y : labels of any type
        Rows without a label are dropped. Leave `y` out if `X` is a `Table`.
    method : str
        An id such as "infogain", "cfs" or "wrapper-c45". `fsparity select --help` lists them all.
    backend : "native", "weka", "octave", "matlab" or "original"
        It runs or raises; no backend stands in for another.
    categorical : "auto", "all" or a list of positions or names
        The nominal columns. "auto" takes text, boolean and categorical ones; text is nominal in any case.
    n_jobs : int
        Threads for the native backend; -1 uses every core. The result does not depend on it.
    time_limit : float, optional
        Seconds after which the fit stops with a `TimeLimitError`.
    **params
        The method's parameters, with the original tool's defaults.

    Examples
    --------
    >>> select([["a", "u"], ["b", "u"], ["a", "v"], ["b", "v"]], [0, 0, 1, 1], "infogain").scores
    array([0., 1.])
    """
    if method is None:
        raise InputError("No method was named. Call select(X, y, 'cfs'), or select(table, method='cfs').")
    return select_with(find_method(method), X, y, backend, categorical, n_jobs, time_limit, params)


def select_with(
    method: Method,
    X: Any,
    y: Any,
    backend: str,
    categorical: Categorical,
    n_jobs: int | None,
    time_limit: float | None,
    given: dict[str, Any],
) -> Selection:
    params = method.resolve(given)
    chosen = dispatch.implementation(method, backend, params)
    return dispatch.run(table_as_given(X, y, categorical), method, chosen, params, n_jobs=n_jobs, time_limit=time_limit)


def _scores(X: Any, y: Any, method: str, options: dict[str, Any]) -> Floats:
    scores = select(X, y, method, **options).scores
    assert scores is not None
    return scores


def chi2_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's chi-squared statistic after MDL discretisation. `options` are those of `select`."""
    return _scores(X, y, "chi2", options)


def infogain_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's information gain in bits. `options` are those of `select`."""
    return _scores(X, y, "infogain", options)


def relieff_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's ReliefF weight, from -1 to 1. `options` are those of `select`."""
    return _scores(X, y, "relieff", options)


def mrmr_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's place in mRMR's ranking, counted from the worst. `options` are those of `select`."""
    table = table_as_given(X, y, options.pop("categorical", "auto"))
    return select(table, method="mrmr", **options).places(table.n_features)


def svm_rfe_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's place in SVM-RFE's ranking, counted from the worst. `options` are those of `select`."""
    return _scores(X, y, "svm-rfe", options)


def fsp_scores(X: Any, y: Any, **options: Any) -> Floats:
    """The size of each column's perceptron weight. `options` are those of `select`."""
    return _scores(X, y, "fsp", options)
