"""A table's rows as text, for the writers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from fsparity.core.table import Table


def spelled_rows(table: Table, spell_level: Callable[[str], str], missing: str) -> Iterator[list[str]]:
    """Each row with its label last."""
    spell = _speller(table, spell_level, missing)
    if table.is_sparse:
        zeros = spell(range(table.n_features + 1), [0.0] * (table.n_features + 1))
        for columns, cells in stored_rows(table, spell_level, missing):
            row = zeros.copy()
            for column, cell in zip(columns, cells, strict=True):
                row[column] = cell
            yield row
        return
    for values, label in zip(table.values, table.target_values.tolist(), strict=True):
        yield spell(range(table.n_features + 1), [*values.tolist(), label])


def stored_rows(table: Table, spell_level: Callable[[str], str], missing: str) -> Iterator[tuple[list[int], list[str]]]:
    """The columns and cells of each row's values that are not 0, and of its label, which is the last column."""
    spell, matrix = _speller(table, spell_level, missing), cast(Any, table.values)
    if table.is_sparse:
        matrix = matrix.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    for row, label in enumerate(table.target_values.tolist()):
        own = slice(*matrix.indptr[row : row + 2]) if table.is_sparse else matrix[row].nonzero()[0]
        columns, values = (matrix.indices[own], matrix.data[own]) if table.is_sparse else (own, matrix[row, own])
        listed = [*cast(Any, columns).tolist(), table.n_features]
        yield listed, spell(listed, [*values.tolist(), label])


def _speller(
    table: Table, spell_level: Callable[[str], str], missing: str
) -> Callable[[Iterable[int], list[float]], list[str]]:
    """Numbers take the shortest form that reads back to the same bits."""
    levels = {column: list(map(spell_level, names)) for column, names in levels_with_target(table).items()}
    return lambda columns, values: [
        missing
        if value != value
        else levels[column][int(value)]
        if column in levels
        else repr(value).removesuffix(".0").replace("inf", "Infinity")
        for column, value in zip(columns, values, strict=True)
    ]


def levels_with_target(table: Table) -> dict[int, tuple[str, ...]]:
    """The levels of the nominal columns, where the target is the last column."""
    return {**table.levels, table.n_features: table.classes} if table.classes else dict(table.levels)
