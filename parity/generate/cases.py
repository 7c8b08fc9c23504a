"""An endless, seeded supply of distinct inputs for one method."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace

import hypothesis
import numpy as np
from hypothesis import strategies as st

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.parity.case import Case, fitted_to
from fsparity.parity.generate.options import options
from fsparity.parity.generate.storage import storage_in_cache
from fsparity.parity.generate.tables import Shape, cell_tables, recipe_tables

_SMALLEST_BATCH, _LARGEST_BATCH = 100, 250
_DEEP_BATCH = 25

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


def _shapes(method: Method, fixed: Params | None, deep: bool) -> list[Shape]:
    sizes = method.parity_sizes or method.family
    if deep:
        return list(_DEEP_SHAPES[sizes])
    weights = _FILTER_SHAPES if sizes == "filter" else _LEARNER_SHAPES
    if method.family == "filter" and fixed is None:
        weights = weights | _LARGE_FILTER_SHAPES
    return [shape for shape, weight in weights.items() for _ in range(weight)]


@st.composite
def cases(draw: st.DrawFn, method: Method, fixed: Params | None = None, deep: bool = False) -> Case:
    """With `fixed` parameters, or else with drawn ones. Inputs that the original always refuses are not drawn."""
    fewest_rows = method.resolve(fixed or {}).get("folds", 1)
    many_levels = method.evaluator.weka is None or not method.evaluator.weka.two_levels_only
    if not deep and draw(st.sampled_from([False] * 7 + [True])):
        table = draw(cell_tables(fewest_rows, many_levels))
    else:
        shape = draw(st.sampled_from(_shapes(method, fixed, deep)))
        rows = max(shape.rows[0], fewest_rows), max(shape.rows[1], fewest_rows)
        table = draw(recipe_tables(replace(shape, rows=rows), many_levels))
    if fixed is None:  # a gate has no use for compiling the kernels for other arrays than its own
        dtype, order = draw(st.sampled_from([(np.float64, "C")] * 5 + [(np.float64, "F"), (np.float32, "C")]))
        table = replace(table, values=np.array(table.values, dtype, order=order))  # type: ignore[call-overload]
    return fitted_to(table, method, method.resolve(draw(options(method, table)) if fixed is None else fixed))


def distinct_cases(
    method: Method, seed: int, expected: int, fixed: Params | None = None, deep: bool = False
) -> Iterator[Case]:
    """`expected` is about how many will be taken."""
    seen = set()
    size = _DEEP_BATCH if deep else min(max(2 * expected, _SMALLEST_BATCH), _LARGEST_BATCH)
    for batch in itertools.count():
        for case in _draw_batch(cases(method, fixed, deep), f"{method.id} {seed} {batch}", size):
            if (fingerprint := case.fingerprint()) not in seen:
                seen.add(fingerprint)
                yield case


def _draw_batch(strategy: st.SearchStrategy[Case], seed: str, size: int) -> list[Case]:
    """Drawn apart from the comparison, so that a run can count its inputs and go on after a mismatch."""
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
