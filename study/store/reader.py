"""This module reads a store, whether its study is running, unfinished or done."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fsparity.migrations.stores import upgraded_facts
from fsparity.parity.results import MethodParity
from fsparity.reporting.folder import STUDY_STORE
from fsparity.study.records import FitRecord, GridMismatch, MachineRecord, SeriesRecord, StudyRecord
from fsparity.study.store import database
from fsparity.study.store.encoding import identities_from, series_from, setting_key

SeriesName = tuple[str, str, str, str]

_CURRENT_PAIRS = """
    FROM comparisons c JOIN series a ON a.id = c.series JOIN series b ON b.id = c.other_series
    WHERE a.is_current AND b.is_current
"""


def series_name(series: SeriesRecord) -> SeriesName:
    return series.experiment, series.setting.id, series.dataset.id, series.backend


class Results:
    """`Results` holds the series of the latest versions that ran, each on the grid that was last planned for it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        rows = connection.execute("SELECT id, record, fsparity_version FROM series WHERE is_current ORDER BY id")
        stored = [(number, series_from(record), version) for number, record, version in rows]
        self._numbers = {series_name(series): number for number, series, _ in stored}
        gated = {(setting_key(series.setting), version) for _, series, version in stored}
        facts = {key: json.loads(value) for key, value in connection.execute("SELECT key, value FROM study")}
        self.study = StudyRecord(
            name=facts.get("name", "study"),
            preset=facts.get("preset"),
            protocol=facts.get("protocol", "default"),
            seed=facts.get("seed", 0),
            series=tuple(series for _, series, _ in stored if series.n_features),
            machines=self._machines(),
            parity=self._parity(gated),
            parity_skipped=self._count("FROM series WHERE is_current AND parity_skipped") > 0,
            pairs_compared=self._count(_CURRENT_PAIRS),
            grid_mismatches=self._mismatches(),
            notes=(*facts.get("notes", ()), *self._notes([series for _, series, _ in stored])),
            edition=upgraded_facts(facts)["edition"],
        )

    def fits(self, series: SeriesRecord) -> list[FitRecord]:
        """Return the stored fits of the series' grid, by cell and repetition. Those that have not run are absent."""
        rows = self._connection.execute(
            "SELECT n_features, n_samples, repetition, status, seconds, selection, svm_error, machine, reason FROM fits"
            " WHERE series = ? AND repetition < ? ORDER BY n_features, n_samples, repetition",
            (self._numbers[series_name(series)], series.repetitions),
        )
        return [
            FitRecord(m, n, repetition, status, seconds, identities_from(selection), *rest)
            for m, n, repetition, status, seconds, selection, *rest in rows
            if m in series.n_features and n in series.n_samples
        ]

    def _count(self, clause: str) -> int:
        return int(self._connection.execute(f"SELECT count(*) {clause}").fetchone()[0])

    def _machines(self) -> dict[str, MachineRecord]:
        rows = self._connection.execute("SELECT id, record FROM machines ORDER BY rowid")
        return {key: MachineRecord(**json.loads(record)) for key, record in rows}

    def _parity(self, gated: set[tuple[str, str]]) -> tuple[MethodParity, ...]:
        rows = self._connection.execute("SELECT setting, fsparity_version, result FROM gates ORDER BY setting")
        return tuple(
            MethodParity.from_json(json.loads(result))
            for setting, version, result in rows
            if (setting, version) in gated
        )

    def _mismatches(self) -> tuple[GridMismatch, ...]:
        rows = self._connection.execute(
            "SELECT a.setting, a.dataset, n_features, n_samples, repetition, a.backend, b.backend, detail, file"
            f" {_CURRENT_PAIRS} AND outcome = 'mismatch'"
        )
        return tuple(
            GridMismatch(setting, dataset, m, n, repetition, (first, second), detail, file)
            for setting, dataset, m, n, repetition, first, second, detail, file in rows
        )

    def _notes(self, series: list[SeriesRecord]) -> Iterator[str]:
        if older := self._count("FROM fits WHERE series IN (SELECT id FROM series WHERE NOT is_current)"):
            yield f"The store also holds {older:,} fits of other versions of fsparity or its tools. They are not shown."
        if rounded := self._count(f"{_CURRENT_PAIRS} AND outcome = 'rounding'"):
            yield f"{rounded:,} pairs of selections differ only among scores that are tied within rounding."
        for name in dict.fromkeys(f"{one.setting.id} on {one.dataset.id}" for one in series if not one.n_features):
            yield f"{name} has no cells: on the whole table it chose nothing, or as many features as any cell holds."


@contextmanager
def open_results(folder: str | Path) -> Iterator[Results]:
    """Open a study's results as they stand now, in a `with` block. The store is only read.

    Parameters
    ----------
    folder : str or path

    Returns
    -------
    Results
        Its `study` has the `series`, and `fits(series)` lists the fits of one.
    """
    with database.reading(Path(folder)) as connection:
        try:
            results = Results(connection)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise database.damaged(Path(folder) / STUDY_STORE, "a record cannot be read") from error
        yield results
