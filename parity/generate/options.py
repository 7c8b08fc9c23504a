"""A strategy for a method's parameters, from the values that they declare."""

from typing import Any

from hypothesis import strategies as st

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params, TypicalScores, Wholes
from fsparity.core.table import Table


@st.composite
def options(draw: st.DrawFn, method: Method, table: Table) -> Params:
    """The defaults for a third of the inputs, and otherwise any valid mix of other values."""
    if draw(st.sampled_from([False, False, True])):
        return {}
    optional = {
        parameter.name: st.one_of([_values(declared, method, table) for declared in parameter.draws])
        for parameter in method.parameters
        if parameter.draws and table.n_features <= parameter.drawn_up_to_columns
    }
    params: Params = draw(st.fixed_dictionaries({}, optional=optional))
    while broken := method.broken_rules(params):
        del params[broken[0].parameter]
    return params


def _values(declared: Any, method: Method, table: Table) -> st.SearchStrategy[Any]:
    if isinstance(declared, TypicalScores):
        return st.sampled_from(method.evaluator.typical_scores)
    if isinstance(declared, Wholes):
        side = {"rows": table.n_samples, "columns": table.n_features, None: declared.most}[declared.side]
        return st.integers(declared.least, max(declared.least, min(declared.most, side + declared.beyond)))
    return st.just(declared)
