"""Frames as untidy as users have them select alike on both backends, and as their tidy twins do."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsparity import assert_parity, select

DRESSES = {
    "plain": lambda number: number,
    "text": str,
    "money": lambda number: f"${number * 100:,}",
    "percent": lambda number: f"{number}%",
    "date": lambda number: (pd.Timestamp("2020-01-13") + pd.DateOffset(months=number)).strftime("%d/%m/%Y"),
}
FILTERS = ["infogain", "correlation", "relieff", "oner", "cfs", "fcbf", "mrmr", "jmi", "cmim", "feast"]


@st.composite
def frames(draw):
    """An untidy table, its target, and the two as they would be after cleaning by hand."""
    rng, n_rows = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(70, 120))
    y = np.arange(n_rows) % draw(st.sampled_from([2, 3, 9])) == 0
    untidy, tidy = {"key": [f"k{row}" for row in range(n_rows)]}, {}
    for name in "abc":
        dress = draw(st.sampled_from(list(DRESSES)))
        numbers = rng.integers(30, size=n_rows) + draw(st.sampled_from([0, 10, 25])) * y
        is_gap = rng.random(n_rows) < draw(st.sampled_from([0, 0.1]))
        untidy[name] = np.where(is_gap, "#N/A", np.array([DRESSES[dress](int(number)) for number in numbers], object))
        cleaned = pd.to_datetime(pd.Series(untidy[name])[~is_gap], dayfirst=True) if dress == "date" else None
        tidy[name] = (
            np.where(is_gap, np.nan, numbers * (100 if dress == "money" else 1)) if cleaned is None else cleaned
        )
    labels = pd.Series(np.where(y, "yes", "nay"))
    spelled = labels.where(rng.random(n_rows) < 0.8, labels.str.upper() + " ").mask(np.arange(n_rows) == 1)
    return pd.DataFrame(untidy), spelled, pd.DataFrame(tidy, range(n_rows)).drop(index=1), labels.drop(index=1)


@pytest.mark.filterwarnings("ignore::fsparity.InputWarning")
@pytest.mark.parametrize("method", [*FILTERS, "wrapper-nb"])
@pytest.mark.usefixtures("original_of_method")
@settings(max_examples=6)
@given(frames())
def test_an_untidy_frame(method, drawn):
    X, y, *tidy = drawn
    assert select(X, y, method).names == select(*tidy, method).names
    assert_parity(X, y, method)
