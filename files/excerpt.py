"""A writer is given an excerpt: some columns of a table, with each cell as the user wrote it and as a method saw it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from fsparity.files.contents import distinct_names
from fsparity.plumbing.arrays import Array, Floats, Mask
from fsparity.source.model import Levels, Source, TypedCell
from fsparity.source.numerals import looks_numeric
from fsparity.source.times import EPOCH, MILLISECOND, Time, milliseconds, read_time
from fsparity.tabular.table import Table

_DAY = 86_400_000

Cell = tuple[Any, float]
"""A `Cell` pairs the user's own cell, as `Cells.rows` gives it, with its number or code in the table."""


class Heading(NamedTuple):
    name: str
    levels: Levels = ()
    is_time: bool = False
    has_clock: bool = False
    """This is true if any time in the column is not at midnight."""
    date_pattern: str | None = None
    """This is the column's date pattern, if it came from an ARFF file."""
    holds_numbers: bool = False
    """This is true if the levels are classes that were written as numbers, and that nobody declared nominal."""

    def made_from(self, number: float) -> Any:
        """Return the cell that stands for a number of the table, where the user's own is not at hand."""
        if number != number:
            return None
        if self.levels:
            return TypedCell(level := self.levels[int(number)], level)
        return EPOCH + number * MILLISECOND if self.is_time else number

    def time_of(self, cell: Any, number: float) -> Time:
        """Return a cell of a column of times as a time. Of two readings, the table's number tells the right one."""
        value = cell.value if isinstance(cell, TypedCell) else cell
        if isinstance(value, str):
            readings = (read_time(value, day_first) for day_first in (True, False))
            value = next((one for one in readings if one is not None and milliseconds(one) == number), None)
        if not isinstance(value, Time):
            value = EPOCH + number * MILLISECOND
        if isinstance(value, datetime) and value.tzinfo is None and not self.has_clock:
            return value.date()
        is_bare_date = isinstance(value, date) and not isinstance(value, datetime)
        return datetime.combine(value, time()) if is_bare_date and self.has_clock else value


@dataclass(frozen=True)
class Excerpt:
    headings: list[Heading]
    values: Any
    """The values are rows by columns, in an array or in a SciPy matrix in row form."""
    sparse_rows: Mask
    """ARFF writes these rows in sparse form."""
    weights: Floats | None = None
    own_rows: Callable[[], Iterator[Sequence[Any]]] | None = None
    arrow: Callable[[], Any] | None = None
    """This function returns the columns as an Arrow table. It is None unless they came from Parquet."""

    @property
    def names(self) -> list[str]:
        return [heading.name for heading in self.headings]

    def rows(self) -> Iterator[list[Cell]]:
        if not isinstance(self.values, np.ndarray):
            zeros = [(heading.made_from(0.0), 0.0) for heading in self.headings]
            return ([stored.get(at, zero) for at, zero in enumerate(zeros)] for stored in self.stored_rows())
        numbers = map(np.ndarray.tolist, self.values)
        if self.own_rows is None:
            return (list(zip(map(Heading.made_from, self.headings, row), row, strict=True)) for row in numbers)
        return (list(zip(own, row, strict=True)) for own, row in zip(self.own_rows(), numbers, strict=True))

    def blocks(self, n_rows: int) -> Iterator[tuple[Sequence[Sequence[Any]] | None, Array]]:
        """Yield `n_rows` rows at a time, as the user's own cells column by column (or None) and as numbers."""
        own_rows = None if self.own_rows is None else self.own_rows()
        for start in range(0, self.values.shape[0], n_rows):
            numbers = self.values[start : start + n_rows]
            own = None if own_rows is None else list(zip(*islice(own_rows, n_rows), strict=True))
            yield own, numbers if isinstance(numbers, np.ndarray) else numbers.toarray()

    def stored_rows(self) -> Iterator[dict[int, Cell]]:
        """Yield each row's cells by column, keeping only those that are not 0, and the last cell in any case."""
        last = len(self.headings) - 1
        if isinstance(self.values, np.ndarray):
            yield from ({at: cell for at, cell in enumerate(row) if cell[1] or at == last} for row in self.rows())
            return
        for start, stop in zip(self.values.indptr[:-1], self.values.indptr[1:], strict=True):
            stored = zip(self.values.indices[start:stop].tolist(), self.values.data[start:stop].tolist(), strict=True)
            numbers = {at: number for at, number in stored if number}
            numbers.setdefault(last, 0.0)
            yield {at: (self.headings[at].made_from(number), number) for at, number in numbers.items()}


def excerpt_of(table: Table, with_target: bool = True) -> Excerpt:
    """Take every row of data, labelled or not, with the target last."""
    table = table.with_unlabelled or table
    source: Source | None = table.origin and table.origin.source
    is_data = table.origin.is_data if table.origin else np.ones(table.n_samples, bool)
    values = _side_by_side(table.values, table.target_values) if with_target else table.values
    values = values[is_data] if isinstance(values, np.ndarray) else values.tocsr()[is_data].sorted_indices()
    sparse_rows = table.arff.sparse_rows if table.arff else np.full(table.n_samples, table.is_sparse)
    sparse_rows = (np.zeros(table.n_samples, bool) if sparse_rows is None else sparse_rows)[is_data]
    weights = None if table.weights is None else table.weights[is_data]
    if table.origin is None or source is None or source.cells is None:
        return Excerpt(_headings(table, values, with_target, {}), values, sparse_rows, weights)
    cells, wanted = source.cells, [source.positions[at] for at in (*table.origin.columns, *[-1] * with_target)]
    columns = [column for column in wanted if column is not None]  # only the target can be lacking
    patterns = {at: cells.date_patterns[column] for at, column in enumerate(columns) if column in cells.date_patterns}

    headings = _headings(table, values, with_target, patterns)

    def own_rows() -> Iterator[Sequence[Any]]:
        rows = compress(cells.rows(columns), is_data.tolist())
        if columns == wanted:
            return rows
        labels = map(headings[-1].made_from, table.target_values[is_data].tolist())
        return ([*row, label] for row, label in zip(rows, labels, strict=True))

    arrow = cells.arrow if columns == wanted else None
    in_arrow = None if arrow is None else lambda: arrow(columns).filter(is_data)
    return Excerpt(headings, values, sparse_rows, weights, own_rows, in_arrow)


def _side_by_side(features: Any, target: Array) -> Any:
    if isinstance(features, np.ndarray):
        return np.column_stack((features, target))
    from scipy import sparse

    joined = sparse.hstack([features, sparse.csc_array(target[:, None])], "csr")
    joined.sum_duplicates()
    return joined


def _headings(table: Table, values: Any, with_target: bool, patterns: dict[int, str]) -> list[Heading]:
    last, is_undeclared = table.n_features, table.origin and table.origin.source.target.kind in ("text", "numbers")
    levels, dates = {**table.levels, last: table.classes}, set(table.dates)
    if not table.classes and (last in patterns or (table.arff and table.arff.target_kind == "date")):
        dates.add(last)
    return [
        Heading(
            name,
            levels.get(at, ()),
            at in dates,
            at in dates and bool((Table(values, np.empty(0), ()).column_block(at, at + 1) % _DAY > 0).any()),
            patterns.get(at),
            at == last and bool(is_undeclared) and all(map(looks_numeric, table.classes)),
        )
        for at, name in enumerate(distinct_names([*table.features, *[table.target] * with_target]))
    ]
