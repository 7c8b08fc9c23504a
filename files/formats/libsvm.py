"""In the format of libsvm and SVMlight, a row is a label and then INDEX:VALUE pairs. The table stays sparse."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np

from fsparity.files.contents import Contents
from fsparity.files.excerpt import Excerpt
from fsparity.files.limits import check_size
from fsparity.files.request import Request
from fsparity.files.spelling import as_numeral
from fsparity.files.text.lines import Text, create_text
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.numerals import looks_numeric

_NAME = re.compile(r"att_\d+")
_LINE = re.compile(r"\s*(?:[-+]?[\d.][-+\d.,e]*(?:\s+qid:\d+)?(?P<pairs>(?:\s+\d+:[^\s:,;#]+)*+))?\s*(?:#.*)?", re.S)


def is_libsvm(top: list[str]) -> bool:
    lines = [_LINE.fullmatch(line) for line in top]
    return all(lines[:2]) and 2 * sum(bool(line and line["pairs"]) for line in lines) > lines.count(None)


def read_libsvm(text: Text, request: Request) -> Contents:
    """Read a libsvm file. As in Weka, a feature's name is att_ followed by its index."""
    from scipy import sparse
    from sklearn.datasets import load_svmlight_file

    source = BytesIO(b"\n".join(line.rstrip().encode() for line in text.lines()))
    try:
        features, labels = load_svmlight_file(source, zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This looks like libsvm's format, but cannot be read as that ({' '.join(str(error).split())[:200]}). "
            "Give each line one label, and then INDEX:VALUE pairs with ascending indices."
        ) from error
    check_size(1, features.shape[1])
    first = int(0 not in features.indices)
    names = [*(f"att_{index}" for index in range(first, features.shape[1])), "class"]
    # The format does not mention a column that is 0 in all of this file's rows.
    unmentioned = sorted({*filter(_NAME.fullmatch, request.saved.selected)} - {*names}) if request.saved else []
    names[-1:-1], zeros = unmentioned, sparse.csr_array((len(labels), len(unmentioned)))
    values = sparse.hstack([features[:, first:], zeros, sparse.csr_array(labels[:, np.newaxis])], format="csc")
    return Contents(values, names, {}, request.roles(names))


def write_libsvm(excerpt: Excerpt, path: Path) -> None:
    """Write a libsvm file. The columns are numbered afresh from 1, in their order."""
    *features, _ = headings = excerpt.headings
    words = (word for heading in headings for word in heading.levels if not looks_numeric(word))
    is_lacking = np.isnan(excerpt.values if isinstance(excerpt.values, np.ndarray) else excerpt.values.data).any()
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
