"""Every selector inherits from `Selector`. A subclass names its method and writes out a constructor to match."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fsparity.api.estimators.reference import RUNNING, documented
from fsparity.api.functions import Reading, select_with
from fsparity.catalogue import METHODS
from fsparity.migrations.selector_states import upgraded_state
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params
from fsparity.plumbing.arrays import Mask
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.suggest import choose_from
from fsparity.scikit.private import transform_output
from fsparity.source.memory import as_frame_or_array, is_dask
from fsparity.source.numerals import EXACT_IN_A_FLOAT

_OF_ROWS = ("sample_weight", "groups")


class Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    _declared: ClassVar[Method]
    _defaults: ClassVar[Params]
    _attributes: ClassVar[str]

    def __init_subclass__(cls, method: str | None = None, **kwargs: Any) -> None:
        if method is not None:
            cls._declared = METHODS[method]
            parameters = (*cls._parameters(), *RUNNING)
            cls._defaults = {parameter.name: parameter.default for parameter in parameters}
            cls.__doc__ = documented(cls.__name__, cls.__doc__ or "", parameters, cls._attributes, cls._declared)
        super().__init_subclass__(**kwargs)

    @classmethod
    def _parameters(cls) -> Sequence[Parameter]:
        return cls._declared.parameters

    def _method(self, params: Params) -> Method:
        """Return the method that `params` ask for, and remove from `params` any entry that only served to choose it."""
        return self._declared

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded_state(state, self._defaults))

    def fit(self, X: Any, y: Any, **of_rows: Any) -> Self:
        """Run the method, and keep the whole result as `selection_`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            NaN and None are missing.
        y : array of shape (n_samples,)
            Class labels of any type, or numbers.
        **of_rows
            `sample_weight` and `groups`, as for `select`, which says why if the method cannot use them. Only a selector
            that can use them names them in its signature, where scikit-learn looks.

        Returns
        -------
        self
        """
        for name in of_rows.keys() - _OF_ROWS:
            raise InputError(f"fit has no argument {name!r}. {choose_from(name, _OF_ROWS)}")
        return self._fit(X, y, **of_rows)

    def _setting(self) -> tuple[Method, Params, Params]:
        """Return the method, its parameters, and the arguments that every selector shares with `select`."""
        params = self.get_params(deep=False)
        running = {each.name: params.pop(each.name, each.default) for each in RUNNING}
        return self._method(params), params, running

    def _fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        method, params, running = self._setting()
        backend, n_jobs = running.pop("backend"), running.pop("n_jobs")
        reading = Reading(groups=groups, sample_weight=sample_weight, **running)
        selection = select_with(method, X, y, params, backend, reading, n_jobs)
        validate_data(
            self,
            _without_rows(X) if is_dask(X) else X if hasattr(X, "shape") else np.asarray(X, dtype=object),
            skip_check_array=True,
        )
        self.selection_ = selection
        return self

    def transform(self, X: Any) -> Any:
        """Reduce `X` to the selected columns, in the order that they have in `X`.

        Parameters
        ----------
        X : array, frame or sparse matrix of shape (n_samples, n_features)
            It must have the columns that `fit` saw, in the same order. `apply` matches them by name instead. A Dask
            array or frame stays one.

        Returns
        -------
        array or sparse matrix of shape (n_samples, n_selected)
        """
        if is_dask(X):
            columns = np.flatnonzero(self.get_support()).tolist()
            validate_data(self, _without_rows(X), reset=False, skip_check_array=True)
            return X.iloc[:, columns] if hasattr(X, "iloc") else X[:, columns]
        is_polars = type(X).__module__.startswith("polars")
        if not (is_polars or hasattr(X, "iloc")):
            return super().transform(X)
        # scikit-learn would first make one array of the whole frame, which loses the columns' types.
        kept, output = np.flatnonzero(self.get_support()), transform_output(self)
        validate_data(self, X, reset=False, skip_check_array=True)
        frame = X[:, kept.tolist()] if is_polars else X.iloc[:, kept]
        if output == "polars":
            return frame if is_polars else import_module("polars").from_pandas(frame.rename(columns=str))
        frame = as_frame_or_array(frame) if len(kept) or not is_polars else np.empty((len(X), 0))
        return frame if output == "pandas" or isinstance(frame, np.ndarray) else _as_array(frame)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        mask = np.zeros(self.n_features_in_, bool)
        mask[self.selection_.columns] = True
        return mask

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _without_rows(X: Any) -> Any:
    """Return something with a Dask collection's columns, for scikit-learn to count and name without computing it."""
    return import_module("pandas").DataFrame(columns=X.columns) if hasattr(X, "iloc") else np.empty((1, X.shape[1]))


def _as_array(frame: Any) -> Any:
    """Return numbers as numbers, unless a float would change a long integer. Anything else is an array of objects."""
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and isinstance(next(iter(dtypes)), np.dtype):
        return frame.to_numpy()
    integers = frame.select_dtypes("integer")
    are_exact = integers.empty or not (integers.abs() > EXACT_IN_A_FLOAT).any(axis=None)
    if are_exact and all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return frame.to_numpy()
    is_numeric = are_exact and all(dtype.kind in "fiub" for dtype in dtypes)
    return (frame if is_numeric else frame.astype(object)).to_numpy(float if is_numeric else object, na_value=np.nan)
