"""Putting a table into blocks, and comparing two results bit for bit."""

from dataclasses import replace

import numpy as np

from fsparity.blocks.base import Job
from fsparity.blocks.kept import KeptColumns
from fsparity.blocks.matrix import Blocked, stored_in

FIELDS = "subset", "ranking", "order", "scores", "merit", "search_merit", "criterion", "relevance", "redundancy"


def in_blocks(table, site):
    whole = table.with_unlabelled or table
    store = KeptColumns.side_by_side(
        [Job(lambda: whole.values)], [whole.n_features], whole.n_samples, stored_in(whole.values)
    )
    return replace(whole, values=Blocked.of(store, site))


def assert_same(one, other):
    for name in (*FIELDS, "filler"):
        ours, theirs = (getattr(side, name) for side in (one, other))
        assert (ours is None) == (theirs is None), name
        if ours is not None:
            np.testing.assert_array_equal(ours, theirs, name)
    assert (repr(one.path), one.mended, one.header) == (repr(other.path), other.mended, other.header)


def signal_and_noise(n_rows, n_columns, seed=0):
    """Measurements of which a third tell the class, a few with gaps, and the classes."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n_rows)
    X = rng.normal(size=(n_rows, n_columns)) + y[:, None] * rng.random(n_columns) * (np.arange(n_columns) % 3 == 0)
    X[:, ::5][rng.random(X[:, ::5].shape) < 0.02] = np.nan
    return X, y
