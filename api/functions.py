"""`select`, `select_in_folds`, and the rankers' scores as functions for scikit-learn's `SelectKBest`."""

from typing import Any

from fsparity.api import dispatch
from fsparity.api.folds import FoldSelections, in_folds
from fsparity.api.remarks import warn_of_empty_result, warn_of_quirks
from fsparity.core.arrays import Floats
from fsparity.core.catalogue import find_method
from fsparity.core.convert import Categorical, table_as_given
from fsparity.core.errors import InputError
from fsparity.core.model.implementation import Implementation
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table


def select(
    X: Any,
    y: Any = None,
    method: str | None = None,
    *,
    backend: str = "native",
    categorical: Categorical = "auto",
    target_type: str = "auto",
    n_jobs: int | None = 1,
    time_limit: float | None = None,
    groups: Any = None,
    **params: Any,
) -> Selection:
    """Select or rank the features of `X` for the target `y`.

    Parameters
    ----------
    X : array, list of rows, pandas or Polars frame, sparse matrix, or Table
        Rows by features. NaN and None are missing. It is never modified.
    y : array of shape (n_samples,)
        Class labels of any type, or numbers, matched to rows by position. A row may have none. Left out for a `Table`.
    method : str
        An id such as "infogain", "cfs" or "wrapper-c45".
    backend : "native", "weka", "octave", "matlab", "tribuo" or "original"
        It runs or raises; no backend stands in for another.
    categorical : "auto", "all" or a list of positions or names
        The nominal columns. "auto" takes text, boolean and categorical ones; text is nominal in any case.
    target_type : "auto", "classes" or "numeric"
        "auto" takes numbers that look continuous to be numeric, and anything else to be classes.
    n_jobs : int
        Threads for the native backend; -1 uses every core. The result does not depend on it.
    time_limit : float, optional
        Seconds after which the fit stops.
    groups : array of shape (n_samples,), optional
        For a wrapper: rows that share a group stay on one side of every split.
    **params
        The method's parameters, with the original tool's defaults. Its selector class lists them.

    Returns
    -------
    Selection

    Raises
    ------
    InputError
        If the table or a parameter cannot be used.
    BackendError
        If the tool is missing, refuses the input or fails, or the time limit passes.

    Examples
    --------
    >>> select([["a", "u"], ["b", "u"], ["a", "v"], ["b", "v"]], [0, 0, 1, 1], "infogain").scores
    array([0., 1.])
    """
    return select_with(_named(method), X, y, params, backend, categorical, target_type, n_jobs, time_limit, groups)


def select_in_folds(
    X: Any,
    y: Any = None,
    method: str | None = None,
    *,
    cv: int = 10,
    cv_seed: int = 1,
    backend: str = "native",
    categorical: Categorical = "auto",
    target_type: str = "auto",
    n_jobs: int | None = 1,
    time_limit: float | None = None,
    **params: Any,
) -> FoldSelections:
    """Select on the training rows of each of Weka's own folds, as its cross-validation mode does.

    This shows how steady a selection is. To score a model on it, use `evaluate`.

    Parameters
    ----------
    X, y, method, backend, categorical, target_type, n_jobs, **params
        As for `select`, but a ranking is never cut.
    cv : int
        The number of folds.
    cv_seed : int
        Their seed.
    time_limit : float, optional
        Seconds for each fold.

    Returns
    -------
    FoldSelections

    Examples
    --------
    >>> select_in_folds([["a", "u"], ["b", "v"], ["a", "v"], ["b", "u"]] * 3, [0, 1] * 6, "infogain", cv=3).mean_rank
    array([1., 2.])
    """
    found = _named(method)
    table, chosen, params = _setting(found, X, y, params, backend, categorical, target_type)
    return in_folds(table, found, chosen, params, cv, cv_seed, n_jobs=n_jobs, time_limit=time_limit)


def select_with(
    method: Method,
    X: Any,
    y: Any,
    params: Params,
    backend: str,
    categorical: Categorical,
    target_type: str,
    n_jobs: int | None,
    time_limit: float | None = None,
    groups: Any = None,
) -> Selection:
    table, chosen, params = _setting(method, X, y, params, backend, categorical, target_type, groups)
    selection = dispatch.run(table, method, chosen, params, n_jobs=n_jobs, time_limit=time_limit)
    warn_of_empty_result(selection, table, method, params)
    return selection


def _named(method: str | None) -> Method:
    if method is None:
        raise InputError("No method was named. Call select(X, y, 'cfs'), or select(table, method='cfs').")
    return find_method(method)


def _setting(
    method: Method,
    X: Any,
    y: Any,
    given: Params,
    backend: str,
    categorical: Categorical,
    target_type: str,
    groups: Any = None,
) -> tuple[Table, Implementation, Params]:
    params = method.resolve(given)
    if groups is not None and "cv" not in params:
        raise InputError(f"groups are for a wrapper's folds, and {method.id} has none. Leave them out.")
    if groups is not None or (isinstance(X, Table) and X.groups is not None):
        params = method.with_groups(params)
    chosen = dispatch.implementation(method, backend, params)
    table = table_as_given(X, y, categorical, target_type, groups)
    warn_of_quirks(table, method, params)
    return table, chosen, params


def _scores(X: Any, y: Any, method: str, options: dict[str, Any]) -> Floats:
    scores = select(X, y, method, **options).scores
    assert scores is not None
    return scores


def chi2_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's chi-squared statistic after MDL discretisation.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "chi2", options)


def infogain_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's information gain in bits.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "infogain", options)


def relieff_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's ReliefF weight, from -1 to 1.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "relieff", options)


def mrmr_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's place in mRMR's ranking, counted from the worst.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    table = table_as_given(X, y, options.pop("categorical", "auto"), options.pop("target_type", "auto"))
    return select(table, method="mrmr", **options).places(table.n_features)


def svm_rfe_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Each column's place in SVM-RFE's ranking, counted from the worst.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "svm-rfe", options)


def fsp_scores(X: Any, y: Any, **options: Any) -> Floats:
    """The size of each column's perceptron weight.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "fsp", options)
