"""These benchmarks time sparse tables and the reading of long files."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.printing import figure, megabytes
from benchmarks.trial import run_trial, through_select
from benchmarks.workloads import Workload
from fsparity import read_table

_COLUMNS, _NON_ZEROS, _TELLING = 100_000, 2_000_000, 200
# JMI, CMIM and FEAST take sparse tables too, but their whole ranking counts every pair of columns.
_SPARSE_METHODS = ("chi2", "infogain", "gainratio", "symuncert", "mrmr", "cfs", "fcbf", "interact", "consistency")


def word_counts(n_rows: int) -> Workload:
    """Return counts that are scattered at random, except that a few columns occur mostly in one class."""
    rng = np.random.default_rng(0)
    rows, columns = rng.integers(n_rows, size=_NON_ZEROS), rng.integers(_COLUMNS, size=_NON_ZEROS)
    tells = (columns < _TELLING) & (rng.random(_NON_ZEROS) < 0.9)
    rows = np.where(tells, rows - rows % 2 + columns % 2, rows)
    counts = sparse.csr_array((rng.geometric(0.6, _NON_ZEROS).astype(float), (rows, columns)), (n_rows, _COLUMNS))
    return Workload(counts, np.arange(n_rows) % 2)


def sparse_tables(_data: Path) -> Iterator[list[object]]:
    yield [f"20,000 x {_COLUMNS:,} at 0.1%", "Seconds", "Peak MB (target 500)", "With ten times the rows (target 2.5)"]
    workloads = word_counts(20_000), word_counts(200_000)
    corner = Workload(workloads[0].X[:2000, :2000], workloads[0].y[:2000])
    for method in _SPARSE_METHODS:
        base, taller = (run_trial(through_select(method), each, 30, warm_up=corner) for each in workloads)
        yield [method, figure(base.seconds), megabytes(base.peak_bytes), figure(taller.seconds / base.seconds)]


def _least_seconds(*readers: Callable[[], object]) -> list[float]:
    times = np.empty((5, len(readers)))
    for turn, place in np.ndindex(times.shape):
        started = time.perf_counter()
        readers[place]()
        times[turn, place] = time.perf_counter() - started
    return list(times.min(axis=0))


def reading(_data: Path) -> Iterator[list[object]]:
    yield ["Numbers", "MB", "pandas.read_csv, s", "CSV over that (target 1.5)", "ARFF over that (target 1.5)"]
    rng = np.random.default_rng(0)
    tables = {
        "100,000 x 100, every digit": rng.normal(size=(100_000, 100)),
        "500,000 x 20, three decimals, 1% missing": np.where(
            rng.random((500_000, 20)) < 0.01, np.nan, rng.normal(size=(500_000, 20)).round(3)
        ),
        "100,000 x 50, six decimals": rng.normal(size=(100_000, 50)).round(6),
        "200,000 x 100, one digit each": rng.integers(10, size=(200_000, 100)),
        "200 x 20,000, six decimals": rng.normal(size=(200, 20_000)).round(6),
    }
    with tempfile.TemporaryDirectory() as folder:
        csv, arff = Path(folder, "table.csv"), Path(folder, "table.arff")
        for name, values in tables.items():
            names = [f"x{column}" for column in range(values.shape[1])]
            rows = "".join(f"{str(row)[1:-1]},c{at % 2}\n" for at, row in enumerate(values.tolist())).replace(" ", "")
            csv.write_text(",".join([*names, "class\n"]) + rows.replace("nan", ""))
            header = "".join(f"@attribute {column} numeric\n" for column in names) + "@attribute class {c0,c1}\n"
            arff.write_text(f"@relation table\n{header}@data\n{rows.replace('nan', '?')}")
            theirs, *ours = _least_seconds(
                partial(pd.read_csv, csv), partial(read_table, csv), partial(read_table, arff)
            )
            yield [name, megabytes(csv.stat().st_size), figure(theirs), *(figure(each / theirs) for each in ours)]
