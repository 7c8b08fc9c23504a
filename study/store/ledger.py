"""A ledger says which fits a store holds. It always asks the file, so the driver's memory stays constant."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import Protocol

from fsparity.plumbing.version import __version__
from fsparity.study.records import Status
from fsparity.study.store.reader import SeriesName

Cell = tuple[int, int]


class Planned(Protocol):
    @property
    def cells(self) -> list[Cell]: ...

    @property
    def repetitions(self) -> int: ...


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def find(self, name: SeriesName) -> int | None:
        """Return the number of the series that this version of fsparity last ran under `name`, or None."""
        row = self._connection.execute(
            "SELECT id FROM series WHERE (experiment, setting, dataset, backend, fsparity_version) = (?, ?, ?, ?, ?)"
            " AND is_current",
            (*name, __version__),
        ).fetchone()
        return None if row is None else int(row[0])

    def counts(self, series: int, grid: Planned) -> Iterator[tuple[Cell, Status, int]]:
        cells = set(grid.cells)
        rows = self._connection.execute(
            "SELECT n_features, n_samples, status, count(*) FROM fits WHERE series = ? AND repetition < ?"
            " GROUP BY 1, 2, 3",
            (series, grid.repetitions),
        )
        return (((m, n), status, count) for m, n, status, count in rows.fetchall() if (m, n) in cells)

    def missing(self, series: int, grid: Planned, *, failed_too: bool = False) -> Counter[Cell]:
        """Return how many fits each cell lacks."""
        lacking = Counter(dict.fromkeys(grid.cells, grid.repetitions))
        for cell, status, count in self.counts(series, grid):
            if status == "ok" or not failed_too:
                lacking[cell] -= count
        return +lacking

    def repetitions(self, series: int, cell: Cell) -> set[int]:
        rows = self._connection.execute(
            "SELECT repetition FROM fits WHERE (series, n_features, n_samples) = (?, ?, ?)", (series, *cell)
        )
        return {repetition for (repetition,) in rows}

    def pseudo_truth(self, series: int) -> tuple[int, ...] | None:
        (text,) = self._connection.execute("SELECT pseudo_truth FROM series WHERE id = ?", (series,)).fetchone()
        return None if text is None else tuple(json.loads(text))
