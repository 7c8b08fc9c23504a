"""This module times fits as a new user gets them: in one process, with nothing cached, and with no path forced."""

import os
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple
from unittest.mock import patch

import fsparity
from benchmarks.cells import Cell
from benchmarks.trial import Timing
from benchmarks.workloads import Workload

_FITS_A_CELL = 5


class Session(NamedTuple):
    timings: list[Timing]
    """Each cell has the best of its five fits here."""
    seconds: float
    compiling_seconds: float


def under_the_defaults(cells: list[tuple[Cell, Workload]]) -> Session:
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, NUMBA_CACHE_DIR=cache, FSPARITY_NATIVE_PATH=""),
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        return pool.submit(_fit_in_turn, cells).result()


def _fit_in_turn(cells: list[tuple[Cell, Workload]]) -> Session:
    """Take the smallest table first, as it has the least to set against the cost of starting on NumPy."""
    warnings.simplefilter("ignore")
    timings, total, compiling = {}, 0.0, 0.0
    for place, (cell, (X, y, categorical)) in sorted(enumerate(cells), key=lambda each: each[1][1].X.size):
        times = []
        for _ in range(_FITS_A_CELL):
            started = time.perf_counter()
            selection = fsparity.select(X, y, cell.method, categorical=categorical, **cell.params)
            times.append(time.perf_counter() - started)
            compiling += selection.startup_seconds
        timings[place], total = Timing(min(times), columns=selection.columns.tolist()), total + sum(times)
    return Session([timings[place] for place in range(len(cells))], total, compiling)
