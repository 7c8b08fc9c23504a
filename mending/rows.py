"""Recognises rows that belong to the header and hold no data. They lose their label, and so do not train."""

from collections.abc import Iterator

import numpy as np

from fsparity.core.arrays import Mask
from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.gaps import is_gap
from fsparity.mending.recognition import holds_quantities, is_quantity
from fsparity.mending.spellings import folded
from fsparity.source.numerals import looks_numeric

_READ_AS_TEXT = ("text", "categorical")
_MOST_ROWS_UNDER_THE_NAMES = 2  # as units, and a description


def set_aside_header_rows(draft: Draft) -> Iterator[int]:
    text = [position for position, kind in draft.kinds.items() if kind in _READ_AS_TEXT]
    if text in ([], [TARGET]) and not (text and draft.source.is_file):
        return
    repeats = np.flatnonzero(_repeats_the_names(draft, text)).tolist()
    found = set(repeats)
    for names in (-1, *repeats):
        below = range(names + 1, min(names + 1 + _MOST_ROWS_UNDER_THE_NAMES, draft.source.n_rows))
        found.update(range(names + 1, next((row for row in below if not _holds_units(draft, row, text)), below.stop)))
        while names > 0 and _is_caption(draft, names - 1):
            found.add(names := names - 1)
    last = draft.source.n_rows - 1
    while last > 0 and _is_caption(draft, last) and not np.isnan(draft[TARGET].values[last]):
        found.add(last)  # a footnote under a target that stands first would be a class
        last -= 1
    if found:
        draft.is_data[list(found)] = False
        yield from _without_header_rows(draft, {*text, TARGET})


def _without_header_rows(draft: Draft, positions: set[int]) -> Iterator[int]:
    for position in sorted(positions):
        column = draft[position]
        if np.isnan(column.values[~draft.is_data]).all():
            continue
        column = column._replace(values=np.where(draft.is_data, column.values, np.nan))
        if column.words:
            remaining = set(column.values[~np.isnan(column.values)].tolist())
            column = column.respelled([word if at in remaining else None for at, word in enumerate(column.words)])
        draft[position] = column
        yield position


def _repeats_the_names(draft: Draft, text: list[int]) -> Mask:
    """A row of names makes text of every column, but for those that a number names."""
    source = draft.source
    named = [at for at in text if at != TARGET or source.is_file]
    if source.names is None or not named or not all(looks_numeric(name) for at, name in _others(draft)):
        return np.zeros(source.n_rows, bool)
    matches = {position: _holds_own_name(draft, position) for position in named}
    repeats = np.asarray(2 * sum(matches.values()) > len(matches))
    # In a table of baskets, the column "bread" holds the word "bread" too.
    in_target = _holds_own_name(draft, TARGET) if TARGET in text else np.zeros(source.n_rows, bool)
    return repeats if repeats.any() and any(holds_quantities(draft.words[at]) for at in named) else repeats & in_target


def _others(draft: Draft) -> Iterator[tuple[int, str]]:
    return ((at, name) for at, name in enumerate(draft.source.names or ()) if draft.kinds.get(at) not in _READ_AS_TEXT)


def _holds_own_name(draft: Draft, position: int) -> Mask:
    name = draft.name(position)
    spellings = {name, f"\ufeff{name}", f'\ufeff"{name}"', folded(name), name.upper()}  # files joined whole keep a mark
    return np.isin(draft[position].values, [at for at, word in enumerate(draft.words[position]) if word in spellings])


def _filled(draft: Draft, row: int) -> list[int]:
    cells = draft.source.values[[row]]
    cells = cells.toarray() if hasattr(cells, "toarray") else cells
    return np.flatnonzero(~np.isnan(cells[0])).tolist() + [TARGET] * (not np.isnan(draft[TARGET].values[row]))


def _is_alone(draft: Draft, position: int, row: int, most: int = 1) -> bool:
    """Return whether a cell holds a word that is no quantity, and that at most so many rows hold."""
    column = draft[position]
    if column.kind not in _READ_AS_TEXT or is_quantity(column.words[int(column.values[row])]):
        return False
    return bool(np.count_nonzero(column.values == column.values[row]) <= most)


def _is_caption(draft: Draft, row: int) -> bool:
    filled = _filled(draft, row)
    return not filled or (len(filled) == 1 and draft.source.n_features > 1 and _is_alone(draft, filled[0], row))


def _holds_units(draft: Draft, row: int, text: list[int]) -> bool:
    """A row of units has words where the other rows have quantities, and nothing that the other rows have."""
    filled = _filled(draft, row)
    n_blocks = 1 + int(_repeats_the_names(draft, text).sum()) if set(filled) <= set(text) else 0
    if not (n_blocks and all(_is_alone(draft, position, row, n_blocks) for position in filled)):
        return False
    cells = {position: draft.words[position][int(draft[position].values[row])] for position in filled}
    units = [at for at, word in cells.items() if not is_gap(word) and holds_quantities(draft.words[at])]
    return len(units) > 1 or (len(units) == 1 and (len(filled) == 1 or draft.has_labels))
