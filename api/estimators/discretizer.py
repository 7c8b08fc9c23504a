"""This module offers Weka's supervised Discretize filter as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fsparity.api.doors import LITERAL, table_through
from fsparity.model.parameters import Parameter
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.source.encoding import encode_column
from fsparity.source.memory import Columns, as_frame_or_array
from fsparity.tabular.targets import for_classifying

_BETTER_ENCODING = Parameter("better_encoding", bool, False, "")


class Discretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Cut numeric columns into bins that predict the class, as Weka's supervised Discretize filter does.

    `transform` gives each number its bin, from 0; a value on a cut goes below it. Missing values stay missing, and
    nominal columns stay as they are.

    Parameters
    ----------
    better_encoding : bool, default=False
        Weka's -E, which accepts more cuts. Its evaluators, and so the filters here, have it on.
    categorical : "auto", "all" or a list of positions or names, default="auto"
        The nominal columns.
    target_type : "auto" or "classes", default="auto"
        "classes" accepts numbers that look continuous.

    Attributes
    ----------
    cut_points_ : list of arrays
        Each column's cuts, ascending. A nominal column has none.

    References
    ----------
    Fayyad and Irani (1993)

    Examples
    --------
    >>> Discretizer().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb")).cut_points_
    [array([5.])]
    """

    def __init__(
        self, *, better_encoding: bool = False, categorical: Columns = "auto", target_type: str = "auto"
    ) -> None:
        self.better_encoding = better_encoding
        self.categorical = categorical
        self.target_type = target_type

    def fit(self, X: Any, y: Any, **of_rows: Any) -> Self:
        """Find each numeric column's cuts.

        Parameters
        ----------
        X : array or frame of shape (n_samples, n_features)
        y : array of shape (n_samples,)
            Class labels.
        **of_rows
            A `sample_weight` is refused, unless every weight is 1.

        Returns
        -------
        self
        """
        from fsparity.native.preparations.mdl.codes import cut_points

        given = table_through(LITERAL, X, y, self.categorical, self.target_type, **of_rows)
        table = for_classifying(given, "Discretizer").dense()
        validate_data(self, X if hasattr(X, "shape") else np.asarray(X, dtype=object), skip_check_array=True)
        self.cut_points_ = cut_points(table, _BETTER_ENCODING.check(self.better_encoding))
        self.is_nominal_ = table.n_levels > 0
        return self

    def transform(self, X: Any) -> Array:
        """Give each number its bin.

        Parameters
        ----------
        X : array or frame of shape (n_samples, n_features)

        Returns
        -------
        array of the same shape
            Floats, or objects if a nominal column holds text.
        """
        check_is_fitted(self)
        source = as_frame_or_array(X)
        validate_data(self, X if hasattr(X, "shape") else source, reset=False, skip_check_array=True)
        source = source.toarray() if hasattr(source, "toarray") else source
        columns = [source.iloc[:, at] if hasattr(source, "iloc") else source[:, at] for at in range(source.shape[1])]
        binned = [np.asarray(one) if self.is_nominal_[at] else self._bins(one, at) for at, one in enumerate(columns)]
        holds_text = any(column.dtype.kind not in "fiub" for column in binned)
        return np.array(binned, object if holds_text else np.float64).T

    def _bins(self, column: Any, position: int) -> Array:
        _, values, _, levels = encode_column(column, f"x{position}", nominal=False)
        if levels:
            raise InputError(f"Column {position} held numbers in fit, but now holds {levels[0]!r}. Give it numbers.")
        return np.where(np.isnan(values), np.nan, self.cut_points_[position].searchsorted(values))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags
