"""Hands rows with nothing unusual in them to a compiled parser: NumPy's, or for a long file Arrow's.

Both round correctly, as Python's `float` does. Whatever they stumble on is left to `load_cells`, which can say why.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Set
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.errors import InputError
from fsparity.core.files.text.cells import Cells, stacked

_WORTH_IMPORTING_ARROW = 1 << 22
_WIDEST_FOR_ARROW = 2000  # it spends some microseconds on each column of each chunk


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None
    missing: Collection[str]


def load_plain_cells(chunks: Iterable[str], size: int, dialect: Dialect, width: int, as_text: Set[int]) -> Cells | None:
    """`chunks` are whole lines, of about `size` characters in all. Text comes with any spaces round it."""
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    parse = _by_arrow if size >= _WORTH_IMPORTING_ARROW and width <= _WIDEST_FOR_ARROW else _by_numpy
    convert = partial(parse, dialect, width, sorted(as_text), vocabulary.__getitem__)
    try:
        values = stacked((convert(chunk) for chunk in chunks if chunk and not chunk.isspace()), width)
    except InputError:
        raise
    except ValueError:
        return None
    return Cells(values, np.fromiter(vocabulary, object), {})


def _by_numpy(dialect: Dialect, width: int, as_text: list[int], code_of: Callable[[str], int], chunk: str) -> Floats:
    lines: Iterable[str] = filter(str.strip, chunk.replace("\r", "\n").split("\n"))
    converters: dict[Any, Any] = dict.fromkeys(as_text, code_of)
    lines = (line + "\n" for line in lines) if dialect.quote and dialect.quote in chunk else lines  # to show in a quote
    return np.loadtxt(
        lines, delimiter=dialect.delimiter, converters=converters, comments=None, quotechar=dialect.quote, ndmin=2
    )


def _by_arrow(dialect: Dialect, width: int, as_text: list[int], code_of: Callable[[str], int], chunk: str) -> Floats:
    import pyarrow as pa
    from pyarrow import csv

    names, words = [*map(str, range(width))], pa.dictionary(pa.int32(), pa.string())
    types = dict.fromkeys(names, pa.float64()) | {names[column]: words for column in as_text}
    table = csv.read_csv(
        pa.BufferReader(chunk.encode()),
        csv.ReadOptions(column_names=names, block_size=1 << 22),
        csv.ParseOptions(delimiter=dialect.delimiter, quote_char=dialect.quote or False),
        csv.ConvertOptions(column_types=types, null_values=list(dialect.missing)),
    )
    values, numeric, start = np.empty((table.num_rows, width)), np.delete(np.arange(width), as_text), 0
    is_unbroken = len(numeric) and numeric[-1] - numeric[0] < len(numeric)
    for batch in table.to_batches():  # by these ways out of Arrow, it does not import pandas
        block, start = values[start : start + batch.num_rows], start + batch.num_rows
        if len(numeric) and len(block):
            numbers = batch.select(numeric.tolist()).to_tensor(null_to_nan=True).to_numpy()
            block[:, slice(numeric[0], numeric[-1] + 1) if is_unbroken else numeric] = numbers
        for column in as_text:
            codes = np.array([*map(code_of, batch[column].dictionary.to_pylist())])
            block[:, column] = codes[np.from_dlpack(batch[column].indices).astype(np.int64)]
    return values
