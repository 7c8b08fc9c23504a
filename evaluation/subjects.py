"""Finds a column that says which rows are about the same subject, such as a patient who was seen several times."""

from dataclasses import replace

import numpy as np

from fsparity.mending.names import names_whom_rows_are_about
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted, some_of
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Table

_FEWEST_SUBJECTS = 3
_ENOUGH_SUBJECTS = 10
_LARGEST_SHARE_OF_ONE = 0.2
_MOST_COLUMNS_COMPARED = 50
_SHARE_OF_THE_TARGET, _SHARE_OF_A_FEATURE = 0.8, 0.5


def grouped_by_subject(table: Table, may_group: bool) -> Table:
    """Return the table with its rows grouped by a column of subjects, if it has one. Stop if that is in doubt."""
    named = [at for at, name in enumerate(table.names or ()) if names_whom_rows_are_about(name)]
    candidates = sorted(at for at in {*named, *table.levels} if table.features[at] not in table.used)
    found = {}
    for column in candidates:
        if column not in named and table.n_levels[column] < _ENOUGH_SUBJECTS:
            continue
        subjects = _subjects(table, column)
        if subjects is not None and (column in named or _gathers_alike_rows(table, column, subjects)):
            found[column] = subjects
    if not found:
        return table
    column, subjects = next(iter(found.items()))
    name, count = table.features[column], subjects.max() + 1
    if not may_group or len(found) > 1 or column not in named or count < _ENOUGH_SUBJECTS:
        raise InputError(
            f"Several rows share each value of {some_of([table.features[at] for at in found])}. If those rows are "
            f"about one subject, a model could score by recognising it: give --groups {quoted(name)}. If the column is "
            "a real feature, name it in --use (in Python, groups= or use=)."
        )
    mend = Mend("subject", (name,), "left out, and each subject's rows stay in one fold (--use keeps it)")
    others = (each._replace(columns=tuple(one for one in each.columns if one != name)) for each in table.mended or ())
    mended = None if table.mended is None else (*(each for each in others if each.columns), mend)
    return replace(table, groups=subjects, left_out=table.left_out | {column}, mended=mended).coming_from(table.origin)


def _subjects(table: Table, column: int) -> Indices | None:
    """Return each row's subject, or None if the column does not repeat whole numbers or words. A gap stands alone."""
    values = table.column_block(column, column + 1)[:, 0]
    known = values[~np.isnan(values)]
    if (known != known.round()).any() or not _FEWEST_SUBJECTS <= len(np.unique(known)) < len(known):
        return None
    return np.asarray(np.unique(values, return_inverse=True, equal_nan=False)[1])


def _gathers_alike_rows(table: Table, column: int, subjects: Indices) -> bool:
    """Return whether the column forms many small groups, in each of which the target and the features hardly vary."""
    if subjects.max() + 1 < _ENOUGH_SUBJECTS or np.bincount(subjects).max() > _LARGEST_SHARE_OF_ONE * len(subjects):
        return False
    others = [at for at in table.usable_columns[: _MOST_COLUMNS_COMPARED + 1].tolist() if at != column]
    if not others or _share_between(table.target_values, subjects) < _SHARE_OF_THE_TARGET:
        return False
    shares = [_share_between(table.column_block(at, at + 1)[:, 0], subjects) for at in others]
    return bool(np.median(shares) > _SHARE_OF_A_FEATURE)


def _share_between(values: Floats, subjects: Indices) -> float:
    """Return the share of a column's variance that lies between subjects. It is about 0 for a random grouping."""
    is_known = np.isfinite(values)
    values, subjects = values[is_known].astype(np.float64), np.unique(subjects[is_known], return_inverse=True)[1]
    if (freedom := len(values) - len(sizes := np.bincount(subjects))) == 0 or np.ptp(values) == 0:
        return 0.0
    within = np.square(values - (np.bincount(subjects, values) / sizes)[subjects]).sum() / freedom
    return float(1 - within / values.var(ddof=1))
