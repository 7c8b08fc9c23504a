"""Gives names and types to the columns of a text file or a spreadsheet, which declare neither."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents, distinct_names
from fsparity.core.files.request import Request, Roles
from fsparity.core.files.text.cells import Cells, Row, find_row, load_cells
from fsparity.core.files.text.layout import Grid, framed, has_header, sample_columns, transposed
from fsparity.core.files.text.plain import Dialect, load_plain_cells
from fsparity.core.messages import quoted
from fsparity.core.numerals import MISSING_WORDS, NumberReader, guess_decimal, looks_numeric
from fsparity.core.progress import note

_DRESSED_NUMBER = re.compile(r"[-+(]?[$€£¥]? ?[-+]?\d[\d,. ]*\s?[%$€£¥]?\)?")
_DOTTED_CODE = re.compile(r"\d+(\.\d+){2,}|[\d ]+")
_CODE = re.compile(r"(?![-+]?\d*[.,]\d+$).*\d.*")  # a whole number, 3+ or A/5 21171
_FEW_NUMBERS = _FEW_ROWS = 10
_LEAST_WORD_CELLS = 5


def read_grid(grid: Grid, request: Request) -> Contents:
    missing = request.missing_words
    grid = framed(grid, request.skip_rows)
    if request.transpose:
        grid = transposed(grid)
    sample = grid.sample()
    names = [""] * len(sample[0][1])
    is_named = request.saved is not None and not {*request.saved.selected}.isdisjoint(map(grid.unescape, sample[0][1]))
    if len(names) == 1 and not is_named:
        raise InputError("The table has a single column. Give features and a target, or check --delimiter.")
    is_named = (is_named or has_header(sample, grid.unit, missing)) if request.header is None else request.header
    if is_named:
        names = list(map(grid.unescape, sample.pop(0)[1]))
        grid = grid.without_first_row()
    else:
        note(f"No header, so the columns are called x0 to x{len(names) - 1}.")
    if not sample:
        raise InputError("The table has a header but no rows. Give a row for each sample.")
    first_is_unnamed, names = not names[0] and any(names), distinct_names(names)
    roles = request.roles(names)
    may_name_samples = request.saved is None and (request.transpose or first_is_unnamed)
    if may_name_samples and _names_samples(sample, roles, first_is_unnamed):
        note(f"The {'top row' if request.transpose else 'first column'} names the samples, and is not a feature.")
        roles = replace(roles, dropped=roles.dropped | {0})
    decimal = request.decimal or _decimal_mark(sample, grid, names, roles)
    reader = NumberReader(decimal, missing)
    cells, textual = _load(grid, sample, roles, reader)
    levels, dates = {}, set()
    for column in sorted(textual):
        words = cells.words(column)
        counts = {cell: n for cell, n in words.counts.items() if cell not in reader.missing}
        is_guessed = column not in roles.nominal and column != roles.target
        if is_guessed and counts.keys() <= grid.dates.keys():
            numbers = {cell: grid.dates[cell] for cell in counts}
            dates.add(column)
        else:  # in the order of first appearance, as in Weka's CSV loader
            numbers, levels[column] = dict(zip(counts, count(), strict=False)), tuple(map(grid.unescape, counts))
            if is_guessed:
                _refuse_if_meant_numeric(counts, column, names[column], grid, reader)
        cells.values[:, column] = words.as_numbers(dict.fromkeys(reader.missing, math.nan) | numbers)
    return Contents(cells.values, names, levels, roles, frozenset(levels), frozenset(dates), decimal, is_named=is_named)


def _names_samples(sample: Sequence[Row], roles: Roles, may_be_numbers: bool) -> bool:
    """R and pandas write row names under no name, and a table of genes in rows usually has them on top."""
    cells = {cells[0] for _, cells in sample}
    are_names = all(not looks_numeric(cell) or (may_be_numbers and cell.isdigit()) for cell in cells)
    return are_names and len(cells) == len(sample) and 0 not in roles.as_text


def _decimal_mark(sample: Sequence[Row], grid: Grid, names: Sequence[str], roles: Roles) -> str | None:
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


def _load(grid: Grid, sample: Sequence[Row], roles: Roles, reader: NumberReader) -> tuple[Cells, set[int]]:
    """The cells, and the columns kept as text. The file is read again only if a word first appears below the sample."""
    width = len(sample[0][1])
    textual = set(roles.as_text)
    textual.update(load_cells(sample, width, textual, roles.dropped, reader).strays)
    cells = _load_plain(grid, sample, textual | roles.dropped, reader)
    cells = cells or load_cells(grid.rows(), width, textual, roles.dropped, reader)
    if cells.strays:
        textual.update(cells.strays)
        del cells
        cells = load_cells(grid.rows(), width, textual, roles.dropped, reader)
    return cells, textual


def _load_plain(grid: Grid, sample: Sequence[Row], as_text: set[int], reader: NumberReader) -> Cells | None:
    width = len(sample[0][1])
    if not (grid.source and reader.agrees_with_numpy and 0 < len(as_text) < width):
        return None
    text, delimiter = grid.source
    cells = load_plain_cells(text, sample[0][0] - 1, Dialect(delimiter, '"', reader.missing), width, as_text)
    if cells is None or any(mark in word for word in cells.vocabulary for mark in '"\r\n'):
        return None
    cells = replace(cells, vocabulary=np.fromiter(map(str.strip, cells.vocabulary), object))
    maybe_blank = np.flatnonzero(~cells.vocabulary.astype(bool)[cells.values[:, min(as_text)].astype(np.int64)])
    return None if np.isnan(np.delete(cells.values[maybe_blank], list(as_text), axis=1)).all(axis=1).any() else cells


def _refuse_if_meant_numeric(counts: dict[str, int], column: int, name: str, grid: Grid, reader: NumberReader) -> None:
    """For a column with words. `counts` says how often each of its cells occurs."""
    words = [cell for cell in counts if reader.read(cell) is None]
    n_word_cells, n_cells = sum(counts[word] for word in words), sum(counts.values())
    # Levels such as 2, 3, 4 and "5more": few numbers, and words too common to be slips.
    graded = len(counts) - len(words) <= _FEW_NUMBERS and n_word_cells >= max(_LEAST_WORD_CELLS, n_cells / 10)
    if all(_DRESSED_NUMBER.fullmatch(word) and not _DOTTED_CODE.fullmatch(word) for word in words):
        remedy = "Write plain numbers, check --decimal"
    elif 2 * n_word_cells <= n_cells and not graded and not all(map(_CODE.fullmatch, counts)):
        remedy = f"Correct it, pass --missing {quoted(words[0])}"
    else:
        return
    raise InputError(
        f"{grid.unit.capitalize()} {find_row(grid.rows(), column, words[0])} has {quoted(words[0])} in column "
        f"{quoted(name)}, which looks numeric. {remedy}, or make the column nominal with --categorical {quoted(name)}."
    )
