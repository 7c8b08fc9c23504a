"""Selectors that misbehave on tables of at least `rows` by `columns`. Plain classes, so that they import at once."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

_HOARD = "import time; hoard = b'x' * 400_000_000; time.sleep(60)"


class Odd:
    def __init__(self, does="nothing", rows=0, columns=0, while_exists=None):
        self.does, self.rows, self.columns, self.while_exists = does, rows, columns, while_exists

    def fit(self, X, y):
        self.scores_ = np.abs(X.T @ (y - y.mean()))
        armed = self.while_exists is None or Path(self.while_exists).exists()
        if armed and X.shape[0] >= self.rows and X.shape[1] >= self.columns:
            ACTS[self.does]()
        return self

    def get_support(self):
        return self.scores_ == self.scores_.max()


def _check_one_thread():
    from threadpoolctl import threadpool_info

    assert {library["num_threads"] for library in threadpool_info()} == {1}


def _take_turns():
    """Fails if more fits than cores are under way."""
    folder = Path(os.environ["ODD_TURNS"])
    (mine := folder / str(os.getpid())).touch()
    time.sleep(0.2)
    at_once = len(list(folder.iterdir()))
    mine.unlink()
    assert at_once <= len(os.sched_getaffinity(0))


ACTS = {
    "nothing": lambda: None,
    "dawdle": lambda: time.sleep(0.02),
    "sleep": lambda: time.sleep(600),
    "hold-the-interpreter": lambda: re.match(r"(a+)+$", "a" * 60 + "b"),
    "hoard": lambda: exec(_HOARD),
    "hoard-in-a-child": lambda: subprocess.run([sys.executable, "-c", _HOARD]),
    "die": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "raise": lambda: 1 / 0,
    "check-one-thread": _check_one_thread,
    "take-turns": _take_turns,
}
