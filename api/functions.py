"""This module holds `select`, `select_in_folds`, and score functions for scikit-learn's `SelectKBest`."""

from typing import Any, NamedTuple

from fsparity.api import dispatch
from fsparity.api.cautions import warn_of_weak_result
from fsparity.api.doors import Door, door_for, table_through
from fsparity.api.folds import FoldSelections, in_folds
from fsparity.catalogue import find_method
from fsparity.fitting.in_blocks import refusal_of_blocks, works_in_blocks
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.selections.selection import Selection
from fsparity.source.memory import Columns, is_dask
from fsparity.tabular.table import Table


class Reading(NamedTuple):
    """A `Reading` holds the arguments of `select` that say how to take the table."""

    categorical: Columns
    target_type: str
    use: Columns | None
    as_original: bool
    groups: Any = None
    sample_weight: Any = None


def select(
    X: Any,
    y: Any = None,
    method: str | None = None,
    *,
    backend: str = "native",
    categorical: Columns = "auto",
    target_type: str = "auto",
    n_jobs: int | None = 1,
    time_limit: float | None = None,
    groups: Any = None,
    sample_weight: Any = None,
    use: Columns | None = None,
    as_original: bool = False,
    **params: Any,
) -> Selection:
    """Select or rank the features of `X` for the target `y`.

    The table is mended first: an id is no feature, text that holds numbers or dates is read as such, and a row
    without a label does not train. The result's `mended` says what was done.

    Parameters
    ----------
    X : array, list of rows, pandas or Polars frame, sparse matrix, Dask array or frame, or Table
        Rows by features. NaN and None are missing. It is never modified.
    y : array of shape (n_samples,)
        Class labels of any type, or numbers, in the order of the rows. A row may have none. A `Table` needs no `y`.
    method : str
        An id such as "infogain", "cfs" or "wrapper-c45".
    backend : "native", "weka", "octave", "matlab", "tribuo" or "original"
        It runs or raises; no backend stands in for another.
    categorical : "auto", "all" or a list of positions or names
        The nominal columns. "auto" takes boolean and categorical ones, and text that holds no numbers or dates.
    target_type : "auto", "classes" or "numeric"
        "auto" takes numbers that look continuous to be numeric, and anything else to be classes.
    n_jobs : int
        Threads for the native backend; -1 uses every core. The result does not depend on it.
    time_limit : float, optional
        Seconds after which the fit stops.
    groups : array of shape (n_samples,), optional
        For a wrapper: rows that share a group stay on one side of every split.
    sample_weight : array of shape (n_samples,), optional
        How much each row counts, in place of any weights that a `Table` has. A method that cannot use them refuses.
    use : list of positions or names, or "all", optional
        Columns that are features, even if they look like ids.
    as_original : bool
        Whether to mend nothing, and give the original tool's very answer, with its defaults and its quirks.
    **params
        The method's parameters. Its selector class lists them.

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
    reading = Reading(categorical, target_type, use, as_original, groups, sample_weight)
    return select_with(_named(method), X, y, params, backend, reading, n_jobs, time_limit)


def select_in_folds(
    X: Any,
    y: Any = None,
    method: str | None = None,
    *,
    cv: int = 10,
    cv_seed: int = 1,
    backend: str = "native",
    categorical: Columns = "auto",
    target_type: str = "auto",
    n_jobs: int | None = 1,
    time_limit: float | None = None,
    sample_weight: Any = None,
    use: Columns | None = None,
    as_original: bool = False,
    **params: Any,
) -> FoldSelections:
    """Select on the training rows of each of Weka's own folds, as its cross-validation mode does.

    This shows how steady a selection is. To score a model on it, use `evaluate`.

    Parameters
    ----------
    X, y, method, backend, categorical, target_type, n_jobs, sample_weight, use, as_original, **params
        As for `select`, but a ranking is never cut.
    cv : int
        The number of folds.
    cv_seed : int
        The seed of the folds.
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
    reading = Reading(categorical, target_type, use, as_original, sample_weight=sample_weight)
    door, table, params = _setting(found, X, y, params, backend, reading)
    return in_folds(door, table, found, backend, params, cv, cv_seed, n_jobs=n_jobs, time_limit=time_limit)


def select_with(
    method: Method,
    X: Any,
    y: Any,
    params: Params,
    backend: str,
    reading: Reading,
    n_jobs: int | None,
    time_limit: float | None = None,
) -> Selection:
    door, table, params = _setting(method, X, y, params, backend, reading)
    selection = door.fit(table, method, backend, params, n_jobs=n_jobs, time_limit=time_limit)
    warn_of_weak_result(selection, table, method)
    return selection


def _named(method: str | None) -> Method:
    if method is None:
        raise InputError("No method was named. Call select(X, y, 'cfs'), or select(table, method='cfs').")
    return find_method(method)


def _setting(
    method: Method, X: Any, y: Any, given: Params, backend: str, reading: Reading
) -> tuple[Door, Table, Params]:
    params, groups = method.resolve(given), reading.groups
    if groups is not None and "cv" not in params:
        raise InputError(f"groups are for a wrapper's folds, and {method.id} has none. Leave them out.")
    if groups is not None or (isinstance(X, Table) and X.groups is not None):
        params = method.with_groups(params)
    dispatch.implementation(method, backend, params)  # a wrong backend should not wait for the table
    if is_dask(X) and not (backend == "native" and works_in_blocks(method, params)):
        n_rows = X.shape[0] if isinstance(X.shape[0], int) else None
        raise refusal_of_blocks(method.id + " on this backend" * (backend != "native"), params, n_rows, X.shape[-1])
    door = door_for(method, reading._asdict())
    table = table_through(
        door, X, y, reading.categorical, reading.target_type, reading.use, groups, reading.sample_weight, in_blocks=True
    )
    return door, table, params


def _scores(X: Any, y: Any, method: str, options: dict[str, Any]) -> Floats:
    scores = select(X, y, method, **options).scores
    assert scores is not None
    return scores


def chi2_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Return each column's chi-squared statistic after MDL discretisation.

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
    """Return each column's information gain in bits.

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
    """Return each column's ReliefF weight, from -1 to 1.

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
    """Return each column's place in mRMR's ranking, counted from the worst.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    selection = select(X, y, "mrmr", **options)
    assert selection.header is not None
    return selection.places(selection.header.n_features)


def svm_rfe_scores(X: Any, y: Any, **options: Any) -> Floats:
    """Return each column's place in SVM-RFE's ranking, counted from the worst.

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
    """Return the size of each column's perceptron weight.

    Parameters
    ----------
    X, y, **options
        As for `select`.

    Returns
    -------
    float array of shape (n_features,)
    """
    return _scores(X, y, "fsp", options)
