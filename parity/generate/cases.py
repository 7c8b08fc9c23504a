"""This module supplies an endless, seeded stream of distinct inputs for one method."""

import itertools
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st

from fsparity.model.method import Method
from fsparity.model.parameters import AnyClass, Params
from fsparity.parity.case import Case, Typing, fitted_to
from fsparity.parity.generate.option_text import option_strings
from fsparity.parity.generate.options import options, searches
from fsparity.parity.generate.storage import storage_in_cache
from fsparity.parity.generate.tables import Shape, cell_tables, recipe_tables
from fsparity.parity.generate.traits import (
    sometimes,
    with_extreme_numbers,
    with_file_traits,
    with_levels_merged,
    with_numeric_target,
    with_weights,
    without_nearly_empty_columns,
)
from fsparity.plumbing.errors import InputError
from fsparity.tabular.table import Table

_SMALLEST_BATCH, _LARGEST_BATCH = 30, 250
_DEEP_BATCH = 25
# On a numeric target, Weka's CFS visits every pair of levels for every row: thousands would take it hours.
_MOST_LEVELS_PAIRED = 150

# Shapes with their weights. The limits are what the original finishes in a moment, or in a deep run in minutes.
_FILTER_SHAPES = {
    Shape((1, 40), (1, 10)): 14,
    Shape((20, 150), (2, 24)): 14,
    Shape((3, 24), (25, 70)): 4,
    Shape((150, 600), (2, 24)): 3,
}
_LARGE_FILTER_SHAPES = {
    Shape((2048, 2600), (4, 12)): 1,
    Shape((512, 800), (16, 24)): 1,
    Shape((130, 260), (130, 600)): 1,
}
_MANY_CLASSES = Shape((2600, 2900), (1, 2), (641, 200, 646, 647, 638), (("class-number", "continuous", "nominal"),))
_MANY_LEVELS = Shape((1000, 2500), (2, 4), mixes=(("nominal-ids", "nominal-ids", "nominal-many", "integers"),))
_WIDE_FOR_A_LEARNER = Shape((10, 24), (105, 130), mixes=(("continuous",), ("continuous", "rounded", "nominal")))
_RARE_SHAPES = {
    "filter": (_MANY_CLASSES, _MANY_LEVELS),
    "embedded": (Shape((60, 120), (2, 4), classes=(30, 100)),),
    "wrapper": (
        _WIDE_FOR_A_LEARNER,
        replace(_MANY_CLASSES, rows=(200, 400), classes=(100, 300)),
        replace(_MANY_LEVELS, rows=(300, 1100), columns=(1, 3)),
    ),
}
_LEARNER_SHAPES = {
    Shape((1, 30), (1, 6)): 12,
    Shape((20, 80), (2, 7)): 10,
    Shape((5, 9), (10, 14)): 3,
    Shape((130, 300), (2, 5)): 2,
}
_DEEP_SHAPES = {
    "filter": (Shape((16384, 16384), (4, 40)), Shape((4096, 16384), (8, 130)), Shape((20, 243), (2000, 2000))),
    "embedded": (Shape((300, 600), (4, 24)), Shape((20, 60), (100, 300))),
    "wrapper": (Shape((1024, 4096), (2, 8)), Shape((20, 60), (101, 200))),
}


@dataclass(frozen=True)
class Wanted:
    """`Wanted` says which cases to draw."""

    fixed: Params = field(default_factory=dict)
    vary: bool = True
    """If this is set, the other parameters and the traits of files are drawn too. Otherwise tables are plain."""
    target_type: str = "auto"
    strings: tuple[str | None, str | None] | None = None
    """These are Weka's option strings for `fixed`. If they are given, every case is typed with them."""
    most_features: int | None = None
    deep: bool = False
    weighted: bool = False
    """If this is set, the rows of every table have weights."""

    @classmethod
    def of_setting(cls, setting: Mapping[str, Any], vary: bool) -> "Wanted":
        """Build a `Wanted` from parameters that may include a `target_type` and `weighted_rows`."""
        fixed = dict(setting)
        return cls(fixed, vary, fixed.pop("target_type", "auto"), weighted=fixed.pop("weighted_rows", False))


def _shapes(method: Method, wanted: Wanted) -> list[Shape]:
    sizes = method.parity_sizes or method.family
    if wanted.deep:
        return list(_DEEP_SHAPES[sizes])
    weights = _FILTER_SHAPES if sizes == "filter" else _LEARNER_SHAPES
    if method.family == "filter" and wanted.vary:
        weights = weights | _LARGE_FILTER_SHAPES
    return [shape for shape, weight in weights.items() for _ in range(weight)]


@st.composite
def _tables(draw: st.DrawFn, method: Method, wanted: Wanted, fewest_rows: int, many_levels: bool) -> Table:
    if not wanted.deep and draw(st.sampled_from([False] * 7 + [True])):
        return draw(cell_tables(fewest_rows, many_levels))
    is_rare = wanted.vary and not wanted.deep and draw(sometimes(40))
    shape = draw(st.sampled_from(_RARE_SHAPES[method.family] if is_rare else _shapes(method, wanted)))
    rows = max(shape.rows[0], fewest_rows), max(shape.rows[1], fewest_rows)
    return draw(recipe_tables(replace(shape, rows=rows), many_levels))


