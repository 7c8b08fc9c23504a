"""What every selector shares. A subclass names its method and stores its parameters."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fsparity.api.functions import select_with
from fsparity.core.arrays import Mask
from fsparity.core.catalogue import METHODS, Method
from fsparity.core.parameters import Params


class Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    _method_id: ClassVar[str]

    def _store(self, arguments: dict[str, Any]) -> None:
        """Keep a constructor's `locals()` as they are; scikit-learn wants them checked only in `fit`."""
        for name in self._get_param_names():
            setattr(self, name, arguments[name])

    def _method(self, params: Params) -> Method:
        return METHODS[self._method_id]

    def fit(self, X: Any, y: Any) -> Self:
        """Run the method. The whole result is kept as `selection_`."""
        params = self.get_params(deep=False)
        backend, categorical, n_jobs = params.pop("backend"), params.pop("categorical"), params.pop("n_jobs")
        selection = select_with(self._method(params), X, y, backend, categorical, n_jobs, None, params)
        validate_data(self, X if hasattr(X, "shape") else np.asarray(X, dtype=object), skip_check_array=True)
        self.selection_ = selection
        return self

    def transform(self, X: Any) -> Any:
        """The selected columns of `X`, in their order there."""
        output = getattr(self, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"])
        if not hasattr(X, "iloc") or output != "default":
            return super().transform(X)
        # scikit-learn would first make one array of the whole frame, which fails for nullable beside text columns.
        kept = self.get_support()
        validate_data(self, X, reset=False, skip_check_array=True)
        frame = X.loc[:, kept]
        if all(isinstance(dtype, np.dtype) for dtype in frame.dtypes):
            return frame.to_numpy()
        return frame.to_numpy(float if all(dtype.kind in "fiub" for dtype in frame.dtypes) else object, na_value=np.nan)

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
