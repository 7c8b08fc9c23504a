"""This benchmark times how soon a native fit obeys its time limit, on tables that are hard to interrupt.

Ctrl-C acts at the same places as the limit.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.printing import figure
from benchmarks.workloads import dense
from fsparity import Table, TimeLimitError, select
from fsparity.catalogue import METHODS
from fsparity.native.runtime.jit import compiler_clock

_LIMIT = 1.0


def _ids(missing: float) -> Table:
    X, y, _ = dense(100_000, 3)
    rng = np.random.default_rng(0)
    X[:, 0], X[:, 1] = rng.permutation(len(y)), rng.permutation(len(y))
    X[rng.random(X.shape) < missing] = X[0, 0] = np.nan
    return Table(X, y, ("0", "1"), dict.fromkeys((0, 1), tuple(map(str, range(len(y))))))


def _many_classes() -> Table:
    y = np.arange(100_000) % 600
    return Table(dense(len(y), 4).X + 0.7 * y[:, None], y, tuple(map(str, range(600))))


def _seconds_late(table: Table, method: str) -> float:
    compiled, started = compiler_clock.seconds, time.perf_counter()
    with suppress(TimeLimitError):
        select(table, method=method, time_limit=_LIMIT, use="all")
    return max(0.0, time.perf_counter() - started - (compiler_clock.seconds - compiled) - _LIMIT)


def stopping(_data: Path) -> Iterator[list[object]]:
    yield ["Table", "The method that stops last", "Seconds past its limit (target 2)"]
    for title, table in {
        "100,000 x 3, two id columns, one gap": _ids(0),
        "The same with 10% missing": _ids(0.1),
        "100,000 x 4, 600 classes": _many_classes(),
        "1,000,000 x 6": Table(*dense(1_000_000, 6)[:2], ("0", "1")),
    }.items():
        late = {method: _seconds_late(table, method) for method in METHODS}
        last = max(late, key=late.__getitem__)
        yield [title, last, figure(late[last])]
