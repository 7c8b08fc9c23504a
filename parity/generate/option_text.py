"""Option strings are drawn as people type them: in any order, with options left out, and some that change nothing."""

import re

from hypothesis import strategies as st

from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import Part
from fsparity.model.weka import Fixed
from fsparity.tabular.table import Table
from fsparity.weka_syntax.writing import Scheme, to_weka

_FLAG = re.compile(r"-[A-Za-z]")


@st.composite
def option_strings(draw: st.DrawFn, method: Method, params: Params, table: Table, fixed: set[str]) -> tuple[str, str]:
    """Draw the evaluator's and the search's strings. The options of the `fixed` parameters are never left out."""
    # Without its folds, Weka may refuse a small table.
    needed = {
        each.flag.name
        for part in method.chosen_parts(params)
        for each in part.parameters
        if each.flag and each.name in fixed | {"folds"}
    }
    evaluator, search = to_weka(method, params, table)
    assert method.evaluator.weka is not None
    has_every_option = method.evaluator.weka.line == "weka39"
    return (
        draw(_typed(evaluator, method.evaluator.under(params), needed)),
        draw(_typed(search, method.search(params) if has_every_option else None, needed)),
    )


@st.composite
def _typed(draw: st.DrawFn, scheme: Scheme, part: Part | None, needed: set[str]) -> str:
    words = [*scheme.options, *(word for setter in scheme.setters for word in setter.flag.words(setter.value))]
    dash = words.index("--") if "--" in words else len(words)
    options: dict[str, list[str]] = {}
    for word in words[:dash]:
        if _FLAG.match(word):
            options[word] = []
        options[next(reversed(options))].append(word)
    kept = [
        option
        for option in options.values()
        if option[-1].startswith("weka.") or option[0] in needed or draw(st.sampled_from([True] * 4 + [False]))
    ]
    for other in part.weka.other_options if part is not None and part.weka is not None else ():
        if other.name not in options and draw(st.sampled_from([False] * 3 + [True])):
            kept.append(
                [other.name, other.expected] if isinstance(other, Fixed) else [other.name, *["1"] * other.takes_value]
            )
    shuffled = [word for option in draw(st.permutations(kept)) for word in option]
    return " ".join([scheme.class_name, *shuffled, *words[dash:]])
