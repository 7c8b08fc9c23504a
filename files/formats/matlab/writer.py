"""This module writes a MATLAB file with the matrix X, the labels Y and the cell array featureNames."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import savemat

from fsparity.blocks.matrix import dense
from fsparity.files.excerpt import Excerpt, Heading
from fsparity.files.formats.matlab.variables import LEVELS
from fsparity.files.spelling import as_typed
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.errors import InputError, TooLargeError
from fsparity.plumbing.memory import free_bytes
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.sizes import as_size
from fsparity.source.numerals import EXACT_IN_A_FLOAT

_LARGEST_VARIABLE = (1 << 31) - 1024
_ALWAYS_FITS = 1 << 24
_INSTEAD = "Write .parquet or .csv instead."
_DAY, _DATENUM_OF_1970 = 86_400_000, 719_529
_MATRIX, _INT8, _INT32, _UINT32, _UTF16 = 14, 1, 5, 6, 17
_CELL_CLASS, _CHAR_CLASS = 1, 4


def write_matlab(excerpt: Excerpt, path: Path) -> None:
    features = excerpt.headings[: len(excerpt.headings) - excerpt.has_target]
    values = _gathered(excerpt)
    _refuse_long_integers(excerpt, values)
    numbers = [_as_numbers(heading) for heading in excerpt.headings]
    variables = {"X": _matrix(values[:, : len(features)], features, numbers)}
    texts = [_cell_array([_text(heading.name) for heading in features], "featureNames")]
    worded = [heading.levels if own is None else () for heading, own in zip(features, numbers, strict=False)]
    if any(worded):
        texts.append(_cell_array([_cell_array([*map(_text, words)]) for words in worded], LEVELS))
    if excerpt.has_target:
        target, labels = excerpt.headings[-1], dense(values[:, -1:])
        if target.levels and numbers[-1] is None:
            words, codes = [*map(_text, target.levels), _text("")], np.nan_to_num(labels[:, 0], nan=-1).astype(np.int64)
            _check_size(int(np.take([*map(len, words)], codes).sum()), "Y")
            texts.append(_cell_array([words[code] for code in codes.tolist()], "Y", is_column=True))
        else:
            variables["Y"] = _recoded(labels, target, numbers[-1])
    with path.open("wb") as stream:
        savemat(stream, variables)
        stream.writelines(texts)


def _check_size(n_bytes: int, what: str) -> None:
    if n_bytes > _LARGEST_VARIABLE:
        raise InputError(f"It would take {as_size(n_bytes)} to store {what}, and .mat allows 2 GiB. {_INSTEAD}")
    if n_bytes > _ALWAYS_FITS and (needed := 3 * n_bytes) > (free := free_bytes()):  # writing makes two copies
        raise TooLargeError(f"Writing {what} to a .mat file", needed, free, _INSTEAD)


def _gathered(excerpt: Excerpt) -> Any:
    """Return all the excerpt's blocks as one new matrix, since MATLAB stores it column by column."""
    n_rows, n_columns = len(excerpt.sparse_rows), len(excerpt.headings)
    what = f"a matrix of {n_rows:,} rows and {n_columns:,} columns"
    if excerpt.is_sparse:
        _check_size(12 * sum(block.nnz for block in excerpt.blocks), what)
        return sparse.vstack([*excerpt.blocks], "csc", np.float64)
    _check_size(8 * n_rows * n_columns, what)
    values, start = np.empty((n_rows, n_columns), order="F"), 0
    for block in excerpt.blocks:
        values[start : (start := start + len(block))] = block
    return values


def _refuse_long_integers(excerpt: Excerpt, values: Any) -> None:
    stored = values.data if excerpt.is_sparse else values
    if not ((stored >= EXACT_IN_A_FLOAT) | (stored <= -EXACT_IN_A_FLOAT)).any():
        return
    for row in excerpt.rows():
        for heading, (cell, number) in zip(excerpt.headings, row, strict=True):
            own = as_typed(heading, cell, number) if abs(number) >= EXACT_IN_A_FLOAT else None
            if isinstance(own, int) and own != number:
                raise InputError(
                    f"{quoted(heading.name)} holds {own}, which a matrix of doubles would round. {_INSTEAD}"
                )


def _as_numbers(heading: Heading) -> Floats | None:
    """Return the levels as numbers, if that loses nothing of them."""
    typed = [as_typed(heading._replace(holds_numbers=True), level, 0.0) for level in heading.levels]
    are_numbers = all(type(each) in (int, float) and abs(each) < EXACT_IN_A_FLOAT for each in typed)
    return np.array(typed, np.float64) if typed and are_numbers and len({*typed}) == len(typed) else None


def _recoded(column: Floats, heading: Heading, numbers: Floats | None) -> Floats:
    """Return a column with dates as MATLAB's `datenum`, and levels as their own numbers or as codes from 1."""
    if numbers is not None:
        return np.asarray(np.append(numbers, np.nan)[np.nan_to_num(column, nan=-1).astype(np.int64)])
    return column + 1 if heading.levels else column / _DAY + _DATENUM_OF_1970 if heading.is_time else column


def _matrix(values: Any, headings: Sequence[Heading], numbers: Sequence[Floats | None]) -> Any:
    changed = [at for at, heading in enumerate(headings) if heading.levels or heading.is_time]
    if sparse.issparse(values):
        if all(own is not None and own[0] == 0 for own in (numbers[at] for at in changed)):
            for at in changed:
                stored = values.data[values.indptr[at] : values.indptr[at + 1]]
                stored[:] = _recoded(stored, headings[at], numbers[at])
            return values
        _check_size(8 * values.shape[0] * values.shape[1], "a dense matrix of the levels' codes")
        values = values.toarray()
    for at in changed:
        values[:, at] = _recoded(values[:, at], headings[at], numbers[at])
    return values


# SciPy writes text as UTF-8, of which Octave cuts off the end unless it is ASCII. MATLAB's own is UTF-16.
def _text(text: str) -> bytes:
    units = np.frombuffer(text.encode("utf-16-le", "replace"), "<u2").astype(np.uint16)
    return _array(_CHAR_CLASS, (min(1, len(units)), len(units)), "", _element(_UTF16, units))


def _cell_array(cells: Sequence[bytes], name: str = "", is_column: bool = False) -> bytes:
    return _array(_CELL_CLASS, (len(cells), 1) if is_column else (1, len(cells)), name, b"".join(cells))


def _array(kind: int, shape: tuple[int, int], name: str, content: bytes) -> bytes:
    flags, sizes = _element(_UINT32, struct.pack("II", kind, 0)), _element(_INT32, struct.pack("ii", *shape))
    return _element(_MATRIX, flags + sizes + _element(_INT8, name.encode()) + content)


def _element(kind: int, content: bytes | Array) -> bytes:
    content = bytes(content)
    return struct.pack("II", kind, len(content)) + content + bytes(-len(content) % 8)
