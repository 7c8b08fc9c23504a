"""A writer is given an excerpt: some columns of a table, with each cell as the user wrote it and as a method saw it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, compress, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.by_rows import MatrixByRows, side_by_side
from fsparity.blocks.matrix import dense, stored_in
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
    blocks: Iterable[Any]
    """The values come in blocks of rows, which can be gone through many times. A table in memory is one block."""
    is_sparse: bool
    """If this is true, the blocks are SciPy matrices in row form, and otherwise they are arrays."""
    sparse_rows: Mask
    """ARFF writes these rows in sparse form."""
    weights: Floats | None = None
    own_rows: Callable[[], Iterator[Sequence[Any]]] | None = None
    arrow: Callable[[], Iterator[Any]] | None = None
    """This function yields the rows as Arrow tables. It is None unless they came from Parquet."""
    has_target: bool = True
    """If this is true, the last column is the target."""

    @property
    def names(self) -> list[str]:
        return [heading.name for heading in self.headings]

    def rows(self) -> Iterator[list[Cell]]:
        if self.is_sparse:
            zeros = [(heading.made_from(0.0), 0.0) for heading in self.headings]
            return ([stored.get(at, zero) for at, zero in enumerate(zeros)] for stored in self.stored_rows())
        numbers = map(np.ndarray.tolist, chain.from_iterable(self.blocks))
        if self.own_rows is None:
            return (list(zip(map(Heading.made_from, self.headings, row), row, strict=True)) for row in numbers)
        return (list(zip(own, row, strict=True)) for own, row in zip(self.own_rows(), numbers, strict=True))

    def in_parts(self, n_rows: int) -> Iterator[Iterator[tuple[Sequence[Sequence[Any]] | None, Array]]]:
        """Yield each block in parts of `n_rows` rows: the user's own cells column by column (or None), and numbers."""
        own_rows = None if self.own_rows is None else self.own_rows()

        def part(numbers: Any) -> tuple[Sequence[Sequence[Any]] | None, Array]:
            own = None if own_rows is None else list(zip(*islice(own_rows, numbers.shape[0]), strict=True))
            return own, dense(numbers)

        for block in self.blocks:
            yield map(part, [block[start : start + n_rows] for start in range(0, block.shape[0], n_rows)])

    def stored_rows(self) -> Iterator[dict[int, Cell]]:
        """Yield each row's cells by column, keeping only those that are not 0, and the last cell in any case."""
        last = len(self.headings) - 1
        if not self.is_sparse:
            yield from ({at: cell for at, cell in enumerate(row) if cell[1] or at == last} for row in self.rows())
            return
        for block in self.blocks:
            for start, stop in pairwise(block.indptr):
                stored = zip(block.indices[start:stop].tolist(), block.data[start:stop].tolist(), strict=True)
                numbers = {at: number for at, number in stored if number}
                numbers.setdefault(last, 0.0)
                yield {at: (self.headings[at].made_from(number), number) for at, number in numbers.items()}


def excerpt_of(table: Table, with_target: bool = True) -> Excerpt:
    """Take every row of data, labelled or not, with the target last."""
    table = table.with_unlabelled or table
    source: Source | None = table.origin and table.origin.source
    is_data = table.origin.is_data if table.origin else np.ones(table.n_samples, bool)
    is_sparse = stored_in(table.values) is not None
    values: Any = table.values if is_data.all() else table.values[is_data]
    target = [table.target_values[is_data, None]] * with_target
    blocks = [side_by_side([values, *target], is_sparse)] if table.blocked is None else MatrixByRows(values, target)
    sparse_rows = table.arff.sparse_rows if table.arff else np.full(table.n_samples, is_sparse)
    sparse_rows = (np.zeros(table.n_samples, bool) if sparse_rows is None else sparse_rows)[is_data]
    weights = None if table.weights is None else table.weights[is_data]
    if table.origin is None or source is None or source.cells is None:
        headings = _headings(table, is_data, with_target, {})
        return Excerpt(headings, blocks, is_sparse, sparse_rows, weights, has_target=with_target)
    cells, wanted = source.cells, [source.positions[at] for at in (*table.origin.columns, *[-1] * with_target)]
    columns = [column for column in wanted if column is not None]  # only the target can be lacking
    patterns = {at: cells.date_patterns[column] for at, column in enumerate(columns) if column in cells.date_patterns}

    headings = _headings(table, is_data, with_target, patterns)

    def own_rows() -> Iterator[Sequence[Any]]:
        rows = compress(cells.rows(columns), is_data)
        if columns == wanted:
            return rows
        labels = map(headings[-1].made_from, table.target_values[is_data].tolist())
        return ([*row, label] for row, label in zip(rows, labels, strict=True))

    arrow = cells.arrow if columns == wanted else None
    in_arrow = None if arrow is None else lambda: _only(is_data, arrow(columns))
    return Excerpt(headings, blocks, is_sparse, sparse_rows, weights, own_rows, in_arrow, with_target)


def _only(is_kept: Mask, tables: Iterable[Any]) -> Iterator[Any]:
    for table in tables:
        own, is_kept = np.split(is_kept, [len(table)])
        yield table if own.all() else table.filter(own)


def _headings(table: Table, is_data: Mask, with_target: bool, patterns: dict[int, str]) -> list[Heading]:
    last, is_undeclared = table.n_features, table.origin and table.origin.source.target.kind in ("text", "numbers")
    levels, dates = {**table.levels, last: table.classes}, set(table.dates)
    if not table.classes and (last in patterns or (table.arff and table.arff.target_kind == "date")):
        dates.add(last)
    return [
        Heading(
            name,
            levels.get(at, ()),
            at in dates,
            at in dates
            and bool(((table.column_block(at, at + 1) if at < last else table.labels)[is_data] % _DAY > 0).any()),
            patterns.get(at),
            at == last and bool(is_undeclared) and all(map(looks_numeric, table.classes)),
        )
        for at, name in enumerate(distinct_names([*table.features, *[table.target] * with_target]))
    ]
