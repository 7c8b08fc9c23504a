"""These rules depend on the method, and so mend a table as it is handed to one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsparity.blocks.matrix import with_columns
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Indices, Mask
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.model import Column
from fsparity.tabular.table import Origin, Table
from fsparity.tabular.targets import MANY_CLASSES, class_weights, is_declared_numeric, with_target_type
from fsparity.tabular.weights import USE_A_WRAPPER, refuse_weights, unless_all_one

_SHARE_THAT_MAKES_THE_REST_RARE = 0.85
_FEWEST_ROWS_TO_BALANCE = 5
_LEAST_MEAN_WEIGHT = 0.1
_SUM_OF_SHARES = 1.01  # allows for rounded ones


@dataclass
class Handover:
    """A handover holds a table and a method's parameters, which the rules change in place."""

    table: Table
    method: Method
    params: Params
    samples: list[Indices] = field(default_factory=list)
    """These are the rows of each balanced sample. If there are any, the method runs on them and not on the whole table.
    """


def drop_unlabelled_rows(handover: Handover) -> Iterator[str]:
    whole = handover.table
    if not (is_labelled := whole.is_labelled).all():
        handover.table = _with_own_levels(whole.labelled(), whole.origin)
        handover.params = with_splits_among(handover.params, is_labelled)
        if (~is_labelled & (True if whole.origin is None else whole.origin.is_data)).any():
            yield whole.target


def drop_weightless_rows(handover: Handover) -> Iterator[str]:
    """Drop the rows of weight 0, which in Weka still fill folds, set ranges and stand in the way of neighbours."""
    whole, method = handover.table, handover.method
    if whole.weights is not None and 0 < np.count_nonzero(counts := whole.weights > 0) < whole.n_samples:
        handover.table = whole.take_rows(np.flatnonzero(counts))
        handover.params = with_splits_among(handover.params, counts)
        yield whole.target
    if not method.evaluator.under(handover.params).accepts.heeds_weights:
        user = f"{method.id}, whose original leaves them out of its scores,"
        refuse_weights(handover.table.weights, user, USE_A_WRAPPER)


def scale_up_small_weights(handover: Handover) -> Iterator[str]:
    """Scale up weights that are shares. Learners take weights for counts of rows, and would see next to no data."""
    table = handover.table
    if table.weights is not None and handover.method.learner is not None:
        total = math.fsum(table.weights.tolist())
        if 0 < total <= max(_SUM_OF_SHARES, _LEAST_MEAN_WEIGHT * table.n_samples):
            handover.table = replace(table, weights=unless_all_one(table.weights / total * table.n_samples))
            yield table.target


def _with_own_levels(table: Table, origin: Origin | None) -> Table:
    """Return the table with the levels that it would have had if the unlabelled rows had never been there."""
    if origin is None or table.is_sparse:
        return replace(table)  # the copy forgets the unlabelled rows
    values, levels = table.values, dict(table.levels)
    for column, words in table.levels.items():
        if origin.source.kinds.get(origin.columns[column]) == "text":
            codes = table.column_block(column, column + 1)[:, 0]
            found, firsts = np.unique(codes[~np.isnan(codes)].astype(np.int64), return_index=True)
            order = [words[code] for code in (found if origin.source.sorts_words else found[firsts.argsort()])]
            if order:
                _, codes[:], _, levels[column] = Column("", codes, "text", words).respelled(words, order)
                values = values if table.blocked is None else with_columns(values, {column: codes})
    return replace(table, values=values, levels=levels)


def with_splits_among(params: Params, is_kept: Mask) -> Params:
    """Renumber the rows of a `cv` that lists them, for a table that keeps only some of its rows."""
    splits: Any = params.get("cv")
    splits = list(splits.split()) if hasattr(splits, "test_fold") else splits
    if not isinstance(splits, list):
        return params
    rows, renumbered = np.arange(len(is_kept)), is_kept.cumsum() - 1
    try:
        sides = [[rows[np.asarray(side)] for side in split] for split in splits]
    except (IndexError, TypeError) as error:
        raise InputError(f"cv cannot split these {len(rows):,} rows: {error}. Change it.") from error
    return params | {"cv": [tuple(renumbered[side[is_kept[side]]] for side in split) for split in sides]}


def forget_sparse_rows(handover: Handover) -> Iterator[str]:
    """Treat sparse rows as dense, because Weka's distances leave a sparse row's zeros out of a column's range."""
    table = handover.table
    if table.arff is not None and table.arff.sparse_rows is not None:
        handover.table = replace(table, arff=replace(table.arff, sparse_rows=None))
        if _measures_distances(handover):
            yield from (name for column, name in enumerate(table.features) if column not in table.levels)


def count_arff_dates(handover: Handover) -> Iterator[str]:
    """Treat ARFF dates as numbers, because two dates never differ in Weka's distances."""
    table = handover.table
    if table.arff is not None and (table.dates or table.arff.target_kind == "date"):
        is_date = table.arff.target_kind == "date"
        arff = replace(table.arff, target_kind="numeric") if is_date else table.arff
        handover.table = replace(table, dates=frozenset(), arff=arff)
        if _measures_distances(handover):
            yield from (*(table.features[column] for column in sorted(table.dates)), *[table.target] * is_date)


def _measures_distances(handover: Handover) -> bool:
    return any(part.measures_distances for part in handover.method.chosen_parts(handover.params))


def take_codes_as_classes(handover: Handover) -> Iterator[str]:
    table, taken = handover.table, handover.method.targets(handover.params)
    if is_declared_numeric(table) and "numeric" not in taken:
        handover.table = with_target_type(table, "classes")
        yield table.target
    elif table.guessed_classes and table.arff is None and table.n_classes > MANY_CLASSES and len(taken) > 1:
        raise InputError(
            f"The target {quoted(table.target)} holds {table.n_classes} whole numbers, which may be classes or a "
            f"quantity, and {handover.method.id} takes either. Pass --target-type classes or --target-type numeric "
            "(in Python, target_type=)."
        )


def has_rare_class(table: Table) -> bool:
    """Return whether one class is so large that accuracy rewards ignoring the others."""
    if not table.classes or is_declared_numeric(table):
        return False
    sizes = class_weights(table)
    return bool(_SHARE_THAT_MAKES_THE_REST_RARE * sizes.sum() <= sizes.max() < sizes.sum())


def balance_classes(handover: Handover) -> Iterator[str]:
    """Draw balanced samples. Each has all the rare rows, and equally many common rows that no other sample has.

    Rows that have weights need no sample, as the common class can simply be weighed down.
    """
    table, params = handover.table, handover.params
    wanted = max(part.balanced_samples for part in handover.method.chosen_parts(params))
    if not (wanted and has_rare_class(table)):
        return
    is_common = table.labels == (sizes := class_weights(table)).argmax()
    rare = np.flatnonzero(~is_common)
    if table.weights is not None:
        factors = np.where(is_common, (sizes.sum() - sizes.max()) / sizes.max(), 1)
        handover.table = replace(table, weights=unless_all_one(table.weights * factors))
        yield table.target
    elif len(rare) >= _FEWEST_ROWS_TO_BALANCE:
        common = np.random.default_rng(params["seed"] % 2**32).permutation(np.flatnonzero(is_common))
        count = min(wanted, len(common) // len(rare))
        handover.samples = [np.sort(np.append(rare, own)) for own in np.split(common[: count * len(rare)], count)]
        yield table.target
