"""A `Mend` is one entry in the report of what the plain door changed."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from fsparity.plumbing.messages import some_of


class Mend(NamedTuple):
    """A mend is one change that was made to a table before any method saw it.

    Attributes
    ----------
    rule : str
        The name of the rule, such as "ids".
    columns : tuple of str
        The names of the columns that it changed. The target may be among them.
    action : str
        What was done to them, in a few words.
    """

    rule: str
    columns: tuple[str, ...]
    action: str

    def __str__(self) -> str:
        return f"Mended {some_of(self.columns)}: {self.action}."


def concerning(mended: Iterable[Mend], names: Set[str]) -> tuple[Mend, ...]:
    """Return the part of a report that concerns the named columns."""
    narrowed = (mend._replace(columns=tuple(name for name in mend.columns if name in names)) for mend in mended)
    return tuple(mend for mend in narrowed if mend.columns)
