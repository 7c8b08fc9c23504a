"""This module wraps the two things that we need of scikit-learn and that have no public name. A test watches each."""

from typing import Any

from sklearn import get_config


def transform_output(estimator: Any) -> str:
    """Return the container that `set_output` or the global configuration asks for, or "default"."""
    return str(getattr(estimator, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"]))


def check_params(estimator: Any) -> None:
    """Raise the `ValueError` that `fit` would raise for a wrong parameter, without fitting."""
    if hasattr(estimator, "_parameter_constraints"):
        estimator._validate_params()


def scoring_function(scorer: Any) -> Any:
    """Return the measure inside a scorer that `make_scorer` made, and any other scorer as it is."""
    return getattr(scorer, "_score_func", scorer)
