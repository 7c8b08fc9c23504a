"""Writes ARFF without loss: every bit of every number, and levels and classes as declared."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fsparity.core.files.formats.arff_syntax import quote
from fsparity.core.files.text.source import create_text
from fsparity.core.files.text.spelling import levels_with_target, spelled_rows, stored_rows
from fsparity.core.table import Table


def write_arff(table: Table, path: Path) -> None:
    levels = levels_with_target(table)
    with create_text(path) as stream:
        stream.write("@relation fsparity\n\n")
        for column, name in enumerate([*table.features, table.target]):
            kind = "{" + ",".join(map(quote, levels[column])) + "}" if column in levels else "numeric"
            stream.write(f"@attribute {quote(name)} {kind}\n")
        stream.write("\n@data\n")
        stream.writelines(_lines(table))


def _lines(table: Table) -> Iterator[str]:
    """Rows that were sparse stay so."""
    are_sparse = table.arff.sparse_rows if table.arff is not None else np.full(table.n_samples, table.is_sparse)
    dense = (",".join(row) + "\n" for row in spelled_rows(table, quote, missing="?"))
    sparse = ("{" + ",".join(map("{} {}".format, *row)) + "}\n" for row in stored_rows(table, quote, missing="?"))
    if are_sparse is None or not are_sparse.any():
        return dense
    return (
        sparse
        if are_sparse.all()
        else (one if is_sparse else other for is_sparse, one, other in zip(are_sparse, sparse, dense, strict=True))
    )
