"""This module holds what the caller asked of the reader, and finds the columns that it refers to."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Integral

from fsparity.blocks.base import Site
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import some_of
from fsparity.plumbing.suggest import choose_from
from fsparity.selections.saved import Saved
from fsparity.source.numerals import MISSING_WORDS
from fsparity.tabular.targets import checked_target_type

Column = int | str


@dataclass(frozen=True)
class Roles:
    """`Roles` gives each role its columns, by their positions in the file."""

    target: int | None
    """This is None if the labels are in a second file, or if a saved selection is applied to a file without them."""
    dropped: frozenset[int]
    nominal: frozenset[int]
    """These columns were declared nominal."""
    groups: int | None = None
    target_is_named: bool = True

    @property
    def as_text(self) -> frozenset[int]:
        return self.nominal if self.target is None else self.nominal | {self.target}


@dataclass(frozen=True)
class Declared:
    """A file may declare roles for its own columns, by position. What the caller asks for takes precedence."""

    targets: Sequence[int] = ()
    aside: Sequence[int] = ()
    nominal: Sequence[int] = ()


@dataclass(frozen=True)
class Request:
    """A request holds the arguments of `read_table`, whose docstring describes them."""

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
    x_variable: str | None = None
    y_variable: str | None = None
    names_variable: str | None = None
    groups: Column | None = None
    target_type: str = "auto"
    use: Column | Iterable[Column] = ()
    day_first: bool | None = None
    labels: str | os.PathLike[str] | None = None
    site: Site | None = None
    """If a site is given, a large table is left there in blocks."""
    saved: Saved | None = None
    """If a selection is given, only its features are read, with their types, and its target if the file has that."""

    def __post_init__(self) -> None:
        checked_target_type(self.target_type)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal {self.decimal!r} is not valid. Give '.' or ','.")
        if self.skip_rows is not None and not (isinstance(self.skip_rows, Integral) and self.skip_rows >= 0):
            raise InputError(f"--skip-rows {self.skip_rows!r} is not valid. Give a whole number, 0 or more.")

    @property
    def real_words(self) -> frozenset[str]:
        """Return the words that never mark a missing cell. A saved selection's levels and classes are among them."""
        saved = self.saved or Saved([], [])
        return frozenset(chain(self.not_missing, saved.classes or (), *(saved.levels or {}).values()))

    @property
    def missing_words(self) -> frozenset[str]:
        return (MISSING_WORDS - self.real_words).union(self.missing, self.saved.missing if self.saved else (), [""])

    @property
    def column_names(self) -> list[str]:
        """Return the names by which the options call columns."""
        options = self.target, self.groups, self.drop, self.categorical, self.use
        entries = chain.from_iterable(
            each if isinstance(each, Collection) and not isinstance(each, str) else [each] for each in options
        )
        parts = (part.strip() for entry in entries if isinstance(entry, str) for part in entry.split(","))
        return [part for part in parts if part not in ("auto", "all") and not part.lstrip("-").isdecimal()]

    def used(self, names: Sequence[str]) -> frozenset[int]:
        """Return the positions of the columns that are features whatever they look like."""
        if isinstance(self.use, tuple) and not self.use:
            return frozenset()
        positions = {name: position for position, name in enumerate(names)}
        is_all = self.use in ("all", ["all"], ("all",)) and "all" not in positions
        return frozenset(range(len(names))) if is_all else _find_all(self.use, positions, "--use")

    def roles(self, names: Sequence[str], declared: Declared | None = None) -> Roles:
        positions, declared = {name: position for position, name in enumerate(names)}, declared or Declared()
        if self.saved is not None:
            return self._saved_roles(self.saved, positions)
        dropped = _find_all(self.drop, positions, "--drop")
        groups = None if self.groups is None else _find(self.groups, positions, "--groups")
        grouping = frozenset(() if groups is None else (groups,))
        if len(dropped := dropped | grouping) == len(names):
            raise InputError("--drop leaves no column. Keep the target and at least one feature.")
        aside = frozenset((*declared.aside, *declared.targets)) - self.used(names)
        if self.labels is not None:
            target = None
        elif self.target is not None:
            target = _find(self.target, positions, "--target")
        elif len(targets := [column for column in declared.targets if column not in dropped]) > 1:
            raise InputError(
                f"The file has the targets {some_of([names[at] for at in targets])}. Name one with --target."
            )
        else:
            last = (at for at in reversed(range(len(names))) if at not in dropped and at not in aside)
            target = targets[0] if targets else next(last, len(names) - 1)
        if target is not None and target in dropped:
            option = "--groups" if target == groups else "--drop"
            raise InputError(f"{names[target]!r} is the target, but {option} names it too. Remove one of the two.")
        if isinstance(self.categorical, str) and self.categorical in ("auto", "all"):
            nominal = frozenset(range(len(names) if self.categorical == "all" else 0)) - {target}
        else:
            nominal = _find_all(self.categorical, positions, "--categorical")
        dropped |= aside - {target}
        nominal = (nominal | {*declared.nominal}) - dropped
        is_named = self.target is not None or target in declared.targets
        return Roles(target, dropped - grouping, nominal | grouping, groups, is_named)

    def _saved_roles(self, saved: Saved, positions: dict[str, int]) -> Roles:
        wanted = set(saved.positions_in(list(positions)))
        if self.labels is not None:
            target: int | None = None
        elif self.target is not None:
            target = _find(self.target, positions, "--target")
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
    """Find a column by name, or else by position from 0. Negative positions count from the end."""
    if isinstance(column, str):
        for name in (column, column.strip()):
            if name in positions:
                return positions[name]
    try:
        return range(len(positions))[int(str(column))]
    except (ValueError, IndexError):
        raise InputError(f"{option} names the unknown column {column!r}. {choose_from(column, positions)}") from None
