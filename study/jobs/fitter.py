"""This module makes one timed fit, after a warm-up and within its limits."""

import gc
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace

from fsparity.api import dispatch
from fsparity.native.paths import taking
from fsparity.native.runtime.jit import numba_works
from fsparity.plumbing.errors import BackendUnavailableError, InputError, RefusedError
from fsparity.processes.limits import Limits
from fsparity.processes.wire import Send
from fsparity.selections.selection import Selection
from fsparity.study.datasets.synthetic import make_corral
from fsparity.study.jobs.selector import fit_selector
from fsparity.study.plan.backends import resolve
from fsparity.study.plan.selectors import build_selector, is_selector
from fsparity.study.records import SettingRecord
from fsparity.study.workers.machine import this_machine
from fsparity.tabular.table import Table

_JIT_SECONDS = {"weka": 0.75, "matlab": 0.75}
_WARM_UP_FITS = 2
_WARM_UP_SHAPES = {"filter": (256, 16), "wrapper": (32, 6), "embedded": (32, 6)}
_SHORT_FIT_SECONDS = 1.0
_RESTART_SECONDS = 0.1
# A backend stops itself at the time limit where it can, which keeps its process warm. The grace gives it time to.
_GRACE_SECONDS = {"native": 1.0}
_TOOL_GRACE_SECONDS = 30.0

_warm: dict[str, set[str]] = {}
"""This lists, for each backend, the settings that this process has warmed up."""


def _on_the_named_path() -> AbstractContextManager[None]:
    """Force this machine's native path whatever the table's size, so that times are comparable."""
    path = this_machine().native_path
    if path == "compiled" and not numba_works():
        raise BackendUnavailableError(
            "Numba is installed, but cannot be imported. Mend it, or set NUMBA_DISABLE_JIT=1."
        )
    return taking(path)


@dataclass(frozen=True)
class Fitter:
    setting: SettingRecord
    backend: str
    limits: Limits
    threads: int

    def timed(self, table: Table, send: Send) -> Selection:
        """Make a fit whose time counts. Its `startup_seconds` is all the time spent on warming up for it."""
        started = time.perf_counter()
        cold = self._warm_up(table, send)
        startup_seconds = time.perf_counter() - started if cold else 0.0
        selection = self.fit(table, send)
        loaded_kernel = self.backend == "native" and selection.startup_seconds > 0
        if self._restarted(selection) or (loaded_kernel and selection.seconds < _SHORT_FIT_SECONDS):
            self._warm_up(table, send)
            startup_seconds = time.perf_counter() - started
            selection = self.fit(table, send)
        return replace(selection, startup_seconds=startup_seconds + selection.startup_seconds)

    def fit(self, table: Table, send: Send) -> Selection:
        # A selector is built first, as importing it is not part of its fit.
        selector = build_selector(self.setting.method, self.setting.params) if is_selector(self.setting) else None
        with self.limits.watched(send, _GRACE_SECONDS.get(self.backend, _TOOL_GRACE_SECONDS)), _on_the_named_path():
            if selector is None:
                selection = self._run(table, self.limits.seconds)
            else:
                selection = fit_selector(selector, table, self.setting.output)
        if self.limits.seconds and selection.seconds > self.limits.seconds:
            raise self.limits.too_slow()
        return selection

    def _run(self, table: Table, time_limit: float | None) -> Selection:
        method, params = resolve(self.setting)
        fresh = replace(table)  # a copy, without anything that an earlier fit cached on it
        selection = dispatch.run(fresh, method, self.backend, params, n_jobs=self.threads, time_limit=time_limit)
        if self._restarted(selection):
            _warm.pop(self.backend, None)
        return selection

    def _restarted(self, selection: Selection) -> bool:
        """Return whether the tool had to be started for this fit, and so is cold."""
        return self.backend != "native" and selection.startup_seconds > _RESTART_SECONDS

    def _warm_up(self, table: Table, send: Send) -> bool:
        """Warm the setting up unless it is warm already, and return whether that was needed."""
        key = repr(self.setting)
        if key in _warm.get(self.backend, ()):
            return False
        if is_selector(self.setting):  # it may accept no other table, so it warms up on the real one
            self.fit(table, send)
        else:
            with suppress(RefusedError, InputError):  # the parameters may not suit so small a table
                self._exercise()
        _warm.setdefault(self.backend, set()).add(key)
        gc.collect()
        gc.freeze()  # or a collection during a fit would walk through all that has been imported
        return True

    def _exercise(self) -> None:
        X, y, _ = make_corral(*_WARM_UP_SHAPES[self.setting.family], random_state=0)
        table = Table(X, y, ("0", "1"))
        with _on_the_named_path():
            for _ in range(_WARM_UP_FITS):
                self._run(table, None)
            until = time.perf_counter() + _JIT_SECONDS.get(self.backend, 0.0)
            while time.perf_counter() < until:
                self._run(table, None)
