"""This module lets Arrow split a long file whose rows have nothing unusual in them. Arrow decides no column's type.

Arrow rounds correctly, as Python's `float` does. Whatever it stumbles on is left to `load_cells`, which can say why.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Set
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from fsparity.files.limits import check_size
from fsparity.files.text.cells import Loaded
from fsparity.files.text.lines import Text
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.errors import InputError

_WORTH_IMPORTING_ARROW = 1 << 21
_WIDEST_FOR_ARROW = 200_000  # it spends some microseconds on each column of each block
_BYTES_PER_COLUMN = 4096  # this sets the size of a block
_LINES_MEASURED = 100


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None
    missing: Collection[str]
    comment: tuple[str, ...] = ()
    """A line that starts with one of these is not a row."""


def load_by_arrow(text: Text, skip_lines: int, dialect: Dialect, width: int, as_text: Set[int]) -> Loaded | None:
    """Load the cells, or return None if the file does not suit Arrow. Words keep any spaces round them."""
    if text.size < _WORTH_IMPORTING_ARROW or width > _WIDEST_FOR_ARROW:
        return None
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    try:
        values = _parse(text, skip_lines, dialect, width, sorted(as_text), vocabulary.__getitem__)
    except InputError:
        raise
    except ValueError:
        return None
    return Loaded(values, np.fromiter(vocabulary, object), {})


def _parse(
    text: Text, skip_lines: int, dialect: Dialect, width: int, as_text: list[int], code_of: Callable[[str], int]
) -> Floats:
    """Parse the file into an array in column order, as Arrow holds it."""
    import pyarrow as pa
    from pyarrow import csv

    first_lines = [*islice(text.lines(), skip_lines, skip_lines + _LINES_MEASURED)]
    check_size(text.size * len(first_lines) // sum(map(len, first_lines)), width)
    names, words = [*map(str, range(width))], pa.dictionary(pa.int32(), pa.string())
    types = dict.fromkeys(names, pa.float64()) | {names[column]: words for column in as_text}
    block_size = max(1 << 22, min(text.size, _BYTES_PER_COLUMN * width))
    with text.unzipped() as stream:
        table = csv.read_csv(
            stream,
            csv.ReadOptions(column_names=names, skip_rows=skip_lines, block_size=block_size, encoding=text.encoding),
            csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote or False,
                invalid_row_handler=lambda row: "skip" if row.text.startswith(dialect.comment) else "error",
            ),
            csv.ConvertOptions(column_types=types, null_values=list(dialect.missing)),
        )
    values, start = np.empty((table.num_rows, width), order="F"), 0
    for batch in filter(len, table.to_batches()):  # these conversions keep Arrow from importing pandas
        block, start = values[start : start + len(batch)], start + len(batch)
        for column, cells in enumerate(batch.columns):
            if pa.types.is_dictionary(cells.type):
                block[:, column] = np.take(
                    [*map(code_of, cells.dictionary.to_pylist())], np.from_dlpack(cells.indices).astype(np.int64)
                )
            elif cells.null_count:
                block[:, column] = batch.select([column]).to_tensor(null_to_nan=True).to_numpy()[:, 0]
            else:
                block[:, column] = np.from_dlpack(cells)
    return values
