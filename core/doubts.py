"""Warns of a table that is probably not what was meant. Files, frames and arrays get the same checks."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Array, Indices
from fsparity.core.messages import quoted, some_of, warn
from fsparity.core.numerals import NumberReader, looks_numeric
from fsparity.core.table import Table
from fsparity.core.targets import ENOUGH_ROWS, MANY_CLASSES, nearly_all_differ

_ID_NAME = re.compile(r"(?i:(.*[^a-z])?(id|index|row|row.?names?|unnamed: 0))|.*[a-z]I[dD]")
_TARGET_NAMES = {"class", "label", "target"}
_ROWS_GLANCED_AT = 16
_PLAIN_NUMBERS = NumberReader(None, ())


class Remedies(NamedTuple):
    """How the user settles each doubt, which depends on where the table came from."""

    drop: str
    confirm: str
    convert: str
    retarget: str
    target_type: str


FOR_FILES = Remedies(
    drop="Leave it out with --drop",
    confirm="confirm that with --categorical",
    convert="Mark any words with --missing, store numbers as numbers",
    retarget="Name the one that you mean with --target",
    target_type="--target-type",
)
FOR_FRAMES = Remedies(
    drop="Leave it out of X",
    confirm="confirm that with categorical=",
    convert="Convert it, as pandas.to_numeric does",
    retarget="Check y, and leave the target out of X",
    target_type="target_type=",
)


def question_features(table: Table, text: Collection[int], remedies: Remedies) -> None:
    """`text` are the columns that are nominal only because they hold text."""
    shares = {column: np.mean([*map(looks_numeric, table.levels[column])]) for column in sorted(text)}
    for wording, columns in (
        ("holds numbers as text", [column for column, share in shares.items() if share == 1]),
        ("mixes numbers with words", [column for column, share in shares.items() if 0 < share < 1]),
    ):
        if columns:
            names = some_of([table.features[column] for column in columns])
            warn(f"{names} {wording} and was read as nominal. {remedies.convert}, or {remedies.confirm}.")
    if ids := [table.features[column] for column in _row_ids(table) if shares.get(column) != 1]:
        warn(f"{some_of(ids)} looks like a row id, which can seem to predict the class. {remedies.drop}.")
    _question_spellings(((table.features[column], table.levels[column]) for column in shares), remedies.confirm)


def question_choice_of_target(features: Iterable[str], target: str, remedies: Remedies) -> None:
    own = target.lower()
    for name in features:
        if name.lower() in _TARGET_NAMES and (own not in _TARGET_NAMES or name.lower() in (own, "class")):
            warn(f"The column {quoted(name)} is a feature, but may be the target. {remedies.retarget}.")


def question_classes(table: Table, remedies: Remedies) -> None:
    """For classes that nobody declared."""
    target, option = quoted(table.target), remedies.target_type
    if nearly_all_differ(table.n_classes, n_rows := int(np.count_nonzero(table.is_labelled))):
        warn(
            f"The target {target} has {table.n_classes:,} classes in {n_rows:,} rows, like a row id. Check it, or "
            f"confirm it with {option} 'classes'."
        )
    elif table.n_classes > MANY_CLASSES and all(map(looks_numeric, table.classes)):
        warn(
            f"Each of the {table.n_classes} numbers in the target {target} counts as a class. If it is a quantity, "
            f"pass {option} 'numeric'; if not, confirm with {option} 'classes'."
        )
    _question_spellings([(table.target, table.classes)], f"confirm that with {option} 'classes'")


def _question_spellings(columns: Iterable[tuple[str, tuple[str, ...]]], confirm: str) -> None:
    """The first two values that differ only in case, spaces, a closing full stop, Unicode form or a number's form."""
    for name, values in columns:
        seen: dict[object, str] = {}
        for value in values:
            # Short codes often differ by case on purpose, as the genotypes AA and Aa do.
            text = unicodedata.normalize("NFKC", value.casefold() if len(value) > 2 else value).strip()
            number = _PLAIN_NUMBERS.read(text) if "." in text or text.isdigit() else None
            key = (
                int(number) if number is not None and number.is_integer() and abs(number) < 2**53 else text.rstrip(".")
            )
            if (twin := seen.setdefault(key, value)) != value:
                warn(
                    f"Column {quoted(name)} holds both {twin!a} and {value!a}, which count as different values. "
                    f"Spell them alike if they are one, or {confirm}."
                )
                return


def _row_ids(table: Table) -> list[int]:
    """Columns whose known values all differ, or nearly, and that have an id's name, hold text or count the rows."""
    n_rows, ids = table.n_samples, []
    named = {column for column, name in enumerate(table.names or ()) if _ID_NAME.fullmatch(name)}
    worded = {column for column, levels in table.levels.items() if 2 * len(levels) > n_rows >= ENOUGH_ROWS}
    counting: Iterable[int] = _maybe_counting(table.values) if n_rows >= ENOUGH_ROWS and not table.is_sparse else ()
    for column in sorted({*named, *worded, *counting} - table.dates):
        known = (values := table.column_block(column, column + 1)[:, 0])[~np.isnan(values)]
        span = float(known.max(initial=-np.inf)) - float(known.min(initial=np.inf))
        if not (column in named or column in worded or len(known) - 1 <= span < n_rows):
            continue
        distinct, _ = np.unique(known, return_counts=True)  # without those, it would import numpy.ma
        if 2 * len(known) <= n_rows or (distinct != distinct.round()).any():
            continue
        all_differ = len(distinct) == len(known)
        if column in named or column in worded:
            ids += [column] * (all_differ or nearly_all_differ(len(distinct), len(known)))
        else:
            ids += [column] * all_differ
    return ids


def _maybe_counting(values: Array) -> Indices:
    """From the first rows alone, so that a fit of a millisecond does not wait for it."""
    with np.errstate(invalid="ignore", over="ignore"):
        first, second = values[0], values[1]
        columns = np.flatnonzero(~((first == second) | (np.floor(first) < first) | (np.floor(second) < second)))
        if len(columns):
            top = np.sort(values[:_ROWS_GLANCED_AT, columns], axis=0)
            columns = columns[~((top[1:] == top[:-1]).any(axis=0) | (top[-1] - top[0] >= len(values)))]
    return columns
