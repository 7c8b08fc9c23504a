"""The benchmarks are timed on these tables."""

import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets

from fsparity import read_table
from fsparity.study import load_kddcup99, make_corral, make_led, make_monk1, make_sd3

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WEKA_SAMPLES = Path(os.environ.get("FSPARITY_WEKA_SAMPLES", "/usr/share/doc/weka/examples"))
KDD_NOMINAL = [1, 2, 3, 6, 11, 20, 21]


class Workload(NamedTuple):
    X: Any
    y: Any
    categorical: Any = "auto"


def generated(make: Callable[..., Any], n_samples: int, n_features: int, categorical: str = "auto") -> Workload:
    return Workload(*make(n_samples, n_features, random_state=0)[:2], categorical)


def dense(n_samples: int, n_features: int, missing: float = 0.0) -> Workload:
    """Return a Gaussian table with two classes, in which the class shifts ten columns by 0.8."""
    rng = np.random.default_rng(0)
    y, X = rng.integers(2, size=n_samples), rng.normal(size=(n_samples, n_features))
    X[:, :10] += 0.8 * y[:, None]
    X[rng.random(X.shape) < missing] = np.nan
    return Workload(X, y)


def with_numeric_target(workload: Workload) -> Workload:
    """Return the workload with the class plus Gaussian noise as its target."""
    return workload._replace(y=workload.y + 0.5 * np.random.default_rng(1).normal(size=len(workload.y)))


@cache
def million(n_features: int = 1_000_000) -> Workload:
    """Return 200 rows of float32 from the generator of `wide`. It needs a multiple of three, so 201 rows are drawn."""
    X, y, _ = make_sd3(201, n_features, random_state=0)
    return Workload(X[:200].astype(np.float32), y[:200])


@cache
def kdd(data: Path) -> Workload:
    table = load_kddcup99(data if data.is_dir() else None)
    return Workload(table.values, table.labels, KDD_NOMINAL)


def from_file(name: str, folder: Path) -> Workload:
    table = read_table(folder / name)
    return Workload(table.as_float64(), table.labels, sorted(table.levels) or "auto")


SAMPLES = ("diabetes", "glass", "ionosphere", "credit-g", "segment-challenge", "soybean", "vote")
FILES = {"madelon": "madelon.mat", "colon": "colon.csv.gz", "leukemia": "leukemia.mat"}
"""These workloads are read from the folder of data."""


def part(workload: Workload, n_samples: int, columns: slice = slice(None)) -> Workload:
    rows = np.random.default_rng(0).choice(len(workload.y), n_samples, replace=False)
    return workload._replace(X=np.ascontiguousarray(workload.X[rows, columns]), y=workload.y[rows])


WORKLOADS: dict[str, Callable[[Path], Workload]] = {
    "tall": lambda _: generated(make_corral, 16_384, 128),
    "wide": lambda _: generated(make_sd3, 243, 4096),
    "dense": lambda _: dense(4096, 128),
    "small": lambda _: generated(make_corral, 512, 32),
    "dense-20": lambda _: dense(4096, 20),
    "dense-numeric": lambda _: with_numeric_target(dense(4096, 128)),
    "small-numeric": lambda _: with_numeric_target(generated(make_corral, 512, 32)),
    "nominal": lambda _: generated(make_corral, 1024, 128, "all"),
    "wide-1024": lambda _: generated(make_sd3, 243, 1024),
    "monk": lambda _: generated(make_monk1, 2048, 64),
    "led": lambda _: generated(make_led, 2048, 64),
    "kdd": lambda data: part(kdd(data), 4096),
    **{name: partial(from_file, file) for name, file in FILES.items()},
    **{name: lambda _, name=name: from_file(f"{name}.arff", WEKA_SAMPLES) for name in SAMPLES},
    "wine": lambda _: Workload(*datasets.load_wine(return_X_y=True)),
    "wdbc": lambda _: Workload(*datasets.load_breast_cancer(return_X_y=True)),
    "digits": lambda _: Workload(*datasets.load_digits(return_X_y=True)),
    "missing": lambda _: dense(2048, 64, missing=0.05),
    "monk-small": lambda _: generated(make_monk1, 256, 24),
    "led-small": lambda _: generated(make_led, 256, 24),
    "kdd-small": lambda data: part(kdd(data), 256),
    "kdd-numeric": lambda data: part(kdd(data), 256)._replace(categorical="auto"),
    "madelon-small": lambda data: part(from_file(FILES["madelon"], data), 256, slice(432, 456)),
    "missing-small": lambda _: dense(256, 24, missing=0.05),
}
