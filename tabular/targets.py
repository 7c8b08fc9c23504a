"""This module decides whether a target is classes or numbers. One rule serves files, frames and arrays."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.tabular.table import Table
from fsparity.tabular.weights import refuse_weights

Wanted = Literal["auto", "classes", "numeric"]

ENOUGH_ROWS = 10
"""With fewer rows than this, values that all differ may well be chance."""
MANY_CLASSES = 20

_MOST_CLASSES = 100
_ROWS_PER_CLASS = 5


def checked_target_type(wanted: str) -> str:
    if not isinstance(wanted, str) or wanted not in get_args(Wanted):
        raise InputError(f"target_type={quoted(wanted)} is not valid. Give 'auto', 'classes' or 'numeric'.")
    return wanted


def nearly_all_differ(n_values: int, n_rows: int) -> bool:
    return n_values >= ENOUGH_ROWS and n_values > 0.9 * n_rows


def looks_continuous(n_values: int, n_rows: int, has_fractions: bool) -> bool:
    """Return whether a target looks continuous, given `n_values` distinct numbers in `n_rows` labelled rows."""
    if has_fractions:
        return n_values > ENOUGH_ROWS or n_values > max(3, n_rows / 2)
    many = min(_MOST_CLASSES, max(MANY_CLASSES, n_rows / _ROWS_PER_CLASS))
    return n_values > many or nearly_all_differ(n_values, n_rows)


def with_target_type(table: Table, wanted: str) -> Table:
    """Return the table with all its rows, and with its target read as the caller asks."""
    table = table.with_unlabelled or table
    if checked_target_type(wanted) == "auto":
        return table
    return (_as_classes(table) if wanted == "classes" else _as_numbers(table)).coming_from(table.origin)


def is_declared_numeric(table: Table) -> bool:
    """Return whether the target is held as classes, being a few codes, although its file declares it numeric."""
    return table.target_type == "classes" and table.arff is not None and table.arff.target_kind != "nominal"


def class_weights(table: Table) -> Floats:
    """Return the weight of each class's rows, which is their number unless they have weights."""
    return np.bincount(table.labels[table.is_labelled], table.row_weights[table.is_labelled], table.n_classes).astype(
        float
    )


def for_classifying(table: Table, purpose: str) -> Table:
    """Return the labelled rows without their ARFF traits, for work that draws its own samples and needs classes."""
    if table.target_type == "numeric":
        raise needs_classes(table, purpose)
    refuse_weights(table.labelled().weights, purpose)
    return replace(table.labelled(), arff=None, target_position=None)


def needs_classes(table: Table, purpose: str, alternatives: str = "") -> InputError:
    numbers = table.labels[table.is_labelled]
    return InputError(
        f"The target {table.target!r} looks continuous, with {len(np.unique(numbers)):,} values in {len(numbers):,} "
        f"rows, and {purpose} needs classes. Name the class column with --target, or pass --target-type classes "
        f"(in Python, target_type='classes') if each value is a class. {alternatives}".strip()
    )


def _as_numbers(table: Table) -> Table:
    if table.target_type == "numeric":
        return table
    try:
        numbers = np.array([*map(float, table.classes), np.nan])
    except ValueError as error:
        raise InputError(
            f"The target {table.target!r} is not numeric ({error}). Name another target, or leave out the target type."
        ) from None
    return replace(table, labels=numbers[table.labels], classes=(), guessed_classes=False)


def _as_classes(table: Table) -> Table:
    arff = table.arff and replace(table.arff, target_kind="nominal")
    if table.target_type == "classes":
        return replace(table, arff=arff, guessed_classes=False)
    distinct = np.unique(table.labels[table.is_labelled])
    if len(distinct) < 2:
        raise InputError(f"The target {table.target!r} has only one class. Name another target.")
    labels = np.where(table.is_labelled, distinct.searchsorted(table.labels), -1)
    classes = tuple(repr(value).removesuffix(".0") for value in distinct.tolist())
    return replace(table, labels=labels, classes=classes, arff=arff)
