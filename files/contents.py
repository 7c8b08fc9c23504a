"""What every format's reader hands on: all of the file's columns, the target among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsparity.files.request import Roles
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.messages import some_of, warn
from fsparity.source.model import Cells, Levels
from fsparity.tabular.table import ArffTraits


@dataclass(frozen=True)
class Contents:
    """The fields that have no comment are those of `Source`."""

    values: Array
    """Dense or sparse: numbers, or codes into `levels`; NaN is missing. Dropped columns may hold anything."""
    names: Sequence[str]
    levels: dict[int, Levels]
    roles: Roles
    text: frozenset[int] = frozenset()
    """The columns that are nominal only because they hold text."""
    dates: frozenset[int] = frozenset()
    is_named: bool = True
    """If not, the names only count the columns."""
    decimal: str | None = None
    arff: ArffTraits | None = None
    sorts_words: bool = False
    ends_mid_line: bool = False
    ambiguity: str | None = None
    objection: str | None = None
    cells: Cells | None = None


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with x and the position for a blank one, and .1, .2 and so on added to repeats."""
    distinct = [name or f"x{position}" for position, name in enumerate(names)]
    taken = set(distinct)
    if len(taken) == len(distinct):
        return distinct
    repeats: dict[str, int] = {}
    for position, name in enumerate(distinct):
        if name not in repeats:
            repeats[name] = 0
            continue
        while distinct[position] in taken:
            repeats[name] += 1
            distinct[position] = f"{name}.{repeats[name]}"
        taken.add(distinct[position])
    repeated = [name for name, count in repeats.items() if count]
    warn(f"Several columns are called {some_of(repeated)}. The later ones were renamed by adding .1, .2 and so on.")
    return distinct
