"""This module lets Arrow split a long file whose rows have nothing unusual in them. Arrow decides no column's type.

Arrow rounds correctly, as Python's `float` does. Whatever it stumbles on is left to `load_cells`, which can say why.
"""

from collections import defaultdict
from collections.abc import Collection, Set
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from fsparity.blocks.base import Need
from fsparity.files.limits import check_size
from fsparity.files.text.cells import Loaded
from fsparity.files.text.gathering import Destination
from fsparity.files.text.lines import Text
from fsparity.plumbing.arrays import Array, Floats
from fsparity.plumbing.errors import InputError

_WORTH_IMPORTING_ARROW = 1 << 21
_WIDEST_FOR_ARROW = 200_000  # it spends some microseconds on each column of each block
_BYTES_PER_COLUMN = 4096  # this sets the size of a block
_LINES_MEASURED = 100
_A_CHARACTER_READ_AHEAD = Need(per_cell=200)  # Arrow reads dozens of blocks ahead, and a cell may be two characters


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None
    missing: Collection[str]
    comment: tuple[str, ...] = ()
    """A line that starts with one of these is not a row."""


def load_by_arrow(
    text: Text, skip_lines: int, dialect: Dialect, width: int, as_text: Set[int], skipped: Set[int], into: Destination
) -> Loaded | None:
    """Load the cells, or return None if the file does not suit Arrow. Words keep any spaces round them."""
    if text.size < _WORTH_IMPORTING_ARROW or width > _WIDEST_FOR_ARROW:
        return None
    if into.site is None:
        first_lines = [*islice(text.lines(), skip_lines, skip_lines + _LINES_MEASURED)]
        check_size(text.size * len(first_lines) // sum(map(len, first_lines)), width)
    converter = _Converter(width, as_text, skipped, into)
    try:
        with text.unzipped() as stream:
            values = converter.values(stream, _options(text, skip_lines, dialect, width, as_text, skipped, into))
    except InputError:
        raise
    except ValueError:
        return None
    return Loaded(values, np.fromiter(converter.vocabulary, object), {})


def as_floats(batch: Any, column: int) -> Array:
    """Return a column of numbers, with NaN for a gap. These conversions keep Arrow from importing pandas."""
    cells = batch.column(column)
    if not cells.null_count:
        return np.from_dlpack(cells)
    flags, numbers = cells.buffers()
    is_known = np.unpackbits(np.frombuffer(flags, np.uint8), count=cells.offset + len(cells), bitorder="little")
    unmasked = cells.from_buffers(cells.type, len(cells), [None, numbers], 0, cells.offset)
    return np.where(is_known[cells.offset :].view(bool), np.from_dlpack(unmasked), np.nan)


def _options(
    text: Text, skip_lines: int, dialect: Dialect, width: int, as_text: Set[int], skipped: Set[int], into: Destination
) -> tuple[Any, Any, Any]:
    import pyarrow as pa
    from pyarrow import csv

    names, words = [*map(str, range(width))], pa.dictionary(pa.int32(), pa.string())
    types = dict.fromkeys(names, pa.float64()) | {names[column]: words for column in as_text | skipped}
    block_size = max(1 << 22, min(text.size, _BYTES_PER_COLUMN * width))
    if into.site is not None:
        block_size = min(block_size, max(1 << 16, into.site.cells_here(_A_CHARACTER_READ_AHEAD)))
    return (
        csv.ReadOptions(
            use_threads=into.site is None,
            block_size=block_size,
            skip_rows=skip_lines,
            column_names=names,
            encoding=text.encoding,
        ),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quote or False,
            invalid_row_handler=lambda row: "skip" if row.text.startswith(dialect.comment) else "error",
        ),
        csv.ConvertOptions(column_types=types, null_values=list(dialect.missing)),
    )


class _Converter:
    def __init__(self, width: int, as_text: Set[int], skipped: Set[int], into: Destination) -> None:
        self.vocabulary: dict[str, int] = defaultdict(count().__next__)
        self._width, self._as_text, self._skipped, self._into = width, as_text, skipped, into

    def values(self, stream: Any, options: tuple[Any, Any, Any]) -> Any:
        """Parse the stream into a matrix in column order, as Arrow holds it."""
        import pyarrow as pa
        from pyarrow import csv

        if self._into.site is not None:
            batches = filter(len, csv.open_csv(stream, *options))
            blocks = (self._filled(np.zeros((len(batch), self._width), order="F"), batch) for batch in batches)
            values = self._into.dense(blocks, self._width)
            pa.default_memory_pool().release_unused()
            return values
        table = csv.read_csv(stream, *options)
        values, start = np.zeros((table.num_rows, self._width), order="F"), 0
        for batch in filter(len, table.to_batches()):
            self._filled(values[start : (start := start + len(batch))], batch)
        return values

    def _filled(self, block: Floats, batch: Any) -> Floats:
        maybe_blank = np.arange(len(batch))
        for column, cells in enumerate(batch.columns):
            if column in self._as_text or column in self._skipped:
                words, codes = cells.dictionary.to_pylist(), np.from_dlpack(cells.indices).astype(np.int64)
                if column in self._as_text:
                    block[:, column] = np.take([*map(self.vocabulary.__getitem__, words)], codes)
                if len(maybe_blank):
                    maybe_blank = maybe_blank[np.take([not word.strip() for word in words], codes[maybe_blank])]
            else:
                block[:, column] = as_floats(batch, column)
                maybe_blank = maybe_blank[np.isnan(block[maybe_blank, column])] if len(maybe_blank) else maybe_blank
        if len(maybe_blank):
            raise ValueError("a row of empty cells, which is no row")
        self._into.check_words(len(self.vocabulary))
        return block
