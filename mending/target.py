"""This module checks that the target is the column that the user meant, and that no feature is a copy of it."""

from collections.abc import Iterator

import numpy as np

from fsparity.mending.draft import TARGET, Draft
from fsparity.plumbing.arrays import Array
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.numerals import looks_numeric
from fsparity.tabular.targets import nearly_all_differ

_NAMES_OF_A_TARGET = {"class", "label", "target"}


def check_choice_of_target(draft: Draft) -> None:
    source = draft.source
    if source.target_is_named or source.target.name.lower() in _NAMES_OF_A_TARGET:
        return
    for position, name in enumerate(source.names or ()):
        if name.lower() in _NAMES_OF_A_TARGET and position not in draft.use:
            raise InputError(
                f"The target may be {quoted(name)}, by its name, or {quoted(source.target.name)}, which is the last "
                "column. Name it with --target."
            )


def check_classes(draft: Draft) -> None:
    """Stop at text that cannot be classes, and at a last class that the end of the file has cut short."""
    name, classes = quoted(draft.name(TARGET)), draft.words[TARGET]
    if draft.kinds[TARGET] != "text" or all(map(looks_numeric, classes)):
        return
    n_rows = int(np.count_nonzero(draft.is_training))
    if draft.source.target_type == "auto" and nearly_all_differ(len(classes), n_rows):
        remedy = "Name the class column with --target" if draft.source.is_file else "Check y"
        raise InputError(
            f"The target {name} looks like a row id, with {len(classes):,} values in {n_rows:,} rows. "
            f"{remedy}, or pass {draft.as_written(TARGET)} if each value is a class."
        )
    code = draft[TARGET].values[-1]
    if draft.source.ends_mid_line and not np.isnan(code) and draft.counts(TARGET)[int(code)] == 1:
        last = classes[int(code)]
        if whole := next((label for label in classes if label != last and label.startswith(last)), None):
            raise InputError(
                f"The file ends in the class {quoted(last)}, which may be {quoted(whole)} cut short. "
                "Fetch the file again, or end its last line."
            )


def leave_out_copies_of_the_target(draft: Draft) -> Iterator[int]:
    """Leave out a feature that repeats the target and is named like one. A feature that only predicts it stays."""
    target = draft[TARGET]
    suspects = _NAMES_OF_A_TARGET | {target.name.lower(), f"{target.name.lower()}.1"}
    for position, name in enumerate(draft.source.names or ()):
        is_suspect = name.lower() in suspects and position not in draft.use and position not in draft.left_out
        if is_suspect and _go_together(draft[position].values[draft.is_training], target.values[draft.is_training]):
            draft.left_out.add(position)
            yield position


def _go_together(one: Array, other: Array) -> bool:
    """Return whether each value of either column always stands beside the same value of the other."""
    distinct, others = np.unique(one), np.unique(other)
    pairs = distinct.searchsorted(one) * len(others) + others.searchsorted(other)
    return len(np.unique(pairs)) == len(distinct) == len(others)
