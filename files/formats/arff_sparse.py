"""This module reads sparse ARFF rows without filling in their zeros."""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from itertools import chain

import numpy as np

from fsparity.files.formats.arff_syntax import CLOSE, MISSING, OPEN
from fsparity.files.limits import check_size
from fsparity.files.text.cells import Row
from fsparity.files.text.gathering import Destination
from fsparity.files.text.lines import first_few
from fsparity.plumbing.arrays import Array
from fsparity.source.model import Levels
from fsparity.source.numerals import NumberReader

_WORDS_PER_BLOCK = 1 << 16
_MOST_CELLS_KEPT_DENSE = 1 << 22  # such a table takes less memory than importing SciPy does
_NUMBERS = NumberReader(None, [MISSING])


def load_sparse_rows(
    lines: Iterator[Row],
    width: int,
    levels: Mapping[int, Levels],
    dropped: Set[int],
    is_sparse: list[bool],
    load_dense: Callable[[list[Row]], tuple[Array, object]],
    into: Destination,
) -> Array:
    """Load the rows, as a SciPy matrix if the table is large and mostly 0. `is_sparse` gets an entry for each row.

    `load_dense` takes any row that is not plainly sparse, and says what is wrong with it, if anything.
    """
    by_levels = {
        own: {MISSING: math.nan} | {level: float(code) for code, level in enumerate(own)}
        for own in set(levels.values())
    }
    codes, is_nominal, is_kept = {column: by_levels[own] for column, own in levels.items()}, *np.zeros((2, width), bool)
    is_nominal[list(levels)], is_kept[np.delete(np.arange(width), list(dropped))] = True, True

    def convert(rows: list[Row]) -> tuple[Array, Array, Array]:
        """Return each row's number of stored cells, and the columns and values of those cells."""
        try:
            if any(words[0] != OPEN or words[-1] != CLOSE or len(words) % 2 for _, words in rows):
                raise ValueError("not plainly sparse")
            words = np.fromiter(chain.from_iterable(words[1:-1] for _, words in rows), object)
            sizes, cells = np.array([len(words) // 2 - 1 for _, words in rows]), words[1::2]
            columns = np.fromiter(map(int, words[::2]), np.int32)
            if (columns < 0).any() or (np.diff(np.arange(len(rows)).repeat(sizes) * width + columns) <= 0).any():
                raise ValueError("out of order")
            values, nominal, numeric = np.zeros(len(cells)), is_nominal[columns], (is_kept & ~is_nominal)[columns]
            values[nominal] = [
                codes[at][word] for at, word in zip(columns[nominal].tolist(), cells[nominal], strict=True)
            ]
            values[numeric], strays = _NUMBERS.read_all(cells[numeric].tolist())
            if strays:
                raise ValueError("not a number")
        except (ValueError, LookupError, OverflowError):
            if len(rows) > 1:
                sizes, columns, values = map(np.concatenate, zip(*(convert([row]) for row in rows), strict=True))
                return sizes, columns, values
            ((values,), _) = load_dense(rows)
            columns = np.flatnonzero((values != 0) | np.signbit(values)).astype(np.int32)
            return np.array([len(columns)]), columns, values[columns]
        is_sparse.extend([True] * len(rows))
        return sizes, columns, values

    blocks = map(convert, iter(lambda: first_few(lines, lambda row: len(row[1]), _WORDS_PER_BLOCK), []))
    few = first_few(blocks, lambda block: len(block[0]) * width, _MOST_CELLS_KEPT_DENSE + 1, least=1)
    if len(is_sparse) * width <= _MOST_CELLS_KEPT_DENSE:
        sizes, columns, values = map(np.concatenate, zip(*few, strict=True))
        dense = np.zeros((len(sizes), width))
        dense[np.arange(len(sizes)).repeat(sizes), columns] = values
        return dense
    from scipy.sparse import csr_array

    matrix = into.sparse(
        csr_array((values, columns, np.append(0, sizes.cumsum())), (len(sizes), width))
        for sizes, columns, values in chain(few, blocks)
    )
    if into.site is None and len(is_sparse) * width <= 4 * matrix.nnz:
        check_size(*matrix.shape)
        matrix = matrix.toarray("C")
    return matrix  # type: ignore[no-any-return]
