"""This module runs the timed part of a study. It keeps the workers busy, and stores each fit as it arrives."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from fsparity.plumbing import progress
from fsparity.processes.limits import Limits
from fsparity.study.engine.costs import Forecast
from fsparity.study.engine.order import pending_batches
from fsparity.study.engine.pairs import Pairs
from fsparity.study.jobs.fits import Batch, Finished, Task
from fsparity.study.jobs.fitter import Fitter
from fsparity.study.plan.planner import Plan, Series
from fsparity.study.store.ledger import Cell
from fsparity.study.store.writer import Fit, Store
from fsparity.study.workers.messages import Ended, Stranger
from fsparity.study.workers.pool import Pool

_PROGRESS_SECONDS = 0.2


def make_fitter(plan: Plan, series: Series, backend: str) -> Fitter:
    options = plan.options
    return Fitter(series.setting, backend, Limits(options.time_limit, options.memory_limit), options.threads)


class TimedFits:
    def __init__(self, plan: Plan, series: Mapping[int, Series], store: Store, pool: Pool) -> None:
        self.stored = 0
        self._series = series
        self._store = store
        self._pool = pool
        self._fitters = {number: make_fitter(plan, one, one.backend) for number, one in series.items()}
        self._pairs = Pairs(store, series, plan.tables)
        self._forecast = Forecast()
        self._timed_out: dict[int, set[Cell]] = {}
        for number, one in series.items():
            self._forecast.add(one, store.missing(number, one))
            self._timed_out[number] = {cell for cell, status, _ in store.counts(number, one) if status == "timeout"}
        self._fresh = pending_batches(series, store, self._forecast)
        self._returned: deque[list[Task]] = deque()
        self._crashed_once: set[Task] = set()
        self._strangers = False

    def run(self, admit_newcomers: Callable[[], None]) -> None:
        started = reported = time.monotonic()
        progress.advance("Fitting", 0.0, 1.0)
        while self._fill():
            self._pool.deliver()
            self._store.commit()
            if self._strangers:
                self._strangers = False
                admit_newcomers()
            if (now := time.monotonic()) > reported + _PROGRESS_SECONDS:
                reported, left = now, self._forecast.seconds_left / self._pool.capacity
                progress.advance("Fitting", (now - started) / (now - started + left), 1.0)
        self._store.commit()

    def _fill(self) -> bool:
        """Give every free slot a batch. Return False once nothing is running or left."""
        while self._pool.running < self._pool.capacity:
            tasks = self._returned.popleft() if self._returned else next(self._fresh, None)
            if tasks is None:
                break
            if pending := dict.fromkeys(task for task in tasks if not self._skip(task)):
                self._pool.submit(self._batch(tuple(pending)), partial(self._receive, pending))
        return self._pool.running > 0

    def _batch(self, tasks: tuple[Task, ...]) -> Batch:
        fitters = {task.series: self._fitters[task.series] for task in tasks}
        compared = frozenset(filter(self._pairs.is_paired, fitters))
        return Batch(self._series[tasks[0].series].source, tasks, fitters, compared)

    def _skip(self, task: Task) -> bool:
        """Mark the task as skipped if a smaller cell of its series timed out."""
        m, n, _ = task.draw
        smaller = [cell for cell in self._timed_out[task.series] if cell[0] <= m and cell[1] <= n and cell != (m, n)]
        if smaller:
            reason = "A smaller cell, {} features by {} rows, timed out.".format(*min(smaller))
            self._keep(Fit(*task, "skipped", "", reason), None)
        return bool(smaller)

    def _receive(self, pending: dict[Task, None], message: object) -> None:
        match message:
            case Finished(fit, seconds) if (task := Task(fit.series, fit.draw)) in pending:
                del pending[task]
                self._keep(fit, seconds)
            case Stranger():
                self._strangers = True
            case Ended() if pending:
                if message.status != "ok":
                    self._blame(pending, message)
                self._returned.append(list(pending))

    def _blame(self, pending: dict[Task, None], ended: Ended) -> None:
        """Blame the first task without a result, as a batch runs in order. A task that crashed gets one more try."""
        task = next(iter(pending))
        if ended.status == "crashed" and task not in self._crashed_once:  # it may have been killed from outside
            self._crashed_once.add(task)
            return
        del pending[task]
        self._keep(Fit(*task, ended.status, ended.machine, ended.reason), None)
        if ended.status == "timeout":
            self._timed_out[task.series].add(task.draw[:2])

    def _keep(self, fit: Fit, seconds: float | None) -> None:
        self._store.add_fit(fit)
        self._pairs.compare(fit)
        self._forecast.settle(self._series[fit.series], fit.draw[:2], seconds)
        self._crashed_once.discard(Task(fit.series, fit.draw))
        self.stored += 1
