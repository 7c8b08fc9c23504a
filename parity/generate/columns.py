"""Each column is made from a recipe. Hypothesis draws the recipe and NumPy fills it in, so large tables stay cheap."""

from dataclasses import dataclass

import numpy as np

from fsparity.plumbing.arrays import Array, Indices

NOMINAL_KINDS = ("nominal", "nominal-binary", "nominal-many")
NUMERIC_KINDS = ("binary", "integers", "spread-integers", "rounded", "continuous", "adjacent-floats")
DERIVED_KINDS = ("duplicate", "mirror", "completes-xor", "constant")

Column = tuple[Array, int]
"""A column is its values and its number of declared levels, which is 0 for a numeric column."""


@dataclass(frozen=True)
class Recipe:
    kind: str
    signal: float
    """In this share of the rows, the value follows from the class."""
    missing: float
    n_values: int
    unseen_levels: int
    scale: float


def make_column(recipe: Recipe, labels: Indices, earlier: list[Column], rng: np.random.Generator) -> Column:
    if recipe.kind in DERIVED_KINDS:
        values, n_levels = _derived(recipe, labels, earlier, rng)
    elif recipe.kind == "nominal-ids":
        values, n_levels = rng.permutation(len(labels)).astype(np.float64), len(labels)
    elif recipe.kind in NOMINAL_KINDS:
        n_seen = {"nominal": recipe.n_values, "nominal-binary": 2, "nominal-many": 50 * recipe.n_values}[recipe.kind]
        n_levels = n_seen + (recipe.unseen_levels if recipe.kind != "nominal-binary" else 0)
        values = rng.permutation(n_levels)[_states(n_seen, recipe.signal, labels, rng)].astype(np.float64)
    else:
        values, n_levels = _numeric(recipe, labels, rng), 0
    return np.where(rng.random(len(labels)) < recipe.missing, np.nan, values), n_levels


def _states(n_states: int, signal: float, labels: Indices, rng: np.random.Generator) -> Indices:
    of_class = (labels + rng.integers(n_states)) % n_states
    return np.where(rng.random(len(labels)) < signal, of_class, rng.integers(n_states, size=len(labels)))


def _numeric(recipe: Recipe, labels: Indices, rng: np.random.Generator) -> Array:
    if recipe.kind in ("continuous", "rounded"):
        values = rng.normal(size=len(labels)) + 4 * recipe.signal * rng.permutation(labels.max() + 1)[labels]
        return np.asarray((values.round(recipe.n_values % 2) if recipe.kind == "rounded" else values) * recipe.scale)
    if recipe.kind == "class-number":
        return labels * recipe.scale
    if recipe.kind == "adjacent-floats":
        return 1.5 + _states(3, recipe.signal, labels, rng) * 2.0**-52
    if recipe.kind == "spread-integers":
        return (1000.0 * _states(recipe.n_values, recipe.signal, labels, rng)) + rng.integers(-400, 400, len(labels))
    return _states(2 if recipe.kind == "binary" else recipe.n_values, recipe.signal, labels, rng) * recipe.scale


def _derived(recipe: Recipe, labels: Indices, earlier: list[Column], rng: np.random.Generator) -> Column:
    values, n_levels = earlier[rng.integers(len(earlier))] if earlier else (labels % 2.0, 0)
    if recipe.kind == "duplicate":
        return values, n_levels
    if recipe.kind == "mirror":  # scores the same on paper, but is summed in another order
        return n_levels - 1 - values, n_levels
    if recipe.kind == "constant":
        return np.zeros(len(labels)), min(n_levels, recipe.n_values)
    return (np.nan_to_num(values).round() + labels) % 2, 2 if n_levels else 0
