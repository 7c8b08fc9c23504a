"""This module recognises rows that belong to the header. They lose their label, and so do not train."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from fsparity.blocks.matrix import dense
from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.gaps import is_gap
from fsparity.mending.recognition import holds_quantities, is_quantity
from fsparity.plumbing.arrays import Indices, Mask
from fsparity.source.numerals import looks_numeric

_READ_AS_TEXT = ("text", "categorical")
_MOST_ROWS_UNDER_THE_NAMES = 2  # such as units and a description


def set_aside_header_rows(draft: Draft) -> Iterator[int]:
    text = {position for position, kind in draft.kinds.items() if kind in _READ_AS_TEXT}
    if not text or (text == {TARGET} and not draft.source.is_file):
        return
    if draft.source.names is None and "".join(word for position in text for word in draft.words[position]).isdigit():
        return  # an array of codes holds neither names nor units
    draft.is_data[list(_HeaderRows(draft, text))] = False
    for position in () if draft.is_data.all() else text | {TARGET}:
        column = draft[position]
        if np.isnan(column.values[~draft.is_data]).all():
            continue
        column = column._replace(values=np.where(draft.is_data, column.values, np.nan))
        if column.words:
            remaining = set(np.unique(column.values[~np.isnan(column.values)]).tolist())
            column = column.respelled([word if at in remaining else None for at, word in enumerate(column.words)])
        draft[position] = column
        yield position


class _HeaderRows:
    """This yields the position of each header row. A table that was joined from several has a header for each block."""

    def __init__(self, draft: Draft, text: set[int]) -> None:
        self._draft, self._text = draft, text
        self._repeats: list[int] = np.flatnonzero(self._repeats_the_names()).tolist()
        self._counts: dict[int, Indices] = {}

    def __iter__(self) -> Iterator[int]:
        n_rows = self._draft.source.n_rows
        yield from self._repeats
        for names in (-1, *self._repeats):
            below = range(names + 1, min(names + 1 + _MOST_ROWS_UNDER_THE_NAMES, n_rows))
            yield from takewhile(self._holds_units, below)
            yield from takewhile(self._is_caption, range(names - 1, 0, -1))
        yield from takewhile(self._is_footnote, range(n_rows - 1, 0, -1))

    def _repeats_the_names(self) -> Mask:
        """Mark the rows that repeat the names. Such a row makes text of every column whose name is not a number."""
        draft, source = self._draft, self._draft.source
        others = (name for position, name in enumerate(source.names or ()) if position not in self._text)
        if source.names is None or not all(map(looks_numeric, others)):
            return np.zeros(source.n_rows, bool)
        named = [position for position in self._text if position != TARGET or source.is_file]
        repeats = np.full(source.n_rows, 2 * sum(map(self._holds_own_name, named)) > len(named))
        if repeats.any() and not any(holds_quantities(draft.words[position]) for position in named):
            repeats &= self._holds_own_name(TARGET)  # in a table of baskets, the column "bread" holds that word too
        return repeats

    def _holds_own_name(self, position: int) -> Mask | bool:
        name = self._draft.name(position)
        spellings = {name, name.lower(), name.upper(), f"\ufeff{name}"}  # files that were joined whole keep their marks
        codes = [code for code, word in enumerate(self._draft.words[position]) if word in spellings]
        return bool(codes) and np.isin(self._draft[position].values, codes)

    def _holds_units(self, row: int) -> bool:
        """Return whether the row holds units: words where other rows have quantities, and nothing that they have."""
        words = self._strange_words(row) or {}
        n_units = sum(not is_gap(word) and holds_quantities(self._draft.words[at]) for at, word in words.items())
        return n_units > 1 or (n_units == 1 and (len(words) == 1 or self._draft.has_labels))

    def _is_caption(self, row: int) -> bool:
        words = self._strange_words(row)
        return words is not None and len(words) <= (self._draft.source.n_features > 1)

    def _is_footnote(self, row: int) -> bool:
        """Return whether the row is a footnote that would become a class, as it does if the target stands first.

        With the target elsewhere, a footnote merely lacks a label.
        """
        is_first = self._draft.source.target_position == 0
        return is_first and not np.isnan(self._draft[TARGET].values[row]) and self._is_caption(row)

    def _strange_words(self, row: int) -> dict[int, str] | None:
        """Return the words of a row by their columns, or None if any cell is one that a row of data could have."""
        draft, words = self._draft, {}
        cells = np.append(dense(draft.source.values[[row]]), draft[TARGET].values[row])
        for position in np.flatnonzero(~np.isnan(cells)):
            at = TARGET if position == len(cells) - 1 else int(position)
            if at not in self._text or self._count(at, code := int(cells[position])) > 1 + len(self._repeats):
                return None
            words[at] = draft.words[at][code]
        return None if any(map(is_quantity, words.values())) else words

    def _count(self, position: int, code: int) -> int:
        if position not in self._counts:
            codes = self._draft[position].values
            self._counts[position] = np.bincount(codes[~np.isnan(codes)].astype(np.int64))
        return int(self._counts[position][code])
