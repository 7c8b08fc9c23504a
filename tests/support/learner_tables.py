"""Seeded tables that reach the awkward corners of the learners."""

import numpy as np

from fsparity.api import dispatch
from fsparity.catalogue import find_method
from fsparity.native.paths import PATHS, taking
from fsparity.tabular.table import Table

KINDS = ("bits", "few", "nominal", "continuous", "mixed", "scales")


def make_table(values, labels, n_classes=2, levels=None):
    return Table(
        np.asarray(values, dtype=float),
        np.asarray(labels, dtype=np.int64),
        tuple(f"c{label}" for label in range(n_classes)),
        {column: tuple(f"v{level}" for level in range(count)) for column, count in (levels or {}).items()},
    )


def _column(rng, kind, signal):
    """Values that partly follow `signal`, and the number of declared levels (0 if numeric)."""
    n = len(signal)
    width = 2 if kind == "bits" else rng.choice([1, 2, 3, 4, 7, 12])
    codes = np.where(rng.random(n) < rng.choice([0, 0.4, 0.8]), signal % width, rng.integers(width, size=n))
    if kind == "nominal":
        return codes, int(width + rng.choice([0, 0, 2]))
    if kind == "continuous":
        return np.round(codes + rng.normal(size=n), rng.choice([1, 3, 12])), 0
    if kind == "scales":
        return codes * rng.choice([1e-12, 4e-6, 1e-5, 0.1, 1 / 3, 1e9, 1e20]) + rng.choice([0, 0, -0.7, 1e6]), 0
    return codes + (kind == "few"), 0


def random_table(seed, kind, n_samples, n_features, missing=0.0):
    rng = np.random.default_rng(seed)
    n_seen = int(rng.choice([2, 2, 3, 5]))
    labels = rng.choice(n_seen, size=n_samples, p=rng.dirichlet(np.full(n_seen, rng.choice([1, 50]))))
    kinds = rng.choice([k for k in KINDS if k != "mixed"], n_features) if kind == "mixed" else [kind] * n_features
    columns, counts = zip(*(_column(rng, one, labels) for one in kinds), strict=True)
    values = np.array(columns, dtype=float).T
    values[rng.random(values.shape) < missing] = np.nan
    levels = {column: count for column, count in enumerate(counts) if count}
    return make_table(values, labels, n_seen + int(rng.random() < 0.2), levels)


def random_subsets(seed, n_features, count):
    """The empty subset, the full one, and others."""
    rng = np.random.default_rng(seed)
    drawn = [np.flatnonzero(rng.random(n_features) < rng.uniform(0.2, 0.8)) for _ in range(count - 2)]
    return [np.arange(0), np.arange(n_features), *drawn]


def corral(n_samples, n_features, seed=0, nominal=False):
    """Random bits whose class is (x0 and x1) or (x2 and x3); x5 agrees with the class three times in four."""
    rng = np.random.default_rng(seed)
    bits = rng.integers(2, size=(n_samples, n_features))
    labels = bits[:, 0] & bits[:, 1] | bits[:, 2] & bits[:, 3]
    bits[:, 5] = labels ^ (rng.random(n_samples) < 0.25)
    return make_table(bits, labels, levels=dict.fromkeys(range(n_features), 2) if nominal else None)


def noise(n_samples, n_features, seed=0, n_classes=2):
    """Random bits and labels, which make large trees and close votes."""
    rng = np.random.default_rng(seed)
    return make_table(rng.integers(2, size=(n_samples, n_features)), rng.integers(n_classes, size=n_samples), n_classes)


def fit(table, method_id, backend="native", n_jobs=1, time_limit=None, **params):
    method = find_method(method_id)
    return dispatch.run(table, method, backend, method.resolve(params), n_jobs=n_jobs, time_limit=time_limit)


def merits(table, method_id, subsets, backend="native", **params):
    """Native merits are those of the kernels, and NumPy must give the same bits."""
    method, found = find_method(method_id), []
    for path in PATHS if backend == "native" else PATHS[:1]:
        with taking(path):
            found.append(dispatch.merits(table, method, backend, method.resolve(params), subsets))
    np.testing.assert_array_equal(found[0], found[-1])
    return found[-1].tolist()
