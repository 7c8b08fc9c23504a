"""This module finds the table in a file: below any title, inside any empty margins, with or without a header."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise

import numpy as np

from fsparity.files.limits import check_size
from fsparity.files.text.cells import Row
from fsparity.files.text.lines import Text, first_few
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.progress import note
from fsparity.source.numerals import NumberReader, looks_numeric

_SAMPLE_CELLS = 50_000
_SAMPLE_COLUMNS = 200
_ORDERED_BEYOND_CHANCE = 5


@dataclass(frozen=True)
class CellRows:
    rows: Callable[[], Iterator[Row]]
    """This function yields the rows that are not blank, from the top, with no space round their cells."""
    unit: str
    """Messages use this word, such as "line", for what the rows' numbers count."""
    likely_decimal: str | None = None
    unescape: Callable[[str], str] = str
    """This function is applied to names and levels."""
    source: tuple[Text, str] | None = None
    """These are the file and its delimiter, if a library could split its lines just as well."""
    dates: Mapping[str, float] = field(default_factory=dict)
    """This maps the cells that a spreadsheet holds as dates to their milliseconds."""

    def sample(self) -> list[Row]:
        """Return the first rows, on which the guesses rest."""
        rows = first_few(self.rows(), lambda row: len(row[1]), _SAMPLE_CELLS)
        check_size(1, max((len(cells) for _, cells in rows), default=0))
        return rows

    def without_first_row(self) -> "CellRows":
        return replace(self, rows=lambda: islice(self.rows(), 1, None))


def sample_columns(width: int) -> list[int]:
    """Return the columns on which the guesses rest, which are those at both ends."""
    return sorted({*range(width)[:_SAMPLE_COLUMNS], *range(width)[-_SAMPLE_COLUMNS:]})


def framed(grid: CellRows, skip_rows: int | None) -> CellRows:
    """Return the table alone, without titles or margins, in rows of one length."""
    below = replace(grid, rows=lambda: (row for row in grid.rows() if row[0] > (skip_rows or 0)))
    sample = below.sample()
    if not sample:
        raise InputError("The file has no rows. Give a table with a row for each sample.")
    if header := _commented_header(sample):
        return framed(
            replace(below, rows=lambda: (header if row[0] == header[0] else row for row in below.rows())), header[0] - 1
        )
    margin, end = _extent([cells for _, cells in sample])
    if skip_rows is None and (n_titles := _count_titles(sample, margin, end)):
        note(f"Skipped {n_titles} {grid.unit}(s) above the table, from {quoted(max(sample[0][1], key=len))}.")
        sample = sample[n_titles:]
        margin, end = _extent([cells for _, cells in sample])
    top = sample[0][0]
    lacks_corner = _lacks_corner([cells for _, cells in sample], end)

    def rows() -> Iterator[Row]:
        for (number, cells), (_, below) in pairwise(chain(grid.rows(), [(0, [])])):
            if number < top:
                continue
            if number == top and lacks_corner:
                cells = ["", *cells]
            if len(cells) == end and not margin:
                yield number, cells
            elif cells[0].partition(" ")[0] == "#" or (len(cells) == 1 and below[1:] == sample[0][1][1:]):
                continue  # a comment, or the caption of a second block of rows
            elif len(cells) < end or any(cells[end:]) or any(cells[:margin]):
                raise InputError(
                    f"{grid.unit.capitalize()} {number} has {len(cells)} cell(s), but the table has {end - margin} "
                    f"columns. Correct that {grid.unit}, or check --delimiter and --skip-rows."
                )
            else:
                yield number, cells[margin:end]

    return replace(grid, rows=rows)


def _commented_header(sample: Sequence[Row]) -> Row | None:
    """Return a header that is written as a comment, if any. numpy.savetxt puts "# " before the names."""
    first_data = next((at for at, (_, cells) in enumerate(sample) if cells[0].partition(" ")[0] != "#"), 0)
    (number, (first, *rest)), data = sample[first_data - 1], sample[first_data][1]
    names = first.split()[1:] + rest
    fits = first_data and len(names) == len(data) and all(map(looks_numeric, data)) and not first.count(" ") > 1
    return (number, names) if fits else None


