"""These jobs fit: one runs a batch of a cell's timed fits, and the other selects on a whole real table."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from fsparity.catalogue import METHODS
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.processes.wire import Send
from fsparity.study.datasets.cells import Draw, Source, Tables
from fsparity.study.jobs.fitter import Fitter
from fsparity.study.records import SettingRecord
from fsparity.study.store.writer import Fit
from fsparity.study.workers.machine import machine_key, this_machine
from fsparity.tabular.table import Table

_COUNT = "n_features_to_select"
_MOST_ROWS_UNSAMPLED = 20_000
_SAMPLE_SIZE = 1000


class Task(NamedTuple):
    series: int
    draw: Draw


class Finished(NamedTuple):
    fit: Fit
    busy_seconds: float
    """This covers making the table, fitting and scoring. The estimate of the time left learns from it."""


@dataclass(frozen=True)
class Batch:
    """A batch runs tasks in order. Those of one draw stand together and share its table."""

    timed: ClassVar[bool] = True
    source: Source
    tasks: tuple[Task, ...]
    fitters: dict[int, Fitter]
    compared: frozenset[int]
    """The scores of these series are kept, as another backend's will be compared with them."""

    @property
    def table_keys(self) -> set[str]:
        return self.source.table_keys

    def run(self, tables: Tables, send: Send) -> Iterator[Finished]:
        drawn = None
        for task in self.tasks:
            started = time.perf_counter()
            if task.draw != drawn:
                table, identities = self.source.draw(task.draw, tables)
                drawn = task.draw
            fit = self._fit(task, table, identities, send)
            yield Finished(fit, time.perf_counter() - started - (fit.startup_seconds or 0.0))

    def _fit(self, task: Task, table: Table, identities: Indices, send: Send) -> Fit:
        selection = self.fitters[task.series].timed(table, send)
        chosen = identities[selection.columns]
        return Fit(
            *task,
            "ok",
            machine_key(this_machine()),
            seconds=selection.seconds,
            startup_seconds=selection.startup_seconds,
            transfer_seconds=selection.transfer_seconds,
            svm_error=self._svm_error(task, table, selection.columns, send),
            selection=chosen if selection.subset is None else np.sort(chosen),
            scores=_by_identity(selection.scores, identities) if task.series in self.compared else None,
            merit=selection.merit,
        )

    def _svm_error(self, task: Task, table: Table, on_all_rows: Indices, send: Send) -> float | None:
        if self.source.dataset.scoring != "svm":
            return None
        from fsparity.measures.svm_error import kept_by_ranker, svm_error

        fitter, rules = self.fitters[task.series], self.source.protocol.scoring
        n_kept = rules.kept_by_ranker or kept_by_ranker(table.n_features)

        def select(rows: Table) -> Indices:
            columns = (
                on_all_rows
                if rows is table
                else _stopping_after(min(n_kept, rows.n_features), fitter).fit(rows, send).columns
            )
            return columns[:n_kept] if fitter.setting.output == "ranking" else columns

        seed = self.source.seed_for("folds", *task.draw)
        return svm_error(table, select, seed, select_first=rules.selects_before_folds)


def _stopping_after(n_kept: int, fitter: Fitter) -> Fitter:
    """Return a fitter that ranks only the first features, if that leaves those as they are. Its fit is not timed."""
    setting = fitter.setting
    counts = METHODS[setting.method].parameters if setting.method in METHODS else ()
    if setting.output != "ranking" or not any(each.name == _COUNT and each.cuts_ranking for each in counts):
        return fitter
    return replace(fitter, setting=replace(setting, params={_COUNT: n_kept} | setting.params))


def _by_identity(scores: Floats | None, identities: Indices) -> Floats | None:
    return None if scores is None else scores[np.argsort(identities)]


@dataclass(frozen=True)
class WholeTable:
    """This job finds a setting's pseudo ground truth: the columns that it chooses on all of a real table."""

    timed: ClassVar[bool] = False
    source: Source
    fitter: Fitter
    keep: int | None
    """This many features of a ranking count as chosen."""

    @property
    def table_keys(self) -> set[str]:
        return self.source.table_keys

    def run(self, tables: Tables, send: Send) -> Iterator[tuple[int, ...]]:
        (key,) = self.table_keys
        table, setting = tables[key], self.fitter.setting
        if table.n_samples > _MOST_ROWS_UNSAMPLED and _can_sample(setting):
            setting = replace(setting, params={"sample_size": _SAMPLE_SIZE} | setting.params)
        selection = replace(self.fitter, setting=setting).fit(table, send)
        yield tuple(selection.columns[: self.keep].tolist())


def _can_sample(setting: SettingRecord) -> bool:
    return setting.method in METHODS and "sample_size" in METHODS[setting.method].defaults
