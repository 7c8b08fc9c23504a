"""Measure whole commands on tables larger than their memory limit: the peak, the growth, and Dask's workers."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.printing import figure, megabytes, print_machine, print_table

_COMMAND = str(Path(sys.executable).with_name("fsparity"))
_LIMIT = 500_000_000
_METHODS = {"infogain": [], "cfs": [], "mrmr": ["--set", "n_features_to_select=50"]}
_ROWS_A_GROUP = 125_000


class Command(NamedTuple):
    seconds: float
    peak_bytes: int
    result: dict[str, Any]


def _write(path: Path, n_rows: int, n_columns: int) -> None:
    """Write normal doubles. One column in five moves with the class, so its codes must be kept."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet

    rng = np.random.default_rng(0)
    shifts = rng.random(n_columns) * (np.arange(n_columns) % 5 == 1)
    schema = pa.schema([*((f"x{column}", pa.float64()) for column in range(n_columns)), ("class", pa.int64())])
    with pyarrow.parquet.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for start in range(0, n_rows, _ROWS_A_GROUP):
            labels = rng.integers(2, size=min(_ROWS_A_GROUP, n_rows - start))
            columns = [rng.standard_normal(len(labels)) + shift * labels for shift in shifts]
            writer.write_table(pa.table([*columns, labels], schema))


def _table(folder: Path, n_rows: int, n_columns: int) -> Path:
    """Write the table in another process, because a command's peak starts from the memory of its parent."""
    path = folder / f"{n_rows}x{n_columns}.parquet"
    if not path.exists():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(_write, path, n_rows, n_columns).result()
    return path


def _select(file: Path, method: str, *options: str) -> Command:
    words = [_COMMAND, "select", str(file), "--method", method, *_METHODS[method], "--json", *options]
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        printed, (_, status, usage) = process.stdout.read(), os.wait4(process.pid, 0)
    assert status == 0, words
    result = {name: value for name, value in json.loads(printed).items() if name != "seconds"}
    return Command(time.perf_counter() - began, usage.ru_maxrss * 1024, result)


def _warm_up(file: Path, method: str, *options: str) -> None:
    """Have the kernels compiled, and loaded by any workers."""
    with patch.dict(os.environ, FSPARITY_NATIVE_PATH="compiled"):
        _select(file, method, *options)


def _in_blocks(file: Path, method: str) -> Command:
    return _select(file, method, "--memory-limit", f"{_LIMIT} B", "--temp-dir", str(file.parent))


def on_one_machine(folder: Path, n_rows: int, n_columns: int, grows: bool) -> None:
    file, against_memory, growth = _table(folder, n_rows, n_columns), [], []
    for method in _METHODS:
        _warm_up(_table(folder, n_rows // 10, n_columns // 5), method, "--memory-limit", "8GB")
        whole, blocked = _select(file, method), _in_blocks(file, method)
        assert whole.result == blocked.result
        times = figure(whole.seconds), figure(blocked.seconds), f"{blocked.seconds / whole.seconds:.2f}"
        peaks = megabytes(whole.peak_bytes), megabytes(blocked.peak_bytes), f"{blocked.peak_bytes / _LIMIT:.2f}"
        against_memory.append([method, *times, *peaks])
        for grown, shape in (
            {"rows": (4 * n_rows, n_columns), "columns": (n_rows, 4 * n_columns)}.items() if grows else ()
        ):
            larger = _in_blocks(_table(folder, *shape), method)
            ratios = (
                larger.seconds / blocked.seconds,
                larger.peak_bytes / blocked.peak_bytes,
                larger.peak_bytes / _LIMIT,
            )
            growth.append([f"{method}, {grown}", *(f"{ratio:.2f}" for ratio in ratios)])
    times_heads = "Seconds in memory", "In blocks", "Ratio (target 2)"
    peaks_heads = "Peak MB in memory", "In blocks", "Over the limit (target 1.1)"
    print_table([f"{n_rows:,} x {n_columns:,}", *times_heads, *peaks_heads], against_memory)
    print_table(["Four times the", "Time (target 5)", "Peak (target 1)", "Peak over the limit (target 1.1)"], growth)


def on_dask(folder: Path, n_rows: int, n_columns: int) -> None:
    from distributed import LocalCluster

    seconds: dict[str, list[float]] = {method: [] for method in _METHODS}
    for n_workers in (1, 2):
        with LocalCluster(n_workers=n_workers, threads_per_worker=1, memory_limit="2GB", dashboard_address=None) as on:
            for method, own in seconds.items():
                options = "--scheduler", on.scheduler_address
                _warm_up(_table(folder, n_rows // 10, n_columns // 5), method, *options)
                own.append(_select(_table(folder, n_rows, n_columns), method, *options).seconds)
    rows = [[method, figure(one), figure(two), f"{one / two:.2f}"] for method, (one, two) in seconds.items()]
    print_table(["On Dask", "Seconds, one worker", "Two workers", "Speed-up (target 1.6)"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=250)
    parser.add_argument("--parts", nargs="+", default=["limit", "growth", "dask"], choices=["limit", "growth", "dask"])
    parser.add_argument("--folder", type=Path, help="Keep the tables here, which take 19 GB, for another run.")
    given = parser.parse_args()
    print_machine("pyarrow", "dask")
    with tempfile.TemporaryDirectory() as temporary:
        folder = given.folder or Path(temporary)
        if {"limit", "growth"} & {*given.parts}:
            on_one_machine(folder, given.rows, given.columns, "growth" in given.parts)
        if "dask" in given.parts:
            on_dask(folder, given.rows, given.columns)


if __name__ == "__main__":
    main()
