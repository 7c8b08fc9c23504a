"""The sparse format of libsvm and SVMlight: a label and then INDEX:VALUE pairs. The table stays sparse."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np

from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents
from fsparity.core.files.limits import check_size
from fsparity.core.files.request import Request
from fsparity.core.files.text.source import Text, create_text
from fsparity.core.files.text.spelling import levels_with_target, stored_rows
from fsparity.core.messages import quoted
from fsparity.core.numerals import looks_numeric
from fsparity.core.table import Table

_NAME = re.compile(r"att_\d+")
_LINE = re.compile(r"\s*(?:[-+]?[\d.][-+\d.,e]*(?:\s+qid:\d+)?(?P<pairs>(?:\s+\d+:[^\s:,;#]+)*+))?\s*(?:#.*)?", re.S)


def is_libsvm(top: list[str]) -> bool:
    lines = [_LINE.fullmatch(line) for line in top]
    return all(lines[:2]) and 2 * sum(bool(line and line["pairs"]) for line in lines) > lines.count(None)


def read_libsvm(text: Text, request: Request) -> Contents:
    """Features are called att_ and their index, as in Weka."""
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


def write_libsvm(table: Table, path: Path) -> None:
    """Columns are numbered afresh from 1, in their order."""
    words = (word for levels in levels_with_target(table).values() for word in levels if not looks_numeric(word))
    is_lacking = np.isnan(table.stored_values).any() or not table.is_labelled.all()
    if lost := next(map(quoted, words), "a missing value" * bool(is_lacking)):
        raise InputError(f"libsvm's format holds only numbers, and the table has {lost}. Write .arff instead.")
    if coded := [column for column, levels in table.levels.items() if levels[0] != "0"]:
        raise InputError(
            f"libsvm's format cannot hold the nominal column {quoted(table.features[coded[0]])}. Write .arff instead."
        )
    with create_text(path) as stream:
        for (*columns, _), (*cells, label) in stored_rows(table, str, missing=""):
            stream.write(
                " ".join([label, *(f"{at + 1}:{cell}" for at, cell in zip(columns, cells, strict=True))]) + "\n"
            )
