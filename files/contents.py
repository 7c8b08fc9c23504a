"""Every format's reader returns a `Contents`, which holds all of the file's columns, including the target."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsparity.files.request import Roles
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.messages import some_of, warn
from fsparity.source.model import Cells, Levels
from fsparity.tabular.table import ArffTraits


@dataclass(frozen=True)
class Contents:
    """The fields that are not described here mean the same as in `Source`."""

    values: Array
    """The values are numbers or codes into `levels`, dense or sparse, with NaN for missing. Dropped columns may hold
    anything.
    """
    names: Sequence[str]
    levels: dict[int, Levels]
    roles: Roles
    text: frozenset[int] = frozenset()
    """These columns are nominal only because they hold text."""
    dates: frozenset[int] = frozenset()
    is_named: bool = True
    """If this is false, the file has no names, and `names` only numbers the columns."""
    is_matrix: bool = False
    decimal: str | None = None
    arff: ArffTraits | None = None
    weights: Floats | None = None
    sorts_words: bool = False
    ends_mid_line: bool = False
    ambiguity: str | None = None
    objection: str | None = None
    cells: Cells | None = None


def distinct_names(names: Sequence[str]) -> list[str]:
    """Return distinct names. A blank one becomes x and its position, and repeats get .1, .2 and so on."""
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
