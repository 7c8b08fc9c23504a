"""This module writes a store. Only the driver writes, and it holds the folder's lock."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fsparity.parity.results import MethodParity, Verdict
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.version import __version__
from fsparity.reporting.folder import STUDY_STORE
from fsparity.study.datasets.cells import Draw
from fsparity.study.records import MachineRecord, SeriesRecord, Status
from fsparity.study.store import database
from fsparity.study.store.definitions import Definition, check_compatible
from fsparity.study.store.encoding import IDENTITY, SCORE, identities_from, scores_from, to_blob, to_json
from fsparity.study.store.ledger import Ledger, Planned
from fsparity.study.store.reader import SeriesName, series_name


@dataclass(frozen=True, slots=True)
class Fit:
    """A `Fit` is a row of the table `fits`."""

    series: int
    draw: Draw
    status: Status
    machine: str
    reason: str = ""
    seconds: float | None = None
    startup_seconds: float | None = None
    transfer_seconds: float | None = None
    svm_error: float | None = None
    selection: Indices | None = None
    scores: Floats | None = None
    merit: float | None = None


@dataclass(frozen=True)
class GateKey:
    environment: str
    setting: str
    tool_version: str
    datasets: frozenset[str]


class Store(Ledger):
    """A `Store` writes a study's results. Nothing is kept until `commit`."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        super().__init__(connection)
        self.folder = folder

    def commit(self) -> None:
        self._connection.commit()

    def begin(self, facts: Mapping[str, object], definitions: Mapping[SeriesName, Definition]) -> None:
        outdated = check_compatible(self._connection, definitions, self.folder)
        self._connection.executemany("DELETE FROM series WHERE id = ?", [(number,) for number in outdated])
        self._connection.executemany("REPLACE INTO study VALUES (?, ?)", [(k, to_json(v)) for k, v in facts.items()])

    def register(self, record: SeriesRecord, definition: Definition) -> int:
        """Register a series and return its number. Other versions of it keep their fits, but are no longer current."""
        name = series_name(record)
        self._connection.execute(
            "UPDATE series SET is_current = 0 WHERE (experiment, setting, dataset, backend) = (?, ?, ?, ?)", name
        )
        self._connection.execute(
            "INSERT INTO series (experiment, setting, dataset, backend, fsparity_version, version, is_current,"
            " definition, record) VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?) ON CONFLICT (experiment, setting, dataset,"
            " backend, fsparity_version, version) DO UPDATE SET is_current = 1, record = excluded.record",
            (*name, __version__, record.version, to_json(definition), to_json(record)),
        )
        number = self.find(name)
        assert number is not None
        return number

    def set_pseudo_truth(self, series: int, columns: tuple[int, ...], record: SeriesRecord) -> None:
        self._connection.execute(
            "UPDATE series SET pseudo_truth = ?, record = ? WHERE id = ?", (to_json(columns), to_json(record), series)
        )

    def mark_parity(self, series: Collection[int], *, skipped: bool) -> None:
        self._connection.executemany(
            "UPDATE series SET parity_skipped = ? WHERE id = ?", [(skipped, s) for s in series]
        )

    def add_machine(self, key: str, machine: MachineRecord) -> None:
        self._connection.execute("INSERT OR IGNORE INTO machines VALUES (?, ?)", (key, to_json(machine)))

    def passed_gate(self, key: GateKey) -> MethodParity | None:
        row = self._connection.execute(
            "SELECT datasets, result FROM gates WHERE (environment, setting, tool_version) = (?, ?, ?) AND passed",
            (key.environment, key.setting, key.tool_version),
        ).fetchone()
        covered = row is not None and key.datasets <= set(json.loads(row[0]))
        return MethodParity.from_json(json.loads(row[1])) if covered else None

    def forget_failed_gates(self) -> None:
        self._connection.execute("DELETE FROM gates WHERE NOT passed")

    def add_gate(self, key: GateKey, result: MethodParity) -> None:
        identity = (key.environment, key.setting, __version__, key.tool_version)
        self._connection.execute(
            "REPLACE INTO gates VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*identity, to_json(sorted(key.datasets)), result.passed, to_json(result.to_json())),
        )

    def add_fit(self, fit: Fit) -> None:
        outcome = (fit.status, fit.reason, fit.machine, fit.seconds, fit.startup_seconds, fit.transfer_seconds)
        arrays = (to_blob(fit.selection, IDENTITY), to_blob(fit.scores, SCORE))
        self._connection.execute(
            "INSERT INTO fits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (fit.series, *fit.draw, *outcome, fit.svm_error, *arrays, fit.merit),
        )

    def forget_failures(self, series: int, grid: Planned) -> None:
        self._connection.executemany(
            "DELETE FROM fits WHERE (series, n_features, n_samples) = (?, ?, ?) AND repetition < ? AND status != 'ok'",
            [(series, *cell, grid.repetitions) for cell, status, _ in self.counts(series, grid) if status != "ok"],
        )

    def other_backends(self, series: int) -> dict[int, str]:
        """Return the current series that differ from this one in their backend alone."""
        rows = self._connection.execute(
            "SELECT b.id, b.backend FROM series a JOIN series b USING (experiment, setting, dataset)"
            " WHERE a.id = ? AND b.id != a.id AND b.is_current",
            (series,),
        )
        return dict(rows.fetchall())

    def successful_fit(self, series: int, draw: Draw) -> Fit | None:
        """Return what the fit chose, without its times, or None if it has not succeeded."""
        row = self._connection.execute(
            "SELECT machine, selection, scores, merit FROM fits"
            " WHERE (series, n_features, n_samples, repetition, status) = (?, ?, ?, ?, 'ok')",
            (series, *draw),
        ).fetchone()
        if row is None:
            return None
        machine, selection, scores, merit = row
        return Fit(
            series, draw, "ok", machine, selection=identities_from(selection), scores=scores_from(scores), merit=merit
        )

    def add_comparison(self, pair: tuple[int, int], draw: Draw, verdict: Verdict, file: str | None) -> None:
        self._connection.execute(
            "INSERT INTO comparisons VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (*pair, *draw, verdict.outcome, verdict.detail, file),
        )


@contextmanager
def open_store(folder: Path, definitions: Mapping[SeriesName, Definition]) -> Iterator[Store]:
    """Open the locked folder's store. One that is newer, damaged or at odds with `definitions` is refused untouched."""
    if (folder / STUDY_STORE).exists():
        with database.reading(folder) as connection:
            check_compatible(connection, definitions, folder)
    with database.writing(folder) as connection:
        yield Store(connection, folder)
