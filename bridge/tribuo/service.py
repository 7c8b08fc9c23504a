"""This is the worker's side of the Tribuo backend."""

import time
from dataclasses import replace
from functools import cache

import numpy as np

from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.jvm.settings import JavaSettings
from fsparity.bridge.jvm.start import start_jvm
from fsparity.bridge.tools import on_clock
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import BackendError
from fsparity.processes.wire import Send
from fsparity.selections.selection import Selection

_VALUES_IN_A_BLOCK = 2**20
# Tribuo sums over a HashMap, which orders colliding keys by their identity hashes. With random ones, ties move.
_ONE_IDENTITY_HASH = ("-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2")


class TribuoService:
    def __init__(self, send: Send, settings: JavaSettings) -> None:
        start_jvm(settings, *_ONE_IDENTITY_HASH)

        import jpype

        self._jpype, self._send = jpype, send
        self._warm_up = cache(lambda selector: self._fit(selector, np.eye(4), np.arange(4) % 2, 2, None))

    def version(self) -> str:
        return f"Tribuo {self._jpype.JClass('org.tribuo.Tribuo').VERSION}"

    def fit(self, selector: str, states: Array, labels: Indices, count: int, time_limit: float | None) -> Selection:
        began = time.perf_counter()
        try:
            self._warm_up(selector)
            warm_up_seconds = time.perf_counter() - began
            return replace(self._fit(selector, states, labels, count, time_limit), startup_seconds=warm_up_seconds)
        except self._jpype.JException as error:
            raise BackendError(f"Tribuo failed ({error.toString()}). Report this, and use backend 'native'.") from None

    def _fit(self, selector: str, states: Array, labels: Indices, count: int, time_limit: float | None) -> Selection:
        n_features, below = states.shape[1], states.min(axis=0) - 1.0
        classes, as_java = np.unique(labels, return_inverse=True)[1].astype(np.int32), self._jpype.JArray.of
        runner = self._jpype.JClass("fsparity.TribuoRunner")(
            n_features, max(2, int((states.max(axis=0) - below).max()))
        )
        step = max(1, _VALUES_IN_A_BLOCK // n_features)
        for rows in (slice(first, first + step) for first in range(0, len(classes), step)):
            runner.append(as_java(np.ascontiguousarray(states[rows] - below, np.float64)), as_java(classes[rows]))
        with on_clock(time_limit, self._send):
            seconds = float(runner.select(selector, count))
        columns, scores = np.array(runner.columns()), np.array(runner.scores())
        if len(np.unique(columns)) < count:  # CMIM repeats a column once none is worth anything
            useful = columns[: max(1, np.count_nonzero(scores > 0))]
            columns = np.append(useful, np.setdiff1d(np.arange(n_features), useful))[:count]
        return Selection(ranking=checked_columns(columns, n_features, selector), criterion=scores, seconds=seconds)
