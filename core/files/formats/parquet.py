"""Parquet, through pandas, which restores the declared order of a categorical's levels."""

from pathlib import Path

import numpy as np

from fsparity.core.columns import encode_column, holds_text
from fsparity.core.errors import InputError
from fsparity.core.files.contents import Contents, distinct_names
from fsparity.core.files.formats.damage import reporting_damage
from fsparity.core.files.limits import check_size
from fsparity.core.files.request import Request
from fsparity.core.messages import quoted, some_of
from fsparity.core.progress import note
from fsparity.core.table import Table

_LARGEST_FOOTER = 2**31 - 1  # the default is too small for a million columns


def read_parquet(path: Path, request: Request) -> Contents:
    import pyarrow.parquet

    with reporting_damage("Parquet"), path.open("rb") as stream:
        file = pyarrow.parquet.ParquetFile(
            stream, thrift_string_size_limit=_LARGEST_FOOTER, thrift_container_size_limit=_LARGEST_FOOTER
        )
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas(date_as_object=False)
    if index := [str(name) for name in frame.index.names if name is not None]:
        note(f"The index {some_of(index)} is not a feature.")
    if frame.empty:
        raise InputError("The table is empty. Give a row for each sample.")
    names = distinct_names(list(map(str, frame.columns)))
    roles = request.roles(names)
    values = np.zeros(frame.shape)
    levels = {}
    for column, (_, series) in enumerate(frame.items()):
        if column in roles.dropped:
            continue
        try:
            values[:, column], found = encode_column(series, names[column], column in roles.nominal or None)
        except TypeError as error:
            name = quoted(names[column])
            raise InputError(f"Column {name} holds lists or records. Leave it out with --drop {name}.") from error
        if found:
            levels[column] = found
    dates = frozenset(column for column, dtype in enumerate(frame.dtypes) if dtype.kind == "M")
    text = frozenset(column for column in levels if holds_text(frame.dtypes.iloc[column]))
    return Contents(values, names, levels, roles, text - {roles.target}, dates)


def write_parquet(table: Table, path: Path) -> None:
    with path.open("wb") as stream:
        table.X.join(table.y).to_parquet(stream, index=False)
