"""What the caller asked of the reader, and which columns that refers to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Integral

from fsparity.core.errors import InputError
from fsparity.core.numerals import MISSING_WORDS
from fsparity.core.results.saved import Saved
from fsparity.core.suggest import choose_from

Column = int | str


@dataclass(frozen=True)
class Roles:
    """Columns by their position in the file."""

    target: int | None
    """None only in a file that a saved selection is applied to."""
    dropped: frozenset[int]
    nominal: frozenset[int]
    """Those that the caller declared nominal."""
    groups: int | None = None

    @property
    def as_text(self) -> frozenset[int]:
        return self.nominal if self.target is None else self.nominal | {self.target}


@dataclass(frozen=True)
class Request:
    """The arguments of `read_table`, which describes them."""

    target: Column | None = None
    categorical: Column | Iterable[Column] = "auto"
    drop: Column | Iterable[Column] = ()
    transpose: bool = False
    header: bool | None = None
    skip_rows: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    encoding: str | None = None
    sheet: str | None = None
    groups: Column | None = None
    saved: Saved | None = None
    """If given, only its features are read, with their types, and its target if the file has it."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal {self.decimal!r} is not valid. Give '.' or ','.")
        if self.skip_rows is not None and not (isinstance(self.skip_rows, Integral) and self.skip_rows >= 0):
            raise InputError(f"--skip-rows {self.skip_rows!r} is not valid. Give a whole number, 0 or more.")

    @property
    def missing_words(self) -> frozenset[str]:
        """What a saved selection's table took for missing, or for a value, is taken so here."""
        saved = self.saved or Saved([], [])
        values = chain(self.not_missing, saved.classes or (), *(saved.levels or {}).values())
        return frozenset(MISSING_WORDS).difference(values).union(self.missing, saved.missing, [""])

    def roles(self, names: Sequence[str]) -> Roles:
        positions = {name: position for position, name in enumerate(names)}
        if self.saved is not None:
            return self._saved_roles(self.saved, positions)
        dropped = _find_all(self.drop, positions, "--drop")
        groups = None if self.groups is None else _find(self.groups, positions, "--groups")
        grouping = frozenset(() if groups is None else (groups,))
        if len(dropped := dropped | grouping) == len(names):
            raise InputError("--drop leaves no column. Keep the target and at least one feature.")
        if self.target is None:
            target = next(position for position in reversed(range(len(names))) if position not in dropped)
        else:
            target = _find(self.target, positions, "--target")
        if target in dropped:
            option = "--groups" if target == groups else "--drop"
            raise InputError(f"{names[target]!r} is the target, but {option} names it too. Remove one of the two.")
        if isinstance(self.categorical, str) and self.categorical in ("auto", "all"):
            nominal = frozenset(range(len(names) if self.categorical == "all" else 0)) - {target}
        else:
            nominal = _find_all(self.categorical, positions, "--categorical")
        return Roles(target, dropped - grouping, (nominal - dropped) | grouping, groups)

    def _saved_roles(self, saved: Saved, positions: dict[str, int]) -> Roles:
        wanted = set(saved.positions_in(list(positions)))
        if self.target is not None:
            target: int | None = _find(self.target, positions, "--target")
        elif saved.target is None and saved.features:
            target = None if next(reversed(positions)) in saved.features else len(positions) - 1
        else:
            target = positions.get(saved.target or "")
        if target in wanted:
            raise InputError(f"--target {self.target!r} is one of the selected features. Name another column.")
        nominal = frozenset(positions[name] for name in saved.selected if name in (saved.levels or ()))
        return Roles(target, frozenset(range(len(positions))) - wanted - {target}, nominal)


def _find_all(columns: Column | Iterable[Column], positions: dict[str, int], option: str) -> frozenset[int]:
    found: set[int] = set()
    for entry in [columns] if isinstance(columns, str) or not isinstance(columns, Iterable) else columns:
        # A name may itself hold commas, so it is tried whole first.
        parts = entry.split(",") if isinstance(entry, str) and entry not in positions else [entry]
        found.update(_find(part, positions, option) for part in parts)
    return frozenset(found)


def _find(column: Column, positions: dict[str, int], option: str) -> int:
    """A name, or else a position from 0; negative positions count from the end."""
    if isinstance(column, str):
        for name in (column, column.strip()):
            if name in positions:
                return positions[name]
    try:
        return range(len(positions))[int(str(column))]
    except (ValueError, IndexError):
        raise InputError(f"{option} names the unknown column {column!r}. {choose_from(column, positions)}") from None