def _filled_span(cells: Sequence[str]) -> tuple[int, int]:
    start = next(at for at, cell in enumerate(cells) if cell)
    return start, len(cells) - next(at for at, cell in enumerate(reversed(cells)) if cell)


def _extent(rows: Sequence[list[str]]) -> tuple[int, int]:
    """Return where the table's columns start and end, going by the rows of the usual length."""
    lengths = Counter(map(len, rows))
    usual = max(lengths, key=lambda length: (length > 1, lengths[length]))
    starts, ends = zip(*(_filled_span(cells) for cells in rows if len(cells) == usual), strict=True)
    if len(rows[0]) > usual:
        return min(starts), max(ends)
    return min(*starts, _filled_span(rows[0])[0]), max(ends)


def _count_titles(sample: Sequence[Row], margin: int, end: int) -> int:
    def is_title(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if _filled_span(cells)[1] >= end or looks_numeric(filled[0]):
            return False
        return filled[0].startswith("#") or len(filled) <= max(1, (end - margin) / 2)

    rows = [cells for _, cells in sample]
    # Whatever they hold, shorter or longer rows above a full row of words over numbers are not the table.
    first_full = next((at for at, cells in enumerate(rows[:-1]) if _filled_span(cells)[1] == end), 0)
    if first_full and not any(map(looks_numeric, rows[first_full])) and any(map(looks_numeric, rows[first_full + 1])):
        return first_full
    return next((at for at, cells in enumerate(rows) if not is_title(cells)), 0)


def _lacks_corner(rows: Sequence[list[str]], end: int) -> bool:
    """Return whether the header lacks a cell above the row names, as it does from R's write.table."""
    row_names = {cells[0] for cells in rows[1:]}
    return len(rows[0]) == end - 1 and len(row_names) == len(rows) - 1 and not all(map(looks_numeric, rows[0]))


def transposed(grid: CellRows) -> CellRows:
    rows = []
    for _, row in grid.rows():
        rows.append(np.array(row, np.dtypes.StringDType()))
        if len(rows).bit_count() <= 2:  # now and then
            check_size(2 * len(row), len(rows))  # held as text, a cell takes twice the room
    cells = np.stack(rows, axis=1)
    return replace(grid, rows=lambda: enumerate(map(np.ndarray.tolist, cells), 1), unit="file column", source=None)


def has_header(sample: Sequence[Row], missing: Set[str]) -> tuple[bool, bool]:
    """Return whether the first row holds names, and whether that is only a guess.

    Names are unlike the rest: words above numbers, or words that never come again.
    """
    (_, first), *rest = sample
    above_numbers: list[str] = []
    recurs: list[bool] = []
    for column in sample_columns(len(first)):
        below = [cells[column] for _, cells in rest if cells[column] not in missing]
        if first[column] in missing or not below:
            continue
        if next(islice(filter(looks_numeric, below), len(below) // 2, None), None):  # most are numbers
            above_numbers.append(first[column])
        elif first[column] in below or len(set(below)) < len(below):
            recurs.append(first[column] in below)
    numbers = [cell for cell in above_numbers if looks_numeric(cell)]
    if above_numbers and not numbers:
        return True, False
    if recurs and 2 * sum(recurs) >= len(recurs):
        return False, not numbers and not all(recurs)
    if not numbers or (len(numbers) > 2 and numbers == [str(at) for at in range(len(numbers))]):
        return True, False
    if all(cell in missing or looks_numeric(cell) for cell in first) or 2 * len(set(numbers)) <= len(numbers):
        return False, False
    values, _ = NumberReader(None, ()).read_all([cell.replace(",", ".") for cell in numbers])
    are_in_order = bool((values[1:] > values[:-1]).all()) and len(set(first)) == len(first)
    # Numbers that name columns, such as years or wavelengths, come in order, and many would not do so by chance.
    return are_in_order, not (are_in_order and len(numbers) >= _ORDERED_BEYOND_CHANCE)
