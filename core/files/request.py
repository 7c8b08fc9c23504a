"""What the caller asked of the reader, and which columns that refers to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral

from fsparity.core.errors import InputError
from fsparity.core.suggest import choose_from

Column = int | str


@dataclass(frozen=True)
class Roles:
    """Columns by their position in the file."""

    target: int
    dropped: frozenset[int]
    nominal: frozenset[int]
    """Those that the caller declared nominal."""


@dataclass(frozen=True)
class Request:
    """The arguments of `read_table`, which describes them."""

    target: Column | None
    categorical: Column | Iterable[Column]
    drop: Column | Iterable[Column]
    transpose: bool
    header: bool | None
    skip_rows: int | None
    delimiter: str | None
    decimal: str | None
    missing: tuple[str, ...]
    not_missing: tuple[str, ...]
    encoding: str | None
    sheet: str | None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal {self.decimal!r} is not valid. Give '.' or ','.")
        if self.skip_rows is not None and not (isinstance(self.skip_rows, Integral) and self.skip_rows >= 0):
            raise InputError(f"--skip-rows {self.skip_rows!r} is not valid. Give a whole number, 0 or more.")

    def roles(self, names: Sequence[str]) -> Roles:
        positions = {name: position for position, name in enumerate(names)}
        dropped = _find_all(self.drop, positions, "--drop")
        if len(dropped) == len(names):
            raise InputError("--drop leaves no column. Keep the target and at least one feature.")
        if self.target is None:
            target = next(position for position in reversed(range(len(names))) if position not in dropped)
        else:
            target = _find(self.target, positions, "--target")
        if target in dropped:
            raise InputError(f"{names[target]!r} is the target, but --drop names it too. Remove one of the two.")
        if isinstance(self.categorical, str) and self.categorical in ("auto", "all"):
            nominal = frozenset(range(len(names) if self.categorical == "all" else 0)) - {target}
        else:
            nominal = _find_all(self.categorical, positions, "--categorical")
        return Roles(target, dropped, nominal - dropped)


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
