"""This module draws the table of one repetition in one cell. The seed fixes it for every worker and method."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fsparity.plumbing.arrays import Indices
from fsparity.plumbing.errors import InputError
from fsparity.study.datasets.generators import PROBLEMS
from fsparity.study.protocols.model import Protocol
from fsparity.study.records import DatasetRecord
from fsparity.tabular.table import Table

Tables = Mapping[str, Table]


class Draw(NamedTuple):
    n_features: int
    n_samples: int
    repetition: int


@dataclass(frozen=True)
class Source:
    """A source holds all that decides a data set's tables, except the values of a real table."""

    dataset: DatasetRecord
    seed: int
    protocol: Protocol
    table: str | None = None
    """This is the key of the real table, or None for a generator."""
    kept: tuple[int, ...] = ()
    """Every cell holds these columns of the real table. They take the first identities."""
    only_class: int | None = None
    """If this is given, the labels say only whether a row is of this class."""

    @property
    def table_keys(self) -> set[str]:
        return set() if self.table is None else {self.table}

    def seed_for(self, *purpose: object) -> int:
        words = json.dumps([self.seed, self.dataset.source, self.dataset.options, *purpose], sort_keys=True)
        return int.from_bytes(hashlib.sha256(words.encode()).digest()[:8])

    def column_order(self, table: Table) -> Indices:
        """Return the real table's column for each identity."""
        order = np.arange(table.n_features)
        if not self.protocol.drawing.in_file_order:
            order = _permutation(self.seed_for("columns"), table.n_features)
        return np.concatenate([np.array(self.kept, np.int64), order[~np.isin(order, self.kept)]])

    def draw(self, draw: Draw, tables: Tables) -> tuple[Table, Indices]:
        """Return the table as the methods get it, and the identity of each of its columns."""
        rng = np.random.default_rng(self.seed_for(*draw))
        shuffled = rng.permutation(draw.n_features)
        identities = shuffled if self.protocol.drawing.shuffles_columns else np.arange(draw.n_features)
        if self.table is None:
            return self._generate(rng, draw.n_samples, identities), identities
        whole = tables[self.table]
        rows = (_stratified_rows if self.protocol.drawing.stratified else _any_rows)(whole, draw.n_samples, rng)
        # One order for all repetitions: files are often sorted by class, and the same rows should be the same table.
        rows = rows[np.argsort(_permutation(self.seed_for("rows"), whole.n_samples)[rows])]
        return _part(whole, rows, self.column_order(whole)[identities]), identities

    def _generate(self, rng: np.random.Generator, n_samples: int, identities: Indices) -> Table:
        if self.dataset.source not in PROBLEMS:
            return self._generate_own(int(rng.integers(2**31)), n_samples, identities)
        problem = PROBLEMS[self.dataset.source]
        options = {**self.dataset.options, **self.protocol.drawing.generator_options.get(self.dataset.source, {})}
        values, labels = problem.draw(rng, n_samples, len(identities), **options)
        values = values.take(identities, axis=1).astype(np.float64, copy=False)
        if self.only_class is not None:
            return Table(values, (labels == self.only_class).astype(np.int64), ("other", str(self.only_class)))
        return Table(values, labels.astype(np.int64), tuple(map(str, problem.classes)))

    def _generate_own(self, seed: int, n_samples: int, identities: Indices) -> Table:
        from fsparity.study.datasets.own import generate

        options = self.dataset.options
        table, relevant = generate(self.dataset.source, options["params"], n_samples, len(identities), seed)
        if relevant != options["returned"]:
            raise InputError(
                f"{self.dataset.source} moves its relevant columns. Keep them in one place; studies shuffle."
            )
        return _part(table, np.arange(n_samples), identities)


@lru_cache(maxsize=4)
def _permutation(seed: int, size: int) -> Indices:
    return np.random.default_rng(seed).permutation(size)


@lru_cache(maxsize=2)
def _rows_by_class(table: Table) -> list[Indices]:
    return [np.flatnonzero(table.labels == label) for label in range(table.n_classes)]


def _any_rows(table: Table, n_samples: int, rng: np.random.Generator) -> Indices:
    return rng.choice(table.n_samples, n_samples, replace=False)


def _stratified_rows(table: Table, n_samples: int, rng: np.random.Generator) -> Indices:
    """Draw rows without replacement. Each class gets its share, and the largest remainders get the rows left over."""
    classes = _rows_by_class(table)
    shares, remainders = np.divmod(np.array([len(rows) for rows in classes]) * n_samples, table.n_samples)
    shares[np.argsort(-remainders, kind="stable")[: n_samples - shares.sum()]] += 1
    return np.concatenate([rng.choice(rows, share, replace=False) for rows, share in zip(classes, shares, strict=True)])


def _part(table: Table, rows: Indices, columns: Indices) -> Table:
    """Take rows and columns in one step, as taking either alone could copy nearly the whole table."""
    levels = {new: table.levels[old] for new, old in enumerate(columns.tolist()) if old in table.levels}
    return replace(
        table, values=table.values[np.ix_(rows, columns)], labels=table.labels[rows], levels=levels, names=None
    )


def table_digest(table: Table) -> str:
    """Return a digest that changes whenever anything that a method could see changes."""
    digest = hashlib.sha256(repr((table.values.shape, table.classes, sorted(table.levels.items()))).encode())
    digest.update(np.ascontiguousarray(table.values).data)
    digest.update(np.ascontiguousarray(table.labels).data)
    return digest.hexdigest()[:32]
