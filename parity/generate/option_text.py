"""Option strings are drawn as people type them: in any order, with some or all options left out, and idle ones."""

import re
from collections.abc import Sequence

from hypothesis import strategies as st

from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import Part
from fsparity.model.weka import Fixed, Idle, Switch
from fsparity.parity.generate.traits import sometimes
from fsparity.tabular.table import Table
from fsparity.weka_syntax.writing import Scheme, to_weka

_FLAG = re.compile(r"-[A-Za-z]")


@st.composite
def option_strings(draw: st.DrawFn, method: Method, params: Params, table: Table, fixed: set[str]) -> tuple[str, str]:
    """Draw the evaluator's and the search's strings. The options of the `fixed` parameters are never left out."""
    flags = [(each.name, each.flag) for part in method.chosen_parts(params) for each in part.parameters if each.flag]
    needed = {flag.name for name, flag in flags if name in fixed}
    # Weka would refuse to run without these.
    needed |= {
        word
        for _, flag in flags
        if isinstance(flag, Switch) and flag.else_needs
        for word in (flag.name, flag.else_needs)
    }
    needed |= {
        flag.name for name, flag in flags if getattr(flag, "names_scheme", False) and name in method.changed(params)
    }
    needed |= (
        {method.evaluator.weka.learner_flag} if method.evaluator.weka and method.evaluator.weka.learner_flag else set()
    )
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
    others = part.weka.other_options if part is not None and part.weka is not None else ()
    own = draw(_some_options(words[:dash], others, needed))
    nested = words[dash + 1 :] if "--" in words[dash + 1 :] else draw(_some_options(words[dash + 1 :], (), needed))
    has_dash = nested or (dash < len(words) and draw(sometimes(2)))
    return " ".join([scheme.class_name, *own, *["--"] * bool(has_dash), *nested])


@st.composite
def _some_options(draw: st.DrawFn, words: list[str], others: Sequence[Idle | Fixed], needed: set[str]) -> list[str]:
    """Draw one class's options. They are often bare, as a class that is given none may have other defaults."""
    options: dict[str, list[str]] = {}
    for word in words:
        if _FLAG.match(word):
            options[word] = []
        options[next(reversed(options))].append(word)
    is_bare = draw(sometimes(4))
    kept = [option for flag, option in options.items() if flag in needed or not (is_bare or draw(sometimes(5)))]
    for other in () if is_bare else others:
        if other.name not in options and draw(sometimes(4)):
            value = other.expected if isinstance(other, Fixed) else "1"
            kept.append([other.name, *[f'"{value}"' if " " in value else value] * other.takes_value])
    return [word for option in draw(st.permutations(kept)) for word in option]
