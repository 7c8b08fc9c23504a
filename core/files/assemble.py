"""Splits a file's columns into features and target, and questions those that look wrong."""

import re
from collections.abc import Sequence

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.columns import Levels, encode_column
from fsparity.core.convert import checked
from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents, quoted, some_of, warn
from fsparity.core.files.text.numbers import looks_numeric
from fsparity.core.table import Table

_ID_NAME = re.compile(r"(?i:(.*[^a-z])?(id|index|row|row.?names?|unnamed: 0))|.*[a-z]I[dD]")
_FRACTION = re.compile(r"[.,]0*[1-9]")
_ENOUGH_ROWS = 10
"""With fewer rows than this, values that all differ may well be chance."""
_MANY_CLASSES, _MOST_CLASSES = 20, 100
_ROWS_PER_CLASS = 5


def assemble(contents: Contents) -> Table:
    """The table with all its rows, labelled or not."""
    values, names, roles = contents.values, contents.names, contents.roles
    levels = dict(contents.levels)
    for column in (roles.nominal | {roles.target}) - levels.keys():
        values[:, column], levels[column] = encode_column(values[:, column], names[column], nominal=True)
    labels = np.nan_to_num(values[:, roles.target], nan=-1).astype(np.int64)
    declared = roles.target in roles.nominal or (contents.declares_types and roles.target in contents.levels)
    if not declared:
        _check_classes(names[roles.target], levels[roles.target], int(np.count_nonzero(labels >= 0)))
    kept = [column for column in range(len(names)) if column != roles.target and column not in roles.dropped]
    n_before = sum(column < roles.target for column in kept)
    table = Table(
        values.take(kept, axis=1),
        labels,
        levels[roles.target],
        {new: levels[old] for new, old in enumerate(kept) if levels.get(old)},
        tuple(names[column] for column in kept),
        names[roles.target],
        dates=frozenset(new for new, old in enumerate(kept) if old in contents.dates and not levels.get(old)),
        target_position=None if n_before == len(kept) else n_before,
    )
    checked(table)
    if ids := _row_ids(table.labelled()):
        warn(f"{some_of(ids)} looks like a row id, which can seem to predict the class. Leave it out with --drop.")
    return table


def _check_classes(target: str, classes: Levels, n_rows: int) -> None:
    numeric = all(map(looks_numeric, classes))
    all_differ = len(classes) >= _ENOUGH_ROWS and len(classes) > 0.9 * n_rows
    if all_differ or (numeric and _is_continuous(classes, n_rows)):
        raise InputError(
            f"The target {quoted(target)} looks {'continuous' if numeric else 'like a row id'}, with "
            f"{len(classes):,} values in {n_rows:,} rows, and these methods need classes. Name the class column with "
            f"--target, or pass --categorical {quoted(target)} if each value is a class."
        )
    if numeric and len(classes) > _MANY_CLASSES:
        warn(
            f"Each of the {len(classes)} numbers in the target {quoted(target)} counts as a class. "
            f"If it is a quantity, cut it into classes first; if not, confirm with --categorical {quoted(target)}."
        )


def _is_continuous(classes: Sequence[str], n_rows: int) -> bool:
    if any(map(_FRACTION.search, classes)):
        return len(classes) > _ENOUGH_ROWS or len(classes) > max(3, n_rows / 2)
    return len(classes) > min(_MOST_CLASSES, max(_MANY_CLASSES, n_rows / _ROWS_PER_CLASS))


def _row_ids(table: Table) -> list[str]:
    """Columns whose values all differ, and that have an id's name, or count the rows, or hold text."""
    values, n_rows = table.values, table.n_samples
    suspects = {column for column, name in enumerate(table.features) if _ID_NAME.fullmatch(name)}
    if n_rows >= _ENOUGH_ROWS:
        suspects.update(np.flatnonzero(values.max(axis=0) == values.min(axis=0) + (n_rows - 1)).tolist())
        suspects.update(table.levels)
    return [
        table.features[column]
        for column in sorted(suspects)
        if not 0 < table.n_levels[column] < n_rows and _are_distinct_integers(values[:, column])
    ]


def _are_distinct_integers(column: Floats) -> bool:
    return bool((column == column.round()).all() and np.diff(np.sort(column)).all())
