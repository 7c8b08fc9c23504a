"""This module makes a `Table` of a source. Text stays nominal, and it only decides whether the target is classes."""

from dataclasses import replace

import numpy as np

from fsparity.plumbing.arrays import Array, Floats, Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.encoding import encode_column
from fsparity.source.model import Column, Levels, Source
from fsparity.source.numerals import NumberReader, guess_decimal, looks_numeric
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Origin, Table
from fsparity.tabular.targets import ENOUGH_ROWS, looks_continuous

_NEVER_CONTINUOUS = 3
_LARGEST_SMALL_CLASS = 1000


def literal_table(source: Source) -> Table:
    """Return the table as an original tool would read it, with all its rows."""
    if source.objection is not None:
        raise InputError(source.objection)
    origin = Origin(source, range(source.n_features), np.ones(source.n_rows, bool))
    return checked(tabulate(source)).coming_from(origin)


def tabulate(source: Source, mended: tuple[Mend, ...] | None = None, left_out: frozenset[int] = frozenset()) -> Table:
    """Return the table with all its rows, labelled or not."""
    is_declared = source.target.kind in ("levels", "categorical")
    wanted = "classes" if is_declared and source.target_type == "auto" else source.target_type
    labels, classes = _read_target(source, wanted)
    table = Table(
        source.values,
        labels,
        classes,
        source.words,
        source.names,
        source.target.name,
        dates=frozenset(column for column, kind in source.kinds.items() if kind == "times"),
        target_position=source.target_position,
        arff=replace(source.arff, target_kind="nominal") if source.arff and wanted == "classes" else source.arff,
        missing_words=source.missing_words,
        day_first=source.day_first,
        has_text_labels=source.has_text_labels,
        frame_types=source.frame_types,
        weights=source.weights,
        mended=mended,
        left_out=left_out,
        guessed_classes=wanted == "auto" and bool(classes) and all(map(looks_numeric, classes)),
    )
    return table if source.groups is None else replace(table, groups=as_groups(source.groups, table.is_labelled))


def checked(table: Table) -> Table:
    """Refuse a table that no method can use."""
    if table.n_features == 0:
        raise InputError(
            f"The table has 0 feature(s) (shape=({table.n_samples}, 0)) while a minimum of 1 is required. "
            "Give at least one column besides the target."
        )
    if not table.is_labelled.any():
        raise InputError(
            f"The table has no row with a label in {table.target!r}. Give labelled rows, or name another target."
        )
    if table.n_classes == 1:
        raise InputError(
            f"The target {table.target!r} has only one class, {table.classes[0]!r}. "
            "Give rows of at least two classes, or name another target."
        )
    return table


def as_groups(column: Column, is_labelled: Mask) -> Indices:
    """Number the groups. Only a row without a label may lack one."""
    codes = encode_column(column.values, column.name, nominal=True).values
    if (lacking := np.flatnonzero(np.isnan(codes) & is_labelled)).size:
        raise InputError(f"Data row {lacking[0] + 1} has no group. Give every row one, if need be one of its own.")
    return np.nan_to_num(codes, nan=len(codes)).astype(np.int64)


def _read_target(source: Source, wanted: str) -> tuple[Array, Levels]:
    """Return the `labels` and the `classes` of the table."""
    target = source.target
    if not target.words and wanted != "classes" and (wanted == "numeric" or _starts_continuous(target.values)):
        return _finite(target.values, target.name), ()
    if wanted != "numeric" and not target.words and (small := _as_few_small_classes(target.values)):
        return small
    coded = target if target.words else encode_column(_finite(target.values, target.name), target.name, nominal=True)
    labels, classes = np.where(np.isnan(coded.values), -1, coded.values).astype(np.int64), coded.words
    if wanted == "classes":
        return labels, classes
    word = next((label for label in classes if not looks_numeric(label)), None)
    if word is not None and wanted == "numeric":
        raise InputError(f"The target {quoted(target.name)} holds {quoted(word)}, which is not a number. Check it.")
    n_rows = int(np.count_nonzero(labels >= 0))
    if word is not None or not (wanted == "numeric" or _are_continuous(classes, n_rows, source.arff is not None)):
        return labels, classes
    numbers = target.with_numbers(_numbers(classes, source.decimal)) if target.words else target
    return _finite(numbers.values, target.name), ()


def _as_few_small_classes(numbers: Floats) -> tuple[Indices, Levels] | None:
    """Return the labels and classes of the usual target, which is a few small whole numbers, without sorting it."""
    if not (len(numbers) and 0 <= numbers.min() < numbers.max() < _LARGEST_SMALL_CLASS):
        return None
    occurs = np.bincount(whole := numbers.astype(np.int64)) > 0
    classes = occurs.nonzero()[0].tolist()
    if (whole != numbers).any() or looks_continuous(len(classes), len(numbers), has_fractions=False):
        return None
    return whole if len(classes) == len(occurs) else (occurs.cumsum() - 1)[whole], tuple(map(str, classes))


def _finite(numbers: Array, name: str) -> Floats:
    if np.isinf(numbers).any():
        raise InputError(f"The target {quoted(name)} holds an infinite value. Replace it, or mark it as missing.")
    return np.array(numbers, np.float64)


def _starts_continuous(numbers: Array) -> bool:
    """Return whether the first rows alone look continuous, which saves finding a long column's distinct values."""
    return len({number for number in numbers[: 4 * ENOUGH_ROWS].tolist() if number % 1 > 0}) > ENOUGH_ROWS


def _are_continuous(numbers: Levels, n_rows: int, is_declared_numeric: bool) -> bool:
    if len(numbers) <= _NEVER_CONTINUOUS:
        return is_declared_numeric and len(numbers) == 1  # it could not be classes, and Weka takes it
    reader = NumberReader(".", ())
    values = (reader.read(number.replace(",", ".")) for number in numbers)
    return looks_continuous(len(numbers), n_rows, any(value is None or value % 1 > 0 for value in values))


def _numbers(words: Levels, decimal: str | None) -> list[float]:
    reader = NumberReader(decimal or guess_decimal((("the target", word) for word in words), None), ())
    numbers, strays = reader.read_all(list(words))
    if strays:
        raise InputError(f"The target holds {quoted(words[strays[0]])}, which is not a number. Check --decimal.")
    return list(numbers)
