"""If one of these fails, scikit-learn has changed a private name that `sklearn_private` uses."""

import pytest
from sklearn import config_context
from sklearn.feature_selection import SelectKBest

from fsparity.scikit.private import check_params, transform_output


def test_the_output_container_is_found():
    assert transform_output(SelectKBest()) == "default"
    assert transform_output(SelectKBest().set_output(transform="pandas")) == "pandas"
    with config_context(transform_output="polars"):
        assert transform_output(SelectKBest()) == "polars"


def test_a_wrong_parameter_is_found_without_fitting():
    check_params(SelectKBest(k=2))
    with pytest.raises(ValueError, match="'k' parameter"):
        check_params(SelectKBest(k=-2))
