"""Earlier releases called the columns of a .mat file x0, x1 and so on, and selections and study files still do."""

import re
from collections.abc import Collection, Iterable, Sequence

from fsparity.tabular.table import Table

FORMER_TARGET = "Y"


def former_names(positions: Iterable[int]) -> list[str]:
    return [f"x{position}" for position in positions]


def are_former(names: Collection[str]) -> bool:
    return all(name == FORMER_TARGET or re.fullmatch(r"x\d+", name) for name in names)


def features_as_called(table: Table, called: Collection[str]) -> Sequence[str]:
    """Return a table's features by their former names, if it is from a .mat file and `called` uses those."""
    origin = table.origin
    if origin and origin.source and origin.source.is_matrix and are_former(called) and {*called} - {*table.features}:
        return former_names(origin.source.positions[column] for column in origin.columns)
    return table.features