@st.composite
def cases(draw: st.DrawFn, method: Method, wanted: Wanted) -> Case:
    """Draw a case for the method, avoiding inputs that the original always refuses."""
    refused = method.refused_by_weka(wanted.fixed)
    fewest_rows = (method.defaults | wanted.fixed).get("folds", 1)
    if wanted.deep and wanted.vary and not wanted.fixed and "direction" in method.defaults and draw(sometimes(3)):
        return draw(_wide_backward_cases(method))
    table = draw(_tables(method, wanted, fewest_rows, "many levels" not in refused))
    table = table.take_columns(range(min(table.n_features, wanted.most_features))) if wanted.most_features else table
    fixed, as_typed = wanted.fixed, wanted.strings is not None
    if wanted.vary:  # a gate keeps one array type, so that it compiles no kernels that it does not need
        fixed = draw(searches(method).filter(lambda search: not method.broken_rules(search | fixed))) | fixed
        as_typed = method.original == "weka" and not wanted.deep and draw(sometimes(3))
        changed = method.changed(fixed)
        widest = min((method.parameter(name).drawn_up_to_columns for name in changed), default=math.inf)
        table = table.take_columns(range(int(widest))) if table.n_features > widest else table
        dtype, order = draw(st.sampled_from([(np.float64, "C")] * 5 + [(np.float64, "F"), (np.float32, "C")]))
        table = replace(table, values=np.array(table.values, dtype, order=order))  # type: ignore[call-overload]
    table = fitted_to(table, method, (method.defaults | fixed)).table
    if wanted.vary or as_typed:
        # A table handed to Weka loses what Weka refuses, unless the evaluator needs it. A file keeps all of it.
        meets_them = as_typed or method.evaluator.accepts.unlabelled_rows
        avoided = method.refused_by_weka(fixed) if meets_them else set()
        table = draw(with_file_traits(table, fewest_rows, as_typed or draw(sometimes(4)), avoided))
    table = without_nearly_empty_columns(table) if "nearly empty columns" in refused else table
    params = draw(options(method, table, fixed, as_typed)) if wanted.vary else fixed
    if "long cuts" in refused and params.get("ignore") and "n_features_to_select" in params.keys() - fixed.keys():
        n_ranked = table.n_features - len(params["ignore"])
        params["n_features_to_select"] = min(params["n_features_to_select"], n_ranked) or None
    params, target_type = draw(_suited_to_a_target(method, params, fixed, wanted))
    if target_type == "numeric":
        table = draw(with_numeric_target(table))
        table = with_levels_merged(table, _MOST_LEVELS_PAIRED) if method.evaluator.gives == "merits" else table
        params = {name: value for name, value in params.items() if AnyClass() not in method.parameter(name).draws}
    if wanted.vary and draw(sometimes(5)):
        table = draw(with_extreme_numbers(table, method.numbers(params | {"target_type": target_type})))
    if method.takes_weights(method.defaults | params) and (wanted.weighted or (wanted.vary and draw(sometimes(4)))):
        table = draw(with_weights(table, with_zeros=not params.get("full_ranking")))
    if not method.evaluator.under(method.defaults | params).accepts.missing_values:
        table = replace(table, values=np.where(np.isnan(table.values), 0, table.values))
    case = fitted_to(table, method, (method.defaults | params))
    if not as_typed:
        return replace(case, params=method.resolve(case.params))
    strings = wanted.strings or draw(option_strings(method, case.params, table, set(wanted.fixed)))
    folds = draw(st.sampled_from([None, None, 2, 3])) if table.is_labelled.sum() >= 2 * fewest_rows + 6 else None
    return replace(case, typing=Typing(*strings, draw(st.integers(0, 2**32)), folds))


@st.composite
def _wide_backward_cases(draw: st.DrawFn, method: Method) -> Case:
    """Draw a backward search on a wide table. It starts from every column, and can take the original a minute."""
    table = draw(recipe_tables(_WIDE_FOR_A_LEARNER))
    table = replace(table, values=table.values * np.where(table.n_levels, 1, draw(st.sampled_from([1e-3, 1.0]))))
    return Case(table, method, method.resolve({"search": "greedy", "direction": "backward"}))


@st.composite
def _suited_to_a_target(
    draw: st.DrawFn, method: Method, params: Params, fixed: Params, wanted: Wanted
) -> tuple[Params, str]:
    """Return the parameters and a type of target, dropping drawn parameters that rule out the wanted types."""
    allowed = {"classes", "numeric"} if wanted.target_type == "auto" else {wanted.target_type}
    drawable = (each for each in method.search(fixed).parameters if each.kind is str and each.name not in fixed)
    others = [fixed | {each.name: value} for each in drawable for value in each.draws]
    for candidate in (params, fixed, *others):
        if types := sorted(method.targets(method.defaults | candidate) & allowed):
            return candidate, types[-1 if wanted.vary and draw(sometimes(3)) else 0]
    raise InputError(f"{method.id} takes no such target with these parameters. Change them, or the target type.")


def distinct_cases(method: Method, seed: int, expected: int, wanted: Wanted | None = None) -> Iterator[Case]:
    """Yield distinct cases without end. `expected` is roughly how many the caller will take."""
    seen, wanted = set(), wanted or Wanted()
    size = _DEEP_BATCH if wanted.deep else min(max(2 * expected, _SMALLEST_BATCH), _LARGEST_BATCH)
    for batch in itertools.count():
        for case in _draw_batch(cases(method, wanted), f"{method.id} {seed} {batch}", size):
            if (fingerprint := case.fingerprint()) not in seen:
                seen.add(fingerprint)
                yield case


def _draw_batch(strategy: st.SearchStrategy[Case], seed: str, size: int) -> list[Case]:
    """Draw cases ahead of the comparison, so that a run can count its inputs and go on after a mismatch."""
    drawn: list[Case] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=size,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case: Case) -> None:
        drawn.append(case)

    with storage_in_cache():
        collect()
    # Hypothesis starts simple and then varies one input several times; a short run should get a cross-section.
    random.Random(seed).shuffle(drawn)
    return drawn
