"""This module reads Weka's ARFF, and KEEL's form of it."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.files.contents import Contents, distinct_names
from fsparity.files.formats.arff_dates import read_date, start_of_1970
from fsparity.files.formats.arff_header import Attribute, read_header, split_weight
from fsparity.files.formats.arff_sparse import load_sparse_rows
from fsparity.files.formats.arff_syntax import CLOSE, MISSING, OPEN, as_written, tokens
from fsparity.files.request import Declared, Request
from fsparity.files.text.arrow import Dialect, load_by_arrow
from fsparity.files.text.cells import Loaded, Row, find_row, load_cells
from fsparity.files.text.gathering import IN_MEMORY, Destination
from fsparity.files.text.lines import Text, open_text
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.model import Cells, Levels, TypedCell
from fsparity.source.numerals import NumberReader
from fsparity.source.times import milliseconds
from fsparity.tabular.table import ArffTraits

_OMITTED = "\ud800"
"""This marks a cell that a sparse row leaves out, which stands for the first level or for the date 0."""
_KEEL_MISSING = {"<null>": MISSING}
_NUMBERS = NumberReader(None, [MISSING])


def read_arff(path: Path, request: Request) -> Contents:
    text = open_text(path, request.encoding, request.site)
    into = Destination(request.site, text.n_cells)
    weights: dict[int, float] = {}
    attributes, declared, lines = _open(text, weights)
    names = distinct_names([attribute.name for attribute in attributes])
    roles = request.roles(names, declared)
    textual = {column for column, attribute in enumerate(attributes) if attribute.kind != "numeric"} - roles.dropped
    for name in (quoted(names[column]) for column in sorted(textual) if attributes[column].kind == "relational"):
        raise InputError(f"{name} is a relational attribute, which no method can use. Leave it out with --drop {name}.")
    is_sparse: list[bool] = []

    def load(some: Iterable[Row], into: Destination = IN_MEMORY) -> tuple[Array, dict[int, Levels]]:
        cells = load_cells(_rows(some, attributes, is_sparse), len(names), textual, roles.dropped, _NUMBERS, into)
        for column, (number, word) in cells.strays.items():
            raise InputError(
                f"Line {number} has {quoted(as_written(word))} for the numeric attribute {quoted(names[column])}. "
                "Write a number, or ? for a missing one."
            )
        return encoded(cells)

    def encoded(cells: Loaded) -> tuple[Array, dict[int, Levels]]:
        return cells.values, {column: _encode(cells, column, attributes[column], text) for column in sorted(textual)}

    first = list(islice(lines, 1))
    starts_sparse = bool(first) and first[0][1][0] == OPEN
    if keeps_sparse := starts_sparse and all(attributes[column].kind == "nominal" for column in textual):
        levels = {column: attributes[column].levels for column in sorted(textual)}
        values = load_sparse_rows(chain(first, lines), len(names), levels, roles.dropped, is_sparse, load, into)
    elif (
        first
        and not (starts_sparse or declared)
        and (plain := _load_long_file(text, first[0][0], len(names), textual, roles.dropped, into))
    ):
        values, levels = encoded(plain)
    else:
        values, levels = load(chain(first, lines), into)
    dates = frozenset(column for column in textual if attributes[column].kind == "date")
    nominal = {column: found for column, found in levels.items() if found}
    is_class = roles.target in nominal or roles.target in roles.nominal
    traits = ArffTraits(
        "nominal" if is_class else "date" if roles.target in dates else "numeric",
        np.array(is_sparse) if any(is_sparse) else None,
    )
    strings = frozenset(column for column in textual if attributes[column].kind == "string")
    objections = (
        f"{name} is a string attribute, which Weka's methods refuse. "
        f"Leave it out with --drop {name}, or make it nominal with --categorical {name}."
        for name in (quoted(names[column]) for column in sorted(strings - roles.nominal))
    )
    cells = _own_cells(text, attributes) if isinstance(values, np.ndarray) or not keeps_sparse else None
    row_weights = np.array([weights.get(row, 1.0) for row in range(values.shape[0])]) if weights else None
    return Contents(
        values,
        names,
        nominal,
        roles,
        strings,
        dates,
        arff=traits,
        weights=row_weights,
        objection=next(objections, None),
        cells=cells,
    )


def _open(file: Text, weights: dict[int, float]) -> tuple[list[Attribute], Declared | None, Iterator[Row]]:
    """Return the attributes, the roles that KEEL gives them, and the words of each line of data.

    As the lines are read, each weight other than 1 is put in `weights`, by its row.
    """
    content = ((number, words) for number, line in enumerate(file.lines(), start=1) if (words := tokens(line, number)))
    attributes, declared = read_header(content)
    lines = _without_weights(content, weights)
    if declared is None:
        return attributes, None, lines
    return attributes, declared, ((number, [*map(_KEEL_MISSING.get, words, words)]) for number, words in lines)


def _without_weights(lines: Iterable[Row], weights: dict[int, float]) -> Iterator[Row]:
    for row, (number, words) in enumerate(lines):
        if words[-1] == CLOSE:
            words, weight = split_weight(words, f"The row in line {number}")
            if weight != 1:
                weights[row] = weight
        yield number, words


def _own_cells(file: Text, attributes: Sequence[Attribute]) -> Cells:
    def numbered_rows() -> Iterator[Row]:
        return _rows(_open(file, {})[2], attributes, [])

    def rows(columns: Sequence[int]) -> Iterator[list[Any]]:
        return ([_own_cell(words[column], attributes[column]) for column in columns] for _, words in numbered_rows())

    patterns = {column: one.date_pattern for column, one in enumerate(attributes) if one.kind == "date"}
    return Cells(rows, lambda row: f"Line {next(islice(numbered_rows(), row, None))[0]}", date_patterns=patterns)


def _own_cell(word: str, attribute: Attribute) -> Any:
    if word == MISSING or attribute.kind == "numeric":
        return None if word == MISSING else word
    if attribute.kind == "date":
        word = start_of_1970(attribute.date_pattern) if word == _OMITTED else word
        return TypedCell(word, read_date(word, attribute.date_pattern))
    if word == _OMITTED:
        return TypedCell(attribute.levels[0], attribute.levels[0]) if attribute.levels else None
    return TypedCell(as_written(word), as_written(word))


def _load_long_file(
    file: Text, first_line: int, width: int, as_text: set[int], skipped: Set[int], into: Destination
) -> Loaded | None:
    """Load a long file with Arrow if commas alone separate its words, and otherwise return None."""
    dialect = Dialect(",", None, ["?"], ("%",))
    if (cells := load_by_arrow(file, first_line - 1, dialect, width, as_text | skipped, set(), into)) is None:
        return None
    try:
        words = [tokens(f"{cell},end", 0) for cell in cells.vocabulary]  # the last word would vanish in a comment
    except InputError:
        return None
    if any(len(own) != 2 or own[1] != "end" or own[0] in (OPEN, CLOSE) for own in words):
        return None
    return replace(cells, vocabulary=np.fromiter((own[0] for own in words), object))


def _rows(lines: Iterable[Row], attributes: Sequence[Attribute], is_sparse: list[bool]) -> Iterator[Row]:
    omitted = ["0" if attribute.kind == "numeric" else _OMITTED for attribute in attributes]
    for number, words in lines:
        is_sparse.append(words[0] == OPEN)
        if is_sparse[-1]:
            words = _filled_in(number, words, omitted)
        if len(words) != len(attributes):
            raise InputError(
                f"Line {number} has {len(words)} value(s), but {len(attributes)} attributes are declared. "
                "Write ? for a missing value, and quote one that holds a space or a comma."
            )
        yield number, words


def _filled_in(number: int, sparse: list[str], omitted: list[str]) -> list[str]:
    row = omitted.copy()
    try:
        if sparse[-1] != CLOSE:
            raise ValueError("not closed")
        previous = -1
        for index, value in zip(map(int, sparse[1:-1:2]), sparse[2:-1:2], strict=True):
            if index <= previous:
                raise ValueError("out of order")
            row[index], previous = value, index
    except (ValueError, IndexError) as error:
        raise InputError(
            f"Line {number} is not a valid sparse row. "
            f"Write {{INDEX VALUE, ...}}, with indices that ascend from 0 to at most {len(row) - 1}."
        ) from error
    return row


def _encode(cells: Loaded, column: int, attribute: Attribute, file: Text) -> Levels:
    """Put codes or dates in the column, and return its levels."""
    words = cells.words(column)
    found = [word for word in words.counts if word not in (MISSING, _OMITTED)]
    levels = tuple(map(as_written, found)) if attribute.kind == "string" else attribute.levels
    codes = {level: float(code) for code, level in enumerate(levels)}
    numbers = {MISSING: math.nan, _OMITTED: 0.0 if levels or attribute.kind == "date" else math.nan}
    for word in found:
        try:
            numbers[word] = (
                milliseconds(read_date(word, attribute.date_pattern)) if attribute.kind == "date" else codes[word]
            )
        except (KeyError, ValueError) as error:
            wanted = f"the pattern {quoted(attribute.date_pattern)}" if attribute.kind == "date" else "the values"
            wanted += " (write an unusual zone as +0530)" * ("z" in attribute.date_pattern.lower())
            attributes, _, lines = _open(file, {})
            number = find_row(_rows(lines, attributes, []), column, word)
            raise InputError(
                f"Line {number} has {quoted(as_written(word))}, which does not match "
                f"{wanted} declared for {quoted(attribute.name)}. Correct the value or the @attribute line."
            ) from error
    cells.put(column, words, numbers)
    return levels
