"""A table's rows as text, for the writers."""

from collections.abc import Callable, Iterator

from fsparity.core.table import Table


def spelled_rows(table: Table, spell_level: Callable[[str], str], missing: str) -> Iterator[list[str]]:
    """Each row with its label last. Numbers take the shortest form that reads back to the same bits."""
    levels = {column: list(map(spell_level, names)) for column, names in levels_with_target(table).items()}
    for values, label in zip(table.values, table.target_values.tolist(), strict=True):
        row = [*values.tolist(), label]
        cells = [
            repr(value).removesuffix(".0").replace("inf", "Infinity") if value == value else missing for value in row
        ]
        for column, names in levels.items():
            if row[column] == row[column]:
                cells[column] = names[int(row[column])]
        yield cells


def levels_with_target(table: Table) -> dict[int, tuple[str, ...]]:
    """The levels of the nominal columns, where the target is the last column."""
    return {**table.levels, table.n_features: table.classes} if table.classes else dict(table.levels)
