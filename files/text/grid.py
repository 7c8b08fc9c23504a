"""This module names the columns of a text file or a spreadsheet, and reads each as numbers or else as text."""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import count, islice

import numpy as np

from fsparity.files.contents import Contents, distinct_names
from fsparity.files.request import Declared, Request, Roles
from fsparity.files.text.arrow import Dialect, load_by_arrow
from fsparity.files.text.cells import Loaded, Row, load_cells
from fsparity.files.text.gathering import IN_MEMORY, Destination
from fsparity.files.text.layout import CellRows, framed, has_header, sample_columns, transposed
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.progress import note
from fsparity.source.model import Cells
from fsparity.source.numerals import MISSING_WORDS, NumberReader, guess_decimal, looks_numeric

_FEW_ROWS = 10


def read_grid(
    grid: CellRows, request: Request, declared: Declared | None = None, into: Destination = IN_MEMORY
) -> Contents:
    missing = request.missing_words
    grid = framed(grid, request.skip_rows)
    if request.transpose:
        grid = transposed(grid)
    sample = grid.sample()
    names = [""] * len(sample[0][1])
    is_named = request.saved is not None and not {*request.saved.selected}.isdisjoint(map(grid.unescape, sample[0][1]))
    if len(names) == 1 and not is_named:
        raise InputError("The table has a single column. Give features and a target, or check --delimiter.")
    is_settled = is_named or declared is not None or request.header is not None
    is_named, is_guess = (request.header is not False, False) if is_settled else has_header(sample, missing)
    ambiguity = f"It is not clear whether {grid.unit} {sample[0][0]} holds names or data. Give --header or --no-header."
    if is_named:
        names = list(map(grid.unescape, sample.pop(0)[1]))
        grid = grid.without_first_row()
    else:
        note(f"No header, so the columns are called x0 to x{len(names) - 1}.")
    if not sample:
        raise InputError("The table has a header but no rows. Give a row for each sample.")
    first_is_unnamed, names = not names[0] and any(names), distinct_names(names)
    roles = request.roles(names, declared)
    may_name_samples = (
        request.saved is None and (request.transpose or first_is_unnamed) and 0 not in request.used(names)
    )
    if may_name_samples and _names_samples(sample, roles, first_is_unnamed):
        note(f"The {'top row' if request.transpose else 'first column'} names the samples, and is not a feature.")
        roles = replace(roles, dropped=roles.dropped | {0})
    decimal = request.decimal or _decimal_mark(sample, grid, names, roles)
    if request.saved is not None:
        roles = replace(roles, dropped=frozenset())  # every column helps to tell a row of data from one of the header
    reader = NumberReader(decimal, missing)
    cells, textual = _load(grid, sample, roles, reader, into)
    levels, dates = {}, set()
    for column in sorted(textual):
        words = cells.words(column)
        found = [cell for cell in words.counts if cell not in reader.missing]
        if found and column not in roles.as_text and grid.dates.keys() >= set(found):
            numbers = {cell: grid.dates[cell] for cell in found}
            dates.add(column)
        else:  # in the order of first appearance, as in Weka's CSV loader
            numbers, levels[column] = dict(zip(found, count(), strict=False)), tuple(map(grid.unescape, found))
        cells.put(column, words, dict.fromkeys(reader.missing, math.nan) | numbers)
    return Contents(
        cells.values,
        names,
        levels,
        roles,
        text=frozenset(levels),
        dates=frozenset(dates),
        is_named=is_named,
        decimal=decimal,
        ambiguity=ambiguity if is_guess else None,
        cells=_own_cells(grid),
    )


def _own_cells(grid: CellRows) -> Cells:
    def rows(columns: Sequence[int]) -> Iterator[list[str]]:
        picked = ([cells[column] for column in columns] for _, cells in grid.rows())
        return picked if grid.unescape is str else ([*map(grid.unescape, cells)] for cells in picked)

    return Cells(rows, lambda row: f"{grid.unit.capitalize()} {next(islice(grid.rows(), row, None))[0]}")


def _names_samples(sample: Sequence[Row], roles: Roles, may_be_numbers: bool) -> bool:
    """Return whether the first column names the samples.

    R and pandas write row names under no name, and a table of genes in rows usually has the samples' names on top.
    """
    cells = {cells[0] for _, cells in sample}
    are_names = all(not looks_numeric(cell) or (may_be_numbers and cell.isdigit()) for cell in cells)
    return are_names and len(cells) == len(sample) and 0 not in roles.as_text


def _decimal_mark(sample: Sequence[Row], grid: CellRows, names: Sequence[str], roles: Roles) -> str | None:
    lacks_commas = grid.likely_decimal is None and not any("," in "".join(cells) for _, cells in sample)
    if lacks_commas and len(sample) > _FEW_ROWS and _decimal_mark(sample[:_FEW_ROWS], grid, names, roles) == ".":
        return "."
    numbers = []
    for column in sample_columns(len(names)):
        if column in roles.dropped or column in roles.nominal or column == roles.target:
            continue
        rows = {cells[column]: number for number, cells in reversed(sample) if cells[column] not in MISSING_WORDS}
        numeric = list(filter(looks_numeric, rows))
        if 2 * len(numeric) >= len(rows):
            name = quoted(names[column])
            numbers += [(f"{grid.unit} {rows[cell]}, column {name}", cell) for cell in numeric if not cell.isdigit()]
    mark = guess_decimal(numbers, grid.likely_decimal)
    if mark == ",":
        note("Numbers have decimal commas.")
    return mark


def _load(
    grid: CellRows, sample: Sequence[Row], roles: Roles, reader: NumberReader, into: Destination
) -> tuple[Loaded, set[int]]:
    """Return the cells, and the columns kept as text. Read again only if a word first appears below the sample."""
    width = len(sample[0][1])
    textual = set(roles.as_text)
    textual.update(load_cells(sample, width, textual, roles.dropped, reader).strays)
    cells = _load_long_file(grid, sample, textual, roles.dropped, reader, into)
    cells = cells or load_cells(grid.rows(), width, textual, roles.dropped, reader, into)
    if cells.strays:
        textual.update(cells.strays)
        del cells
        cells = load_cells(grid.rows(), width, textual, roles.dropped, reader, into)
    return cells, textual


def _load_long_file(
    grid: CellRows, sample: Sequence[Row], as_text: set[int], skipped: Set[int], reader: NumberReader, into: Destination
) -> Loaded | None:
    width = len(sample[0][1])
    if not (grid.source and reader.agrees_with_arrow and len(as_text | skipped) < width):
        return None
    text, delimiter = grid.source
    cells = load_by_arrow(
        text, sample[0][0] - 1, Dialect(delimiter, '"', reader.missing), width, as_text, skipped, into
    )
    if cells is None or any(mark in word for word in cells.vocabulary for mark in '"\r\n'):
        return None
    return replace(cells, vocabulary=np.fromiter(map(str.strip, cells.vocabulary), object))
