"""Small studies, drivers that can be killed, and a look at what they leave."""

import json
import os
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psutil

from fsparity.study import open_results, run_study

TINY = {
    "methods": ["infogain", "cfs"],
    "datasets": ["corral"],
    "n_features": [8, 16],
    "n_samples": [32, 64],
    "repetitions": 3,
}
BARE = {"skip_parity": True, "report": False}

_DRIVER = "import json, sys; from fsparity.study import run_study; run_study(**json.loads(sys.argv[1]))"


def odd(does="nothing", **params):
    return {"id": does, "method": "odd_selectors.Odd", "params": {"does": does, **params}}


def run(folder, study=TINY, **options):
    """Without the gate or the report, on one worker, unless the options say otherwise."""
    return run_study(study, folder, **BARE | ({} if "scheduler" in options else {"jobs": 1}) | options)


def query(folder, sql, *values):
    with closing(sqlite3.connect(Path(folder) / "results.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def stored_fits(folder):
    if not (Path(folder) / "results.sqlite").exists():
        return 0
    with closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=ro", uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM fits").fetchone()[0]


def all_fits(folder):
    with open_results(folder) as results:
        return {
            (series.setting.id, series.backend, series.dataset.id, fit.n_features, fit.n_samples, fit.repetition): fit
            for series in results.study.series
            for fit in results.fits(series)
        }


def outcomes(folder):
    """All that does not depend on the clock."""
    return {
        key: (fit.status, None if fit.selection is None else fit.selection.tolist(), fit.svm_error)
        for key, fit in all_fits(folder).items()
    }


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


class Family:
    """Processes that a test starts, and all that they start, told by a mark in their environment."""

    def __init__(self, **variables):
        self._mark = uuid.uuid4().hex
        path = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")]).rstrip(os.pathsep)
        self._environment = os.environ | {"PYTHONPATH": path, "FSPARITY_TEST_FAMILY": self._mark} | variables

    def add_to_path(self, folder):
        self._environment["PYTHONPATH"] += f"{os.pathsep}{folder}"

    def start(self, *arguments):
        return psutil.Popen([sys.executable, *arguments], env=self._environment, stdout=subprocess.DEVNULL)

    def drive(self, folder, study=TINY, **options):
        return self.start("-c", _DRIVER, json.dumps({"study": study, "out": str(folder)} | BARE | options))

    def members(self, running=""):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("FSPARITY_TEST_FAMILY") == self._mark
                if ours and running in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.members():
            with suppress(psutil.Error):
                process.kill()


def plant_wrong_ranking(folder, monkeypatch, from_rows=0):
    """Make native infogain swap its two best features, in every process started from here on."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(f"""
import sys
if "fsparity.study.workers.serving:JobService" in sys.orig_argv:
    from fsparity.native.implementation import Native
    honest = Native.fit
    def fit(self, table, method, *rest):
        selection = honest(self, table, method, *rest)
        if method.id == "infogain" and table.n_samples >= {from_rows}:
            selection.ranking[:2] = selection.ranking[1::-1].copy()
        return selection
    Native.fit = fit
""")
    monkeypatch.syspath_prepend(folder)
