"""Small tables, and ways to watch the bridge's processes."""

import time
from pathlib import Path

import numpy as np
import psutil

from fsparity.api import dispatch
from fsparity.catalogue import find_method
from fsparity.fitting.admission import admitted
from fsparity.plumbing import progress
from fsparity.processes.family import descendants, is_alive
from fsparity.tabular.table import Table

SUPPORT = Path(__file__).parent
QUICK_METHOD = {"weka": "infogain", "octave": "fsp"}


def make_table(X, y, nominal=(), n_classes=None):
    """Nominal columns and labels are recoded in ascending order."""
    values, levels = np.array(X, np.float64), {}
    for column in nominal:
        known = ~np.isnan(values[:, column])
        found, values[known, column] = np.unique(values[known, column], return_inverse=True)
        levels[column] = tuple(map(str, found))
    classes, labels = np.unique(y, return_inverse=True)
    return Table(values, labels, tuple(map(str, range(n_classes or len(classes)))), levels)


def planted(column, n_rows=32):
    """Four binary columns, of which this one is the class."""
    X = (np.arange(n_rows)[:, None] >> np.arange(4)) & 1
    return make_table(X, X[:, column], nominal=range(4))


def noise(n_rows, n_columns):
    random = np.random.default_rng(0)
    return make_table(random.random((n_rows, n_columns)), random.integers(0, 2, n_rows))


def fit(table, method_id, on=None, time_limit=None, **params):
    method = find_method(method_id)
    table, params = admitted(table, method, method.resolve(params), may_stay_sparse=False)
    return dispatch.implementation(method, on or method.original, {}).fit(table, method, params, 1, time_limit)


def merits(table, method_id, subsets, **params):
    method = find_method(method_id)
    return dispatch.merits(
        table, method, "weka", method.resolve(params), [np.array(subset, np.int64) for subset in subsets]
    )


def find_planted(tool, column):
    return int(fit(planted(column), QUICK_METHOD[tool]).ranking[0])


def endless_fit(tool, time_limit=None):
    """A fit that would take many minutes."""
    if tool == "weka":
        return fit(noise(4000, 40), "wrapper-knn", time_limit=time_limit, direction="backward")
    return fit(noise(200, 2), "fsp", time_limit=time_limit, max_epochs=10**9)


def worker_processes(parent=None):
    """The workers below this process or the given one, each followed by its own descendants."""
    workers = [child for child in psutil.Process(parent).children() if is_alive(child) and _is_worker(child)]
    return [process for worker in workers for process in (worker, *descendants(worker))]


def _is_worker(process):
    return "fsparity.processes.serve" in process.cmdline()


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class Listener:
    """Keeps notes, and calls `action` at each sign of life from a running fit."""

    def __init__(self, action=lambda: None):
        self.action = action
        self.notes = []

    def advance(self, stage, done, total):
        if stage.startswith("Running"):
            self.action()

    def note(self, message):
        self.notes.append(message)


def during_the_fit(action):
    return progress.listening(Listener(action))
