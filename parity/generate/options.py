"""These strategies draw a method's parameters from the values that the parameters declare."""

from typing import Any

from hypothesis import strategies as st

from fsparity.model.method import Method
from fsparity.model.parameters import AnyClass, Params, SomeColumns, TypicalScores, Wholes, matches
from fsparity.tabular.table import Table

_MOST_COLUMNS_NAMED = 4


def searches(method: Method) -> st.SearchStrategy[Params]:
    """Draw a search. The first two, which most people use, come twice as often as any other."""
    ids = [search.id for search in method.searches]
    return st.sampled_from([{"search": one} for one in ids[:2] + ids] if len(ids) > 1 else [{}])


@st.composite
def options(draw: st.DrawFn, method: Method, table: Table, fixed: Params, as_typed: bool = False) -> Params:
    """Draw the parameters: `fixed`, and for two thirds of the inputs also any valid mix of other values.

    With `as_typed`, combinations in which Weka ignores one option are drawn too.
    """
    if draw(st.sampled_from([False, False, True])):
        return dict(fixed)
    chosen = method.search(fixed)
    of_other_searches = {each.name for search in method.searches for each in search.parameters}
    own = {each.name: each for each in method.parameters if each.name not in of_other_searches}
    own |= {each.name: each for each in chosen.parameters if each.name in method.defaults}
    optional = {
        name: st.one_of([_values(declared, method, table) for declared in parameter.draws])
        for name, parameter in own.items()
        if parameter.draws and table.n_features <= parameter.drawn_up_to_columns and name not in fixed
    }
    params: Params = draw(st.fixed_dictionaries({}, optional=optional)) | fixed
    for conditions in method.evaluator.weka.never_ends if method.evaluator.weka else ():
        if matches(conditions, params) and (drawn := [name for name in conditions if name not in fixed]):
            del params[drawn[0]]
    while broken := [rule for rule in method.broken_rules(params) if not (as_typed and rule.ignored_by_weka)]:
        del params[
            next(name for name in (broken[0].parameter, *broken[0].needs) if name in params and name not in fixed)
        ]
    return params


def _values(declared: Any, method: Method, table: Table) -> st.SearchStrategy[Any]:
    match declared:
        case TypicalScores():
            return st.sampled_from(method.evaluator.typical_scores)
        case SomeColumns():
            most = max(1, min(_MOST_COLUMNS_NAMED, table.n_features - 1))
            return st.lists(st.integers(0, table.n_features - 1), min_size=1, max_size=most, unique=True).map(tuple)
        case AnyClass():
            return st.integers(1, table.n_classes).map("-IRClass {}".format)
        case Wholes(least, most, side, beyond):
            sides = {
                "rows": table.n_samples,
                "labelled rows": int(table.is_labelled.sum()),
                "columns": table.n_features,
            }
            return st.integers(least, max(least, min(most, sides[side] + beyond if side else most)))
    return st.just(declared)
