"""Strategies for each method's parameters."""

from typing import Any

from hypothesis import strategies as st

from fsparity.core.catalogue import Method
from fsparity.core.parameters import Params
from fsparity.core.table import Table

_MOST_COLUMNS_FOR_ANY_SEARCH = 100  # beyond, the originals cannot finish a backward search
_FORWARD: list[Params] = [{}, {"search": "greedy"}, {"stale_limit": 1}, {"stale_limit": 2}, {"stale_limit": 9}]
_OTHER_SEARCHES: list[Params] = [
    {"direction": "backward"},
    {"direction": "bidirectional"},
    {"direction": "backward", "stale_limit": 2},
    {"direction": "bidirectional", "stale_limit": 3},
    {"search": "greedy", "direction": "backward"},
    {"search": "greedy", "conservative": True},
]
_THRESHOLDS = {
    "chi2": [0.0, 2.0, -1.0],
    "infogain": [0.0, 0.1, 1.0],
    "relieff": [0.0, 0.05, -0.05],
    "fcbf": [0.0, 0.1, 0.5],
    "interact": [0.0, 0.01, 0.05, 0.25],
}
_WRAPPER_THRESHOLDS = [-1.0, 0.0, 0.1, 0.5]


def _values(method: Method, table: Table) -> dict[str, st.SearchStrategy[Any]]:
    return {
        "n_features_to_select": st.integers(1, table.n_features),
        "threshold": st.sampled_from(_THRESHOLDS.get(method.id, _WRAPPER_THRESHOLDS)),
        "missing_separate": st.just(True),
        "locally_predictive": st.just(False),
        "n_neighbors": st.sampled_from([1, 2, 3, 5, 25]),
        "sample_size": st.integers(1, table.n_samples + 2),
        "seed": st.integers(-(2**31), 2**31 - 1),
        "scheme": st.just("miq"),
        "pool": st.none() | st.integers(1, table.n_features + 1),
        "discretize": st.just("mdl"),
        "max_epochs": st.sampled_from([1, 3, 20, 150]),
        "folds": st.integers(2, max(2, min(10, table.n_samples))),
    }


@st.composite
def options(draw: st.DrawFn, method: Method, table: Table) -> Params:
    """The defaults for a third of the inputs, and otherwise any valid mix of other values."""
    if draw(st.sampled_from([False, False, True])):
        return {}
    names = {parameter.name for parameter in method.parameters}
    optional = {name: values for name, values in _values(method, table).items() if name in names}
    params: Params = draw(st.fixed_dictionaries({}, optional=optional))
    if "n_features_to_select" in params:
        params.pop("threshold", None)
    if method.searches:
        any_search = table.n_features <= _MOST_COLUMNS_FOR_ANY_SEARCH
        params |= draw(st.sampled_from(_FORWARD + _OTHER_SEARCHES if any_search else _FORWARD))
    return params
