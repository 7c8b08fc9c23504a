"""A shortcut through NumPy's parser for the usual text file: plain numbers with none missing, and no odd row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import count

import numpy as np

from fsparity.core.arrays import Floats
from fsparity.core.files.text.cells import Cells, stacked

_CHARACTERS_PER_BLOCK = 1 << 20


def load_plain_cells(lines: Iterable[str], delimiter: str, width: int, as_text: Set[int]) -> Cells | None:
    """What `load_cells` would give, several times faster, or None if the file needs its care."""
    if len(as_text) == width:
        return None
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    converters: dict[int | str, Callable[[str], int]] = dict.fromkeys(as_text, vocabulary.__getitem__)

    def blocks() -> Iterator[Floats]:
        for block in _blocks(lines):
            values = np.loadtxt(
                block, delimiter=delimiter, converters=converters, comments=None, quotechar='"', ndmin=2
            )
            if values.shape[1] != width:
                raise ValueError("a row of another length")
            yield values

    try:
        values = stacked(blocks(), width)
    except ValueError as error:
        if type(error) is not ValueError:  # a limit or the encoding, rather than the parser
            raise
        return None
    if any(mark in word for word in vocabulary for mark in '"\r\n'):
        return None
    return Cells(values, np.fromiter(map(str.strip, vocabulary), object), {})


def _blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for line in lines:
        if size >= _CHARACTERS_PER_BLOCK and not line.isspace():
            yield block
            block, size = [], 0
        block.append(line)
        size += len(line)
    yield block
