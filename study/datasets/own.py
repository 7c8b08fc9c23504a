"""This module calls a user's own generator in the way that ours and scikit-learn's are called."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

import numpy as np

from fsparity.api.doors import LITERAL, table_through
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.tabular.table import Table


def generate(
    path: str, params: Mapping[str, Any], n_samples: int, n_features: int, seed: int
) -> tuple[Table, list[Any] | None]:
    """Return the generator's table, and its relevant columns if it gives them."""
    call = f"{path}(n_samples={n_samples}, n_features={n_features}, random_state={seed})"
    try:
        X, y, *rest = resolve_name(path)(n_samples=n_samples, n_features=n_features, random_state=seed, **params)
        relevant = [np.asarray(group).tolist() for group in rest[0]] if rest else None
        is_one_class = len(np.unique(np.asarray(y).astype(str))) == 1  # as a small sample may be
        table = table_through(LITERAL, X, np.arange(len(y)) % 2 if is_one_class else y).dense()
    except Exception as error:  # a user's function can fail in any way
        raise InputError(
            f"{call} failed: {first_line(error)}. It must return X and y, and perhaps the relevant columns."
        ) from error
    if table.values.shape != (n_samples, n_features) or not table.classes or not table.is_labelled.all():
        raise InputError(f"{call} must give a table of that size, with a class for each row. Correct it.")
    labels = np.zeros_like(table.labels) if is_one_class else table.labels
    return Table(table.values, labels, table.classes, table.levels), relevant
