"""Threads, memory orders, time limits and progress."""

import time

import numpy as np
import pytest
from literal import select

from fsparity import TimeLimitError
from fsparity.catalogue import METHODS
from fsparity.native.runtime import blocks
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing import progress

FILTERS = [method.id for method in METHODS.values() if method.family == "filter"]


@pytest.fixture(scope="module")
def large():
    """Enough columns for several pieces of work."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=120)
    X = rng.normal(size=(120, 40_000)).astype(np.float32)
    X[:, ::500] += y[:, None]
    return X, y


@pytest.mark.parametrize("method", FILTERS)
def test_threads_type_and_memory_order_change_nothing(method, large, compiled_path):
    X, y = large
    params = {"n_features_to_select": 5} if method in ("mrmr", "mrmr-f", "jmi", "cmim", "feast") else {}
    params |= {"pool": None} if method == "mrmr" else {}
    one, two = select(X, y, method, **params), select(np.asfortranarray(X, float), y, method, n_jobs=2, **params)
    assert one.columns.tolist() == two.columns.tolist()
    assert np.array_equal(one.scores, two.scores)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_time_limit_stops_a_fit(n_jobs, large, each_path):
    with pytest.raises(TimeLimitError, match="Raise the limit"):
        select(*large, "mrmr", pool=None, time_limit=0.05, n_jobs=n_jobs)


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("method", FILTERS)
def test_a_listener_hears_progress_and_can_interrupt(method, n_jobs, large, each_path, monkeypatch):
    monkeypatch.setattr(blocks, "_CELLS_PER_PIECE", 1 << 17)  # the first word comes after one piece

    class Interrupter:
        def advance(self, stage, done, total):
            raise KeyboardInterrupt

        def note(self, message):
            pass

    with progress.listening(Interrupter()), pytest.raises(KeyboardInterrupt):
        select(*large, method, n_jobs=n_jobs)


def test_a_long_trial_is_halted_from_outside():
    halt = np.zeros(1, bool)

    def trial():
        while not halt[0]:
            time.sleep(0.001)

    with pytest.raises(TimeLimitError), Workers(time_limit=0.01) as workers:
        workers.watch(trial, halt)
    assert halt[0]


@pytest.mark.parametrize("method", ["cfs", "correlation"])
def test_id_columns_with_gaps_obey_the_time_limit(method, each_path):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.permutation(100_000), rng.permutation(100_000)]).astype(float)
    X[rng.random(X.shape) < 0.2] = np.nan
    with pytest.raises(TimeLimitError):
        select(X, np.arange(100_000) % 2, method, categorical="all", time_limit=0.3)


def test_a_failure_on_any_thread_reaches_the_caller_and_ends_the_work():
    started = []

    def work(piece):
        started.append(piece)
        time.sleep(0.002)
        return 1 // (piece - 3)

    with Workers(3) as workers:
        assert workers.map(abs, range(-50, 0)) == list(range(50, 0, -1))
        with pytest.raises(ZeroDivisionError):
            workers.map(work, range(1000))
    assert len(started) < 1000
