"""The tables drawn here have ties, duplicate and constant columns, gaps, unseen levels, tiny classes and few rows."""

import functools
import zlib
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from fsparity.parity.generate.columns import DERIVED_KINDS, NOMINAL_KINDS, NUMERIC_KINDS, Column, Recipe, make_column
from fsparity.plumbing.arrays import Indices
from fsparity.tabular.table import Table

_MOST_RECIPES = 12
_MIXES = (
    NOMINAL_KINDS + NUMERIC_KINDS + DERIVED_KINDS,
    ("nominal", "nominal-binary", "integers", "rounded", "continuous", *DERIVED_KINDS),
    ("nominal", "nominal", "nominal-binary", *DERIVED_KINDS),
    ("continuous", "continuous", "rounded", "duplicate", "mirror"),
    ("binary", "nominal-binary", *DERIVED_KINDS),
    ("binary",) * 7 + ("integers",),
    ("integers", "binary", "duplicate"),
)


@dataclass(frozen=True)
class Shape:
    rows: tuple[int, int]
    columns: tuple[int, int]
    classes: tuple[int, ...] = (2, 3, 2, 4, 2, 3, 10)
    mixes: tuple[tuple[str, ...], ...] = _MIXES
    """Each mix lists kinds of column that may come together."""


@functools.cache
def _recipes(kinds: tuple[str, ...], gaps: bool) -> st.SearchStrategy[Recipe]:
    return st.builds(
        Recipe,
        kind=st.sampled_from(kinds),
        signal=st.sampled_from([0.6, 0.0, 0.3, 0.8, 1.0]),
        missing=st.sampled_from([0.0, 0.05, 0.0, 0.2, 0.05, 0.6, 0.0, 0.2, 1.0] if gaps else [0.0]),
        n_values=st.sampled_from([3, 2, 4, 1, 6, 9]),
        unseen_levels=st.sampled_from([0, 0, 1, 3]),
        scale=st.sampled_from([1.0, 1.0, 1.0, -1.0, 0.1, 1e-3, 1e6]),
    )


def _labels(n_samples: int, n_classes: int, balance: str, rng: np.random.Generator) -> Indices:
    if balance == "rotating":
        return np.arange(n_samples) % n_classes
    if balance == "tiny":
        labels = rng.integers(max(1, n_classes - 1), size=n_samples)
        labels[rng.integers(n_samples, size=rng.integers(1, 3))] = n_classes - 1
        return labels
    occurring = rng.permutation(n_classes)[: n_classes - (balance == "one unseen")]
    shares = rng.dirichlet(np.full(len(occurring), 1.0 if balance == "skewed" else 50.0))
    return rng.choice(occurring, size=n_samples, p=shares)


def _table(columns: list[Column], labels: Indices, n_classes: int) -> Table:
    levels = {at: tuple(f"v{level}" for level in range(count)) for at, (_, count) in enumerate(columns) if count}
    values = np.column_stack([values for values, _ in columns]).astype(np.float64)
    return Table(values, labels.astype(np.int64), tuple(f"c{label}" for label in range(n_classes)), levels)


@st.composite
def recipe_tables(draw: st.DrawFn, shape: Shape, many_levels: bool = True) -> Table:
    """Draw a table from recipes for its columns. Without `many_levels`, nominal columns have at most two levels."""
    n_classes = draw(st.sampled_from(shape.classes))
    balance = draw(st.sampled_from(["even", "skewed", "rotating", "tiny", "even", "one unseen"]))
    kinds = tuple(
        kind if many_levels or not kind.startswith("nominal") else "nominal-binary"
        for kind in draw(st.sampled_from(shape.mixes))
    )
    n_recipes = min(shape.columns[1], _MOST_RECIPES)
    recipes = draw(st.lists(_recipes(kinds, draw(st.booleans())), min_size=n_recipes, max_size=n_recipes))
    # Hypothesis often changes just one draw. Seeding from all of them makes each such variant a wholly new table.
    rng = np.random.default_rng([draw(st.integers(0, 2**32)), zlib.crc32(repr((recipes, n_classes, balance)).encode())])
    n_samples, n_features = (int(rng.integers(*bounds, endpoint=True)) for bounds in (shape.rows, shape.columns))
    labels = _labels(n_samples, n_classes, balance, rng)
    columns: list[Column] = []
    for position in range(n_features):
        columns.append(make_column(recipes[position % n_recipes], labels, columns, rng))
    table = _table(columns, labels, n_classes)
    if rng.random() < 0.2:
        table = table.take_rows(rng.integers(max(1, n_samples // 3), size=n_samples))  # duplicate rows
    return table


@st.composite
def cell_tables(draw: st.DrawFn, fewest_rows: int, many_levels: bool = True) -> Table:
    """Draw a tiny table in which Hypothesis chooses every cell."""
    n_samples, n_classes = draw(st.integers(fewest_rows, fewest_rows + 10)), draw(st.integers(2, 3))

    def cells(choices: list[float]) -> st.SearchStrategy[list[float]]:
        return st.lists(st.sampled_from(choices), min_size=n_samples, max_size=n_samples)

    columns: list[Column] = []
    for n_levels in draw(st.lists(st.integers(0, 3 if many_levels else 2), min_size=1, max_size=5)):
        choices = [*map(float, range(n_levels))] or [0.0, 1.0, -0.0, 0.5, -2.5, 3.0]
        columns.append((np.array(draw(cells([*choices, np.nan]))), n_levels))
    return _table(columns, np.array(draw(cells([*range(n_classes)]))), n_classes)
