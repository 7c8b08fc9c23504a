"""Test the native backend's limits: a million features, all of KDD Cup, threads, growth, large inputs and Ctrl-C."""

import argparse
import math
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.inputs import reading, sparse_tables
from benchmarks.printing import figure, megabytes, print_machine, print_table
from benchmarks.stopping import stopping
from benchmarks.trial import Timing, run_trial, through_select
from benchmarks.workloads import DATA, FILES, Workload, dense, generated, kdd, million
from fsparity.api.doors import LITERAL, table_through
from fsparity.catalogue import METHODS
from fsparity.files import write_table
from fsparity.study import make_corral

Rows = Iterator[list[object]]

_LIMIT = 300.0
_COMMAND = str(Path(sys.executable).with_name("fsparity"))
_TOP_100 = {"n_features_to_select": 100, "pool": None}
# The usual base is 64 MB: one that fits in the processor's cache would overstate the growth.
_GROWTH_BASES = {"svm-rfe": (128, 16), "relieff": (4096, 256)}
_COSTS: dict[str, Callable[[int, int], float]] = {
    "nm": lambda n, m: n * m,
    "n²m": lambda n, m: n * n * m,
    "nm²": lambda n, m: n * m * m,
    "nm log m": lambda n, m: n * m * math.log(m),
    "max(n,m)m²": lambda n, m: max(n, m) * m * m,
}


def _native(method: str, workload: Workload, threads: int = 1, **params: Any) -> Timing:
    fit = through_select(method, threads=threads, **params)
    wide_enough = workload._replace(X=workload.X[:96, :1024].copy(), y=workload.y[:96])
    return run_trial(fit, workload, _LIMIT, threads, wide_enough if "n_features_to_select" in params else None)


def a_million_features(_data: Path) -> Rows:
    workload = million()
    yield ["200 x 1,000,000 float32, two threads", "Seconds (target 60)", "Peak memory over input (target 3)"]
    for method in ("infogain", "chi2", "fcbf", "cfs", "relieff", "mrmr"):
        trial = _native(method, workload, 2, **(_TOP_100 if method == "mrmr" else {}))
        yield [method, figure(trial.seconds), f"{1 + (trial.peak_bytes or math.nan) / workload.X.nbytes:.2f}"]


def all_of_kdd(data: Path) -> Rows:
    yield ["494,021 x 41, one thread", "Seconds (target 10)", "Peak MB"]
    for method in (method.id for method in METHODS.values() if method.family == "filter"):
        trial = _native(method, kdd(data), **({"sample_size": 1000} if method == "relieff" else {}))
        yield [method, figure(trial.seconds), megabytes(trial.peak_bytes)]


def two_threads(_data: Path) -> Rows:
    huge, corral = million(), generated(make_corral, 65_536, 128)
    fits: list[tuple[str, Workload, dict[str, Any]]] = [
        *((method, huge, {}) for method in ("infogain", "cfs", "consistency", "fcbf", "interact", "relieff")),
        ("mrmr", huge, _TOP_100 | {"n_features_to_select": 10}),
        ("mrmr", dense(1024, 8192), {"pool": None}),
        ("relieff", corral, {}),
        ("relieff", dense(16_384, 128), {}),
        *((method, dense(512, 48), {}) for method in ("wrapper-c45", "wrapper-knn")),
        ("wrapper-nb", dense(1024, 96), {}),
        ("svm-rfe", dense(1024, 96), {}),
    ]
    yield ["Method", "Table", "One thread, s", "Two threads, s", "Gain (target 1.6)", "Identical"]
    for method, workload, params in fits:
        one, two = (_native(method, workload, threads, **params) for threads in (1, 2))
        times = figure(one.seconds), figure(two.seconds), f"{one.seconds / two.seconds:.2f}"
        yield [method, "{:,} x {:,}".format(*workload.X.shape), *times, "yes" if one.columns == two.columns else "NO"]


def tenfold_growth(_data: Path) -> Rows:
    yield ["Method", "Stated cost", "From", "Rows x 10: time, memory (allowed)", "Columns x 10: time, memory (allowed)"]
    for method in METHODS.values():
        if method.cost.stated not in _COSTS:
            continue
        n, m = _GROWTH_BASES.get(method.id, (16_384, 512))
        base, *larger = (
            _native(method.id, generated(make_corral, *shape)) for shape in ((n, m), (10 * n, m), (n, 10 * m))
        )
        cost, growth = _COSTS[method.cost.stated], []
        for trial, allowed in zip(larger, (cost(10 * n, m), cost(n, 10 * m)), strict=True):
            memory = ((trial.peak_bytes or 0) + 80 * n * m) / ((base.peak_bytes or 0) + 8 * n * m)
            growth.append(f"{figure(trial.seconds / base.seconds)}, {figure(memory)} ({figure(allowed / cost(n, m))})")
        yield [method.id, method.cost.stated, f"{n:,} x {m:,}", *growth]


def _command_seconds(*words: str) -> float:
    started = time.perf_counter()
    subprocess.run([_COMMAND, *words], check=True, capture_output=True)
    return time.perf_counter() - started


def _seconds_to_stop(file: Path, *words: str) -> float:
    with subprocess.Popen([_COMMAND, "select", str(file), *words], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        next(line for line in process.stderr if line.rstrip().endswith(("left", "so far", "%")))
        process.send_signal(signal.SIGINT)
        started = time.perf_counter()
        process.communicate()
    return time.perf_counter() - started


def command_line(data: Path) -> Rows:
    yield ["Command", "Seconds", "Target"]
    yield ["`fsparity --help`", figure(min(_command_seconds("--help") for _ in range(3))), 0.5]
    evaluation = "evaluate", str(data / FILES["colon"]), "--method", "infogain", "--folds", "10"
    yield ["Ten folds of infogain on Colon, warm", figure(min(_command_seconds(*evaluation) for _ in range(3))), 10]
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.parquet")
        write_table(table_through(LITERAL, *dense(100_000, 64)), large)
        slow = ("relieff", "svm-rfe", "wrapper-c45", "wrapper-knn", "wrapper-nb")
        times = [_seconds_to_stop(large, "--method", method, "--jobs", jobs) for method in slow for jobs in "12"]
        yield [
            "From Ctrl-C to exit on 100,000 x 64, the slowest of 5 methods on 1 and 2 threads",
            figure(max(times)),
            2,
        ]


def main() -> None:
    parts = {
        part.__name__: part
        for part in (
            a_million_features,
            all_of_kdd,
            two_threads,
            tenfold_growth,
            sparse_tables,
            reading,
            stopping,
            command_line,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument(
        "--data-dir", type=Path, default=DATA, help="holds KDD Cup's file, which is otherwise downloaded"
    )
    options = parser.parse_args()
    print_machine()
    for name in options.only or parts:
        headers, *rows = parts[name](options.data_dir)
        print_table([str(header) for header in headers], rows)


if __name__ == "__main__":
    main()
