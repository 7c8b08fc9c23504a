"""Gives names and types to the columns of a text file or a spreadsheet, which declare neither."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from fsparity.core.columns import Levels
from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents, distinct_names, quoted, some_of, warn
from fsparity.core.files.request import Request, Roles
from fsparity.core.files.text.cells import Cells, Row, find_row, load_cells
from fsparity.core.files.text.layout import Grid, framed, has_header, sample_columns, transposed
from fsparity.core.files.text.numbers import MISSING_WORDS, NumberReader, guess_decimal, looks_numeric
from fsparity.core.files.text.quick import load_plain_cells
from fsparity.core.progress import note

_DRESSED_NUMBER = re.compile(r"[-+(]?[$€£¥]? ?[-+]?\d[\d,. ]*\s?[%$€£¥]?\)?")
_DOTTED_CODE = re.compile(r"\d+(\.\d+){2,}|[\d ]+")
_FEW_NUMBERS = 10
_LEAST_WORD_CELLS = 5


def read_grid(grid: Grid, request: Request) -> Contents:
    missing = (MISSING_WORDS - set(request.not_missing)) | set(request.missing) | {""}
    grid = framed(grid, request.skip_rows)
    if request.transpose:
        grid = transposed(grid)
    sample = grid.sample()
    names = [""] * len(sample[0][1])
    if len(names) == 1:
        raise InputError("The table has a single column. Give features and a target, or check --delimiter.")
    if has_header(sample, grid.unit, missing) if request.header is None else request.header:
        names = list(map(grid.unescape, sample.pop(0)[1]))
        grid = grid.without_first_row()
    else:
        note(f"No header, so the columns are called x0 to x{len(names) - 1}.")
    if not sample:
        raise InputError("The table has a header but no rows. Give a row for each sample.")
    names = distinct_names(names)
    roles = request.roles(names)
    if request.transpose:
        roles = _without_sample_names(sample, roles)
    decimal = request.decimal or _decimal_mark(sample, grid, names, roles)
    reader = NumberReader(decimal, missing)
    cells, textual = _load(grid, sample, roles, reader)
    free_text = sorted(textual - roles.nominal - {roles.target})
    mixed = [names[at] for at in free_text if _is_mixed(cells, at, names[at], grid, reader)]
    if mixed:
        warn(
            f"{some_of(mixed)} mixes numbers with words and was read as nominal. "
            "Confirm that with --categorical, or mark the words with --missing."
        )
    levels = {column: _encode(cells, column, grid, reader) for column in textual}
    _mention_lookalikes({names[column]: levels[column] for column in sorted(textual - roles.nominal)})
    return Contents(cells.values, names, levels, roles, declares_types=False, decimal=decimal)


def _without_sample_names(sample: Sequence[Row], roles: Roles) -> Roles:
    """The top row of a genes-in-rows table usually names the samples."""
    top = {cells[0] for _, cells in sample}
    if len(top) < len(sample) or any(map(looks_numeric, top)) or 0 in roles.nominal | {roles.target}:
        return roles
    note("The top row names the samples, and is not a feature.")
    return replace(roles, dropped=roles.dropped | {0})


def _decimal_mark(sample: Sequence[Row], grid: Grid, names: Sequence[str], roles: Roles) -> str | None:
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
    textual = {roles.target, *roles.nominal}
    textual.update(load_cells(sample, width, textual, roles.dropped, reader).strays)
    cells = None
    if grid.source and reader.agrees_with_numpy:
        lines, delimiter = grid.source
        cells = load_plain_cells(islice(lines(), sample[0][0] - 1, None), delimiter, width, textual | roles.dropped)
    cells = cells or load_cells(grid.rows(), width, textual, roles.dropped, reader)
    if cells.strays:
        textual.update(cells.strays)
        del cells
        cells = load_cells(grid.rows(), width, textual, roles.dropped, reader)
    return cells, textual


def _is_mixed(cells: Cells, column: int, name: str, grid: Grid, reader: NumberReader) -> bool:
    """Whether a column with words also holds numbers. Raises if it seems meant to be numeric."""
    counts = {cell: count for cell, count in Counter(cells.text(column)).items() if cell not in reader.missing}
    words = [cell for cell in counts if reader.read(cell) is None]
    n_word_cells, n_cells = sum(counts[word] for word in words), sum(counts.values())
    # Levels such as 2, 3, 4 and "5more": few numbers, and words too common to be slips.
    graded = len(counts) - len(words) <= _FEW_NUMBERS and n_word_cells >= max(_LEAST_WORD_CELLS, n_cells / 10)
    if all(_DRESSED_NUMBER.fullmatch(word) and not _DOTTED_CODE.fullmatch(word) for word in words):
        remedy = "Write plain numbers, check --decimal"
    elif 2 * n_word_cells <= n_cells and not graded:
        remedy = f"Correct it, pass --missing {quoted(words[0])}"
    else:
        return len(words) < len(counts)
    raise InputError(
        f"{grid.unit.capitalize()} {find_row(grid.rows(), column, words[0])} has {quoted(words[0])} in column "
        f"{quoted(name)}, which looks numeric. {remedy}, or make the column nominal with --categorical {quoted(name)}."
    )


def _encode(cells: Cells, column: int, grid: Grid, reader: NumberReader) -> Levels:
    """Levels take the order of first appearance, as in Weka's CSV loader."""
    text = cells.text(column)
    codes = dict.fromkeys(text, math.nan)
    levels = [cell for cell in codes if cell not in reader.missing]
    codes.update(zip(levels, range(len(levels)), strict=True))
    cells.recode(column, text, codes)
    return tuple(map(grid.unescape, levels))


def _mention_lookalikes(levels: dict[str, Levels]) -> None:
    """Point out the first two values that differ only in case, a closing full stop or their Unicode form."""
    for name, values in levels.items():
        seen: dict[str, str] = {}
        for value in values:
            # Short codes often differ by case on purpose, as the genotypes AA and Aa do.
            key = unicodedata.normalize("NFKC", value.casefold() if len(value) > 2 else value)
            if (twin := seen.setdefault(key.rstrip("."), value)) != value:
                warn(
                    f"Column {quoted(name)} holds both {twin!a} and {value!a}, which count as different values. "
                    "Spell them alike if they are one, or confirm them with --categorical."
                )
                return
