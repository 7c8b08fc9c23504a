"""In the format of libsvm and SVMlight, a row is a label and then INDEX:VALUE pairs. The table stays sparse."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from fsparity.blocks.matrix import stored_in
from fsparity.files.contents import Contents
from fsparity.files.excerpt import Excerpt
from fsparity.files.limits import check_shape
from fsparity.files.request import Request
from fsparity.files.spelling import as_numeral
from fsparity.files.text.gathering import Destination
from fsparity.files.text.lines import Text, create_text, first_few
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.numerals import looks_numeric

_CHARACTERS_PER_BLOCK = 1 << 21
_WIDEST_IF_NEARLY_EMPTY, _MOST_COLUMNS_A_VALUE = 1_100_000, 100
_NAME = re.compile(r"att_\d+")
_LINE = re.compile(r"\s*(?:[-+]?[\d.][-+\d.,e]*(?:\s+qid:\d+)?(?P<pairs>(?:\s+\d+:[^\s:,;#]+)*+))?\s*(?:#.*)?", re.S)


def is_libsvm(top: list[str]) -> bool:
    if not all(map(_LINE.fullmatch, top[:2])):
        return False
    lines = [_LINE.fullmatch(line) for line in top]
    return 2 * sum(bool(line and line["pairs"]) for line in lines) > lines.count(None)


def read_libsvm(text: Text, request: Request) -> Contents:
    """Read a libsvm file. As in Weka, a feature's name is att_ followed by its index."""
    # The format does not mention a column that is 0 in all of this file's rows, so spare ones stand before the label.
    wanted = sorted(filter(_NAME.fullmatch, request.saved.selected)) if request.saved else []
    lines, label = text.lines(), len(wanted)
    blocks = iter(lambda: first_few(lines, len, _CHARACTERS_PER_BLOCK), [])
    values = Destination(request.site, text.n_cells).sparse(_parsed(block, label) for block in blocks)
    stored = stored_in(values)
    assert stored is not None
    first, n_stored = int(not stored[label + 1]), int(stored[label + 1 :].sum())
    if request.saved is None and values.shape[1] > max(_WIDEST_IF_NEARLY_EMPTY, _MOST_COLUMNS_A_VALUE * n_stored):
        raise InputError(
            f"The indices reach {values.shape[1] - label - 2:,}, though the file has only {n_stored:,} values, so "
            "nearly every column is empty. Check that index, or number the features afresh from 1."
        )
    indices = range(first, values.shape[1] - label - 1)
    unmentioned = [name for name in wanted if int(name.removeprefix("att_")) not in indices]
    names = [*(f"att_{index}" for index in indices), *unmentioned, "class"]
    order = np.concatenate((np.arange(label + 1 + first, values.shape[1]), np.arange(len(unmentioned)), [label]))
    return Contents(values[:, order], names, {}, request.roles(names))


def _parsed(lines: list[str], n_spare: int) -> Any:
    """Return the lines as a matrix in row form, of the spare columns, the label and then the features from index 0."""
    from scipy import sparse
    from sklearn.datasets import load_svmlight_file

    try:
        features, labels = load_svmlight_file(BytesIO("\n".join(map(str.rstrip, lines)).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This looks like libsvm's format, but cannot be read as that ({' '.join(str(error).split())[:200]}). "
            "Give each line one label, and then INDEX:VALUE pairs with ascending indices."
        ) from error
    check_shape(0, features.shape[1])
    return sparse.hstack([sparse.csr_array((len(labels), n_spare)), sparse.csr_array(labels[:, None]), features], "csr")


def write_libsvm(excerpt: Excerpt, path: Path) -> None:
    """Write a libsvm file. The columns are numbered afresh from 1, in their order."""
    *features, _ = headings = excerpt.headings
    words = (word for heading in headings for word in heading.levels if not looks_numeric(word))
    is_lacking = any(np.isnan(block.data if excerpt.is_sparse else block).any() for block in excerpt.blocks)
    if lost := next(map(quoted, words), "a missing value or label" * bool(is_lacking)):
        raise InputError(f"libsvm's format holds only numbers, and the table has {lost}. Write .arff instead.")
    for heading in features:
        if heading.levels[:1] not in ((), ("0",)):
            raise InputError(
                f"libsvm's format cannot hold the nominal column {quoted(heading.name)}. Write .arff instead."
            )
    with create_text(path) as stream:
        for row in excerpt.stored_rows():
            *pairs, (_, label) = (
                (at + 1, levels[int(cell[1])] if (levels := headings[at].levels) else as_numeral(*cell))
                for at, cell in row.items()
            )
            stream.write(" ".join([label, *(f"{index}:{numeral}" for index, numeral in pairs)]) + "\n")
